package legalize

import (
	"math/bits"

	"dagbolt/core/abi"
	"dagbolt/core/dag"
	"dagbolt/core/trace"
	"dagbolt/core/vt"
)

var (
	ruleLibrary = trace.Needed("library-call",
		"The target has no instruction for this, so a routine of the runtime or math library is called.")
	ruleCompareByLibrary = trace.Needed("library-compare",
		"A library routine compares the floats, and its integer result is compared with zero.")
)

// runtimeRoutines holds the stems of libgcc's names, which go on with the machine modes of the operands and the result.
var runtimeRoutines = [dag.FirstTargetOp]string{
	dag.Mul: "mul", dag.SDiv: "div", dag.UDiv: "udiv", dag.SRem: "mod", dag.URem: "umod", dag.Shl: "ashl", dag.Srl: "lshr", dag.Sra: "ashr",
	dag.FAdd: "add", dag.FSub: "sub", dag.FMul: "mul", dag.FDiv: "div", dag.FPowI: "powi",
	dag.SIntToFP: "float", dag.UIntToFP: "floatun", dag.FPToSInt: "fix", dag.FPToUInt: "fixuns",
	dag.FPExtend: "extend", dag.FP16ToFP: "extend", dag.FPRound: "trunc", dag.FPToFP16: "trunc", dag.FPToBF16: "trunc",
}

// mathRoutines holds the names of C's functions on doubles.
var mathRoutines = [dag.FirstTargetOp]string{
	dag.FRem: "fmod", dag.FMA: "fma", dag.FSqrt: "sqrt", dag.FSin: "sin", dag.FCos: "cos", dag.FTan: "tan", dag.FAsin: "asin",
	dag.FAcos: "acos", dag.FAtan: "atan", dag.FAtan2: "atan2", dag.FSinh: "sinh", dag.FCosh: "cosh", dag.FTanh: "tanh", dag.FPow: "pow",
	dag.FExp: "exp", dag.FExp2: "exp2", dag.FExp10: "exp10", dag.FLog: "log", dag.FLog2: "log2", dag.FLog10: "log10",
	dag.FLdexp: "ldexp", dag.FFrexp: "frexp", dag.FModf: "modf", dag.FCeil: "ceil", dag.FFloor: "floor", dag.FTrunc: "trunc",
	dag.FRint: "rint", dag.FNearbyInt: "nearbyint", dag.FRound: "round", dag.FRoundEven: "roundeven", dag.LRound: "lround",
	dag.LLRound: "llround", dag.LRint: "lrint", dag.LLRint: "llrint", dag.FMinNum: "fmin", dag.FMaxNum: "fmax",
}

// mode returns GCC's name for the type of an operation's operand or result.
func (p *pass) mode(op dag.Op, t vt.Type) string {
	switch t {
	case vt.I32:
		return "si"
	case vt.I64:
		return "di"
	case vt.I128:
		return "ti"
	case vt.F32:
		return "sf"
	case vt.F64:
		return "df"
	case vt.F128:
		return "tf"
	}
	p.Fail("the operation %s is not supported on the type %s", p.OpName(op), t)
	return ""
}

// call returns the result of a routine that depends on its arguments alone, and so needs no place in the chain.
func (p *pass) call(name string, result vt.Type, args ...dag.Value) dag.Value {
	value, _ := p.callInChain(dag.Entry, name, result, args...)
	return value
}

func (p *pass) callInChain(chain dag.Value, name string, result vt.Type, args ...dag.Value) (value, newChain dag.Value) {
	p.caller.Target = p.target
	return p.caller.Library(p.DAG, chain, name, result, abi.SignExtend, p.listOf(args...)...)
}

// callLibrary replaces a scalar operation by a call, or returns dag.None if no routine does it.
func (p *pass) callLibrary(n dag.Value) (dag.Value, *trace.Rule) {
	op, t := p.Op(n), p.Type(n)
	if op == dag.SetCC {
		return p.compareByLibrary(n), ruleCompareByLibrary
	}
	args := p.listOf(p.Args(n)...)
	result := t
	switch op {
	case dag.FPowI, dag.FLdexp:
		args[1] = p.asCInt(args[1])
	case dag.SIntToFP, dag.UIntToFP:
		args[0] = p.Node(extensionFor(isSigned(op)), routineInt(p.Type(args[0])), args[0])
	case dag.FPToSInt, dag.FPToUInt:
		result = routineInt(t)
	}
	switch {
	case mathRoutines[op] != "":
		return p.callMath(n, args), ruleLibrary
	case runtimeRoutines[op] != "":
		return p.Node(dag.Truncate, t, p.call(p.runtimeName(op, p.Type(args[0]), result), result, args...)), ruleLibrary
	}
	return dag.None, nil
}

