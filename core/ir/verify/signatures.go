package verify

import (
	"math/bits"

	"dagbolt/core/ir"
)

// The parser has checked each attribute against its place and type. Here they are checked against each other.

// Of each of these sets, a parameter may have one attribute, and likewise a function.
var (
	exclusiveOnValues = []ir.Attr{
		ir.AttrZeroExt | ir.AttrSignExt,
		ir.AttrReadNone | ir.AttrReadOnly | ir.AttrWriteOnly,
		ir.AttrInAlloca | ir.AttrReadOnly,
		waysOfPassing | ir.AttrSRet,
		waysOfPassing | ir.AttrInReg,
	}
	exclusiveOnFunctions = []ir.Attr{
		ir.AttrNoInline | ir.AttrAlwaysInline, ir.AttrOptNone | ir.AttrOptSize, ir.AttrOptNone | ir.AttrMinSize,
	}
)

const (
	inMemory      = ir.AttrByVal | ir.AttrInAlloca | ir.AttrPreallocated
	waysOfPassing = inMemory | ir.AttrByRef | ir.AttrNest
	// oncePerSignature holds the attributes that only one parameter may have.
	oncePerSignature = ir.AttrNest | ir.AttrReturned | ir.AttrSRet | ir.AttrSwiftSelf | ir.AttrSwiftAsync | ir.AttrSwiftError
)

// firstAttr spells the lowest attribute of a set.
func firstAttr(set ir.Attr) string {
	return "'" + ir.AttrNames[bits.TrailingZeros64(uint64(set))] + "'"
}

func conflict(attrs ir.Attr, exclusive []ir.Attr) string {
	for _, set := range exclusive {
		if both := attrs & set; both&(both-1) != 0 {
			return "cannot be both " + firstAttr(both) + " and " + firstAttr(both&(both-1))
		}
	}
	return ""
}

// signatureProblem says what is wrong with a function or a call, as the end of a sentence about it, or returns "".
func signatureProblem(s *ir.Signature, isIntrinsic bool, layout *ir.Layout) string {
	result := s.Type.Elem
	if result == ir.Label || result == ir.Metadata || result == ir.Token && !isIntrinsic {
		return "cannot return " + result.String()
	}
	if problem := conflict(s.Result.Attr, exclusiveOnValues); problem != "" {
		return "has a result that " + problem
	}
	for _, t := range s.Type.Fields {
		if t == ir.Label || (t == ir.Metadata || t == ir.Token) && !isIntrinsic {
			return "cannot take a value of the type " + t.String()
		}
	}
	var seen ir.Attr
	for i, param := range s.Params {
		if param.Attr == 0 {
			continue
		}
		if twice := seen & param.Attr & oncePerSignature; twice != 0 {
			return "has " + firstAttr(twice) + " on more than one parameter"
		}
		if param.Has(ir.AttrImmArg) && !isIntrinsic {
			return "is no intrinsic, so it cannot have an 'immarg' parameter"
		}
		if problem := parameterProblem(s, i, layout); problem != "" {
			return "has a parameter that " + problem
		}
		seen |= param.Attr
	}
	return ""
}

func parameterProblem(s *ir.Signature, index int, layout *ir.Layout) string {
	switch param, fixed := &s.Params[index], s.Type.Fields; {
	case param.Has(inMemory) && (!param.Type.IsSized() || layout.Size(param.Type) > ir.MaxObjectBytes):
		return "is passed in memory, so it needs a type with a size below 4 GB, not " + param.Type.String()
	case param.Has(ir.AttrSRet) && index >= min(2, len(fixed)):
		return "is 'sret', but neither the first nor the second fixed one"
	case param.Has(ir.AttrInAlloca) && index != len(s.Params)-1:
		return "is 'inalloca', but not the last"
	case param.Has(ir.AttrReturned) && index < len(fixed) && !isSameBits(fixed[index], s.Type.Elem):
		return "is 'returned', but has the type " + fixed[index].String() + " while the result has " + s.Type.Elem.String()
	default:
		return conflict(param.Attr, exclusiveOnValues)
	}
}

func isSameBits(a, b *ir.Type) bool {
	return a == b || a.Kind == ir.VectorKind && b.Kind == ir.VectorKind && a.Bits() == b.Bits()
}
