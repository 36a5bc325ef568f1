package combine

import (
	"math/rand/v2"

	"dagbolt/core/apint"
	"dagbolt/core/dag"
)

// evaluator runs a DAG of scalar integers on a memory. It visits operands in random order and fills unspecified bits with
// noise, so that a missing chain or a misused any_extend shows.
type evaluator struct {
	d      *dag.DAG
	random *rand.Rand
	memory []byte
	values map[dag.Value]apint.Int
}

func evaluate(d *dag.DAG, memory []byte, random *rand.Rand) []byte {
	e := evaluator{d, random, append([]byte(nil), memory...), map[dag.Value]apint.Int{}}
	e.visit(d.Root)
	return e.memory
}

func (e *evaluator) visit(v dag.Value) {
	n := v.Result(0)
	if _, done := e.values[n]; done {
		return
	}
	for _, i := range e.random.Perm(e.d.NumArgs(n)) {
		e.visit(e.d.Arg(n, i))
	}
	e.values[n] = e.compute(n)
}

func (e *evaluator) extend(op dag.Op, x apint.Int, width int) apint.Int {
	if op == dag.AnyExtend {
		return apint.New(width, e.random.Uint64()).Insert(0, x)
	}
	value, _ := dag.EvaluateUnary(op, x, width)
	return value
}

func (e *evaluator) byteAt(n dag.Value, i int) *byte {
	if e.d.Legal.BigEndian {
		i = e.d.Access(n).Type.Bytes() - 1 - i
	}
	return &e.memory[int(e.values[e.d.Address(n)].Int64())+i]
}

func (e *evaluator) access(n dag.Value) apint.Int {
	access, loaded := e.d.Access(n), uint64(0)
	for i := range access.Type.Bytes() {
		if e.d.Op(n) == dag.Store {
			*e.byteAt(n, i) = e.values[e.d.Arg(n, 1)].Byte(i)
		}
		loaded |= uint64(*e.byteAt(n, i)) << (8 * i)
	}
	if e.d.Op(n) == dag.Store {
		return apint.Int{}
	}
	return e.extend(access.Extension.Op(), apint.New(access.Type.Bits(), loaded), e.d.Type(n).Bits())
}

func (e *evaluator) compute(n dag.Value) apint.Int {
	d, width := e.d, e.d.Type(n).Bits()
	arg := func(i int) apint.Int { return e.values[d.Arg(n, i)] }
	switch op := d.Op(n); op {
	case dag.EntryToken, dag.TokenFactor, dag.CondCode, dag.ValueType, dag.Register:
		return apint.Int{}
	case dag.Constant:
		return d.Bits(n)
	case dag.Undef:
		return apint.New(width, e.random.Uint64())
	case dag.CopyFromReg:
		// The only register holds the address of the memory.
		return apint.Zero(width)
	case dag.Load, dag.Store:
		return e.access(n)
	case dag.Freeze:
		return arg(0)
	case dag.AnyExtend:
		return e.extend(op, arg(0), width)
	case dag.SignExtendInReg:
		return arg(0).Trunc(d.TypeArg(n, 1).Bits()).SExt(width)
	case dag.BuildPair:
		return arg(1).Concat(arg(0))
	case dag.ExtractElement:
		return arg(0).Extract(width*int(arg(1).Int64()), width)
	case dag.Select:
		return pick(arg(0).IsZero(), arg(2), arg(1))
	case dag.SetCC:
		order := pick(d.Cond(n).IsSigned(), arg(0).SCmp(arg(1)), arg(0).UCmp(arg(1)))
		return apint.FromBool(d.Cond(n).Holds(order)).ZExt(width)
	case dag.UMulLoHi, dag.SMulLoHi:
		e.values[n.Result(1)] = pick(op == dag.UMulLoHi, arg(0).UMulHigh(arg(1)), arg(0).SMulHigh(arg(1)))
		return arg(0).Mul(arg(1))
	case dag.UAddO:
		sum, carry := arg(0).UAddOverflow(arg(1))
		e.values[n.Result(1)] = apint.FromBool(carry).ZExt(d.Type(n.Result(1)).Bits())
		return sum
	default:
		return e.arithmetic(n, op, width)
	}
}

func (e *evaluator) arithmetic(n dag.Value, op dag.Op, width int) apint.Int {
	x := e.values[e.d.Arg(n, 0)]
	value, defined := dag.EvaluateUnary(op, x, width)
	if e.d.NumArgs(n) == 2 {
		value, defined = dag.EvaluateBinary(op, x, e.values[e.d.Arg(n, 1)], width)
	}
	switch {
	case defined:
		return value
	case op.IsShift():
		return apint.New(width, e.random.Uint64())
	}
	panic("the test cannot evaluate " + e.d.Line(n))
}
