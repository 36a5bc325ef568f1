package verify

import (
	"strings"

	"dagbolt/core/ir"
	"dagbolt/core/ir/intrinsic"
)

func (v *Verifier) call(in *ir.Inst) {
	function, args := in.Call.Type, in.CallArgs()
	if len(args) < len(function.Fields) || len(args) > len(function.Fields) && !function.Variadic {
		v.fail("the call has %d arguments, but its type %s takes %d", len(args), function, len(function.Fields))
	}
	for i, arg := range args {
		t := v.body.TypeOf(arg)
		if i < len(function.Fields) && t != function.Fields[i] {
			v.fail("argument %d has the type %s, but the function's type asks for %s", i+1, t, function.Fields[i])
		}
		if t == ir.Metadata && in.Intrinsic == intrinsic.None {
			v.fail("only an intrinsic can take metadata")
		}
		v.paramAttrs(&in.Call.Params[i], t)
	}
	v.paramAttrs(&in.Call.Result, in.Type)
	switch callee := v.body.Constant(in.Callee()); {
	case in.Intrinsic != intrinsic.None:
		v.intrinsic(in, callee.Global)
	case callee != nil && callee.Kind == ir.ConstAsm:
		v.inlineAsm(in, callee.Asm)
	case in.Op == ir.OpCallBr:
		v.fail("'callbr' can only call inline assembly")
	}
	if in.Flags.Has(ir.FlagMustTail) {
		v.mustTail(in)
	}
}

func (v *Verifier) signature(signature *ir.Signature) {
	for i, t := range signature.Type.Fields {
		v.valueType(t)
		v.paramAttrs(&signature.Params[i], t)
		if t == ir.Metadata || t == ir.Token {
			v.fail("only an intrinsic can have a parameter of the type %s", t)
		}
	}
	v.valueType(signature.Type.Elem)
	v.paramAttrs(&signature.Result, signature.Type.Elem)
}

func (v *Verifier) paramAttrs(attrs *ir.ParamAttrs, t *ir.Type) {
	const inMemory, extended = ir.AttrByVal | ir.AttrInAlloca | ir.AttrPreallocated, ir.AttrZeroExt | ir.AttrSignExt
	switch {
	case attrs.Attr&extended == extended:
		v.fail("a value cannot be both zeroext and signext")
	case attrs.Has(extended) && t.Scalar().Kind != ir.IntKind:
		v.fail("zeroext and signext apply to integers, not to %s", t)
	case attrs.Has(inMemory|ir.AttrSRet) && t.Kind != ir.PointerKind:
		v.fail("byval, sret and inalloca apply to pointers, not to %s", t)
	case attrs.Has(inMemory) && (!attrs.Type.IsSized() || v.body.Module.Layout.Size(attrs.Type) > ir.MaxObjectBytes):
		v.fail("an argument passed in memory needs a type with a size below 4 GB, not %s", attrs.Type)
	}
}

func (v *Verifier) mustTail(call *ir.Inst) {
	insts := v.body.Blocks[call.Block].Insts
	for place := len(insts) - 1; v.body.At(insts[place]) != call; place-- {
		if op := v.body.At(insts[place]).Op; op != ir.OpRet && op != ir.OpBitCast {
			v.fail("a musttail call must come right before a 'ret'")
		}
	}
}

// inlineAsm checks that the constraints, the arguments and the result agree in number.
func (v *Verifier) inlineAsm(in *ir.Inst, asm *ir.InlineAsm) {
	var results, inputs int
	for constraint := range strings.SplitSeq(asm.Constraints, ",") {
		switch {
		case constraint == "" && asm.Constraints != "":
			v.fail("the inline assembly has an empty constraint")
		case constraint == "" || constraint[0] == '~' || constraint[0] == '!':
		case constraint[0] == '=' && !strings.HasPrefix(strings.TrimLeft(constraint, "=&"), "*"):
			results++
		default:
			inputs++
		}
	}
	given := 1
	if in.Type == ir.Void {
		given = 0
	} else if in.Type.Kind == ir.StructKind && results > 1 {
		given = len(in.Type.Fields)
	}
	if results != given {
		v.fail("the constraints have %d outputs, but the call's result has %d", results, given)
	}
	if inputs != len(in.CallArgs()) {
		v.fail("the constraints take %d arguments, but the call has %d", inputs, len(in.CallArgs()))
	}
}
