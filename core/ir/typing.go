package ir

// IsSized reports whether values of the type can be kept in memory.
func (t *Type) IsSized() bool {
	return t.Kind >= IntKind && t.Kind <= StructKind && !t.Opaque && (!t.IsAggregate() || t.summary().sized)
}

// Parts returns how many members the type has at all depths, itself included. The count stops growing at MaxSize.
func (t *Type) Parts() int64 {
	if !t.IsAggregate() {
		return 1
	}
	return t.summary().parts
}

// aggregateSummary is kept on its type, like aggregateLayout.
type aggregateSummary struct {
	sized bool
	parts int64
}

func (t *Type) summary() *aggregateSummary {
	if known := t.summarized.Load(); known != nil {
		return known
	}
	result := &aggregateSummary{sized: true, parts: 1}
	if t.Kind == ArrayKind {
		each := t.Elem.Parts()
		result.sized, result.parts = t.Elem.IsSized(), 1+min(t.Len, MaxSize/each)*each
	}
	for _, field := range t.Fields {
		result.sized, result.parts = result.sized && field.IsSized(), min(result.parts+field.Parts(), MaxSize)
	}
	t.summarized.Store(result)
	return result
}

// SameShape reports whether two types are both no vectors, or vectors of one length.
func SameShape(a, b *Type) bool { return a.VT.Lanes() == b.VT.Lanes() }

// castRule says what a conversion takes and gives. Growth is the sign of the change in width, where one is required.
type castRule struct {
	from, to TypeKind
	growth   int
	purpose  string
}

var castRules = [...]castRule{
	OpTrunc:         {IntKind, IntKind, -1, "it makes an integer narrower"},
	OpZExt:          {IntKind, IntKind, 1, "it makes an integer wider"},
	OpSExt:          {IntKind, IntKind, 1, "it makes an integer wider"},
	OpFPTrunc:       {FloatKind, FloatKind, -1, "it makes a float narrower"},
	OpFPExt:         {FloatKind, FloatKind, 1, "it makes a float wider"},
	OpFPToUI:        {FloatKind, IntKind, 0, "it turns a float into an integer"},
	OpFPToSI:        {FloatKind, IntKind, 0, "it turns a float into an integer"},
	OpUIToFP:        {IntKind, FloatKind, 0, "it turns an integer into a float"},
	OpSIToFP:        {IntKind, FloatKind, 0, "it turns an integer into a float"},
	OpPtrToInt:      {PointerKind, IntKind, 0, "it turns a pointer into an integer"},
	OpIntToPtr:      {IntKind, PointerKind, 0, "it turns an integer into a pointer"},
	OpAddrSpaceCast: {PointerKind, PointerKind, 0, "it moves a pointer to another address space"},
}

// CastProblem says why a conversion does not apply to the types, or returns "" if it does.
func CastProblem(op Opcode, from, to *Type) string {
	reason := castReason(op, from, to)
	if reason == "" {
		return ""
	}
	return "'" + op.String() + "' cannot convert " + from.String() + " to " + to.String() + ": " + reason
}

func castReason(op Opcode, from, to *Type) string {
	source, result := from.Scalar(), to.Scalar()
	if op == OpBitCast {
		switch {
		case (source.Kind == PointerKind || result.Kind == PointerKind) && source != result:
			return "use ptrtoint, inttoptr or addrspacecast"
		case from.Bits() != to.Bits() || from.Bits() == 0:
			return "it needs two types of the same size that are not structs or arrays"
		}
		return ""
	}
	rule := &castRules[op]
	switch {
	case source.Kind != rule.from || result.Kind != rule.to || source == result,
		rule.growth != 0 && rule.growth*(result.Bits()-source.Bits()) <= 0:
		return rule.purpose
	case !SameShape(from, to):
		return "both must have the same number of lanes"
	}
	return ""
}

// BinaryProblem says why arithmetic does not apply to the type, or returns "" if it does.
func BinaryProblem(op Opcode, t *Type) string {
	switch kind := t.Scalar().Kind; {
	case op <= OpXor && kind != IntKind:
		return "'" + op.String() + "' works on integers, not on " + t.String()
	case op > OpXor && kind != FloatKind:
		return "'" + op.String() + "' works on floats, not on " + t.String()
	}
	return ""
}

// IndexStep returns the type that one index of a getelementptr, other than the first, leads to, or else says what is
// wrong with it. The index is nil if it is no constant.
func IndexStep(t *Type, index *Constant) (member *Type, problem string) {
	if t.Kind == ArrayKind || t.Kind == VectorKind {
		return t.Elem, ""
	}
	if t.Kind != StructKind {
		return nil, "getelementptr has too many indices: " + t.String() + " has no members"
	}
	if index != nil {
		index = index.Splat()
	}
	if index == nil || index.Kind != ConstInt || index.Type != I32 {
		return nil, "an index into the struct " + t.String() + " must be an i32 constant"
	}
	if index.Int.Uint64() >= uint64(len(t.Fields)) {
		return nil, "the struct " + t.String() + " has no field " + index.Int.String()
	}
	return t.Fields[index.Int.Uint64()], ""
}