// routineInt returns the narrowest integer that conversion routines take and that holds t.
func routineInt(t vt.Type) vt.Type { return vt.Int(max(vt.I32.Bits(), 1<<bits.Len(uint(t.Bits()-1)))) }

// asCInt returns an exponent as an int. One that does not fit has the same effect as the nearest that does.
func (p *pass) asCInt(exponent dag.Value) dag.Value {
	if p.Type(exponent).Bits() > vt.I32.Bits() {
		exponent = p.clamp(exponent, vt.I32.Bits(), true)
	}
	return p.Resize(dag.SignExtend, vt.I32, exponent)
}

func (p *pass) runtimeName(op dag.Op, from, to vt.Type) string {
	stem := "__" + runtimeRoutines[op]
	switch op {
	case dag.FP16ToFP:
		return stem + "hf" + p.mode(op, to) + "2"
	case dag.FPToFP16, dag.FPToBF16:
		return stem + p.mode(op, from) + pick(op == dag.FPToFP16, "hf2", "bf2")
	case dag.FPExtend, dag.FPRound:
		return stem + p.mode(op, from) + p.mode(op, to) + "2"
	case dag.SIntToFP, dag.UIntToFP, dag.FPToSInt, dag.FPToUInt:
		return stem + p.mode(op, from) + p.mode(op, to)
	}
	return stem + p.mode(op, to) + pick(op == dag.FPowI, "2", "3")
}

func (p *pass) callMath(n dag.Value, args []dag.Value) dag.Value {
	op, t := p.Op(n), p.Type(n)
	suffix := ""
	switch p.mode(op, p.Type(args[0])) {
	case "sf":
		suffix = "f"
	case "tf":
		suffix = "l"
	}
	switch op {
	case dag.LRound, dag.LLRound, dag.LRint, dag.LLRint:
		// The IR may ask for any width, whichever of the two it names.
		long := t.Bits() <= vt.I32.Bits() && (op == dag.LRound || op == dag.LRint)
		name := pick(long, "l", "ll") + pick(op == dag.LRound || op == dag.LLRound, "round", "rint") + suffix
		return p.Resize(dag.SignExtend, t, p.call(name, pick(long, vt.I32, vt.I64), args...))
	case dag.FFrexp, dag.FModf:
		written := pick(op == dag.FFrexp, vt.I32, t)
		slot := p.temporary(written)
		value, chain := p.callInChain(dag.Entry, mathRoutines[op]+suffix, t, args[0], slot.Address)
		second := slot.Load(p.DAG, chain, written)
		if op == dag.FFrexp {
			second = p.Resize(dag.SignExtend, p.Type(n.Result(1)), second)
		}
		return p.Merge(value, second)
	}
	return p.call(mathRoutines[op]+suffix, t, args...)
}

// comparisonRoutines holds, for the relations that one routine tests, its stem and how its result compares with zero.
var comparisonRoutines = [dag.NumConds]struct {
	stem   string
	result dag.Cond
}{
	dag.SetOEQ: {"eq", dag.SetEQ}, dag.SetUNE: {"ne", dag.SetNE}, dag.SetO: {"unord", dag.SetEQ}, dag.SetUO: {"unord", dag.SetNE},
	dag.SetOGT: {"gt", dag.SetGT}, dag.SetOGE: {"ge", dag.SetGE}, dag.SetOLT: {"lt", dag.SetLT}, dag.SetOLE: {"le", dag.SetLE},
	dag.SetULE: {"gt", dag.SetLE}, dag.SetULT: {"ge", dag.SetLT}, dag.SetUGE: {"lt", dag.SetGE}, dag.SetUGT: {"le", dag.SetGT},
	dag.SetEQ: {"eq", dag.SetEQ}, dag.SetNE: {"ne", dag.SetNE},
	dag.SetGT: {"gt", dag.SetGT}, dag.SetGE: {"ge", dag.SetGE}, dag.SetLT: {"lt", dag.SetLT}, dag.SetLE: {"le", dag.SetLE},
}

func (p *pass) compareByLibrary(n dag.Value) dag.Value {
	x, y := p.operands(n)
	holds := func(c dag.Cond) dag.Value {
		routine := comparisonRoutines[c]
		result := p.call("__"+routine.stem+p.mode(dag.SetCC, p.Type(x))+"2", vt.I32, x, y)
		return p.Compare(p.Type(n), result, p.Zero(vt.I32), routine.result)
	}
	switch c := p.Cond(n); c {
	case dag.SetONE:
		return p.Binary(dag.And, holds(dag.SetO), holds(dag.SetUNE))
	case dag.SetUEQ:
		return p.Binary(dag.Or, holds(dag.SetUO), holds(dag.SetOEQ))
	default:
		return holds(c)
	}
}
