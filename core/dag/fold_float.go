package dag

import "dagbolt/core/vt"

// foldFloat folds a scalar operation whose result or first operand is a float.
func (d *DAG) foldFloat(op Op, t vt.Type, args []Value) Value {
	if d.Op(args[0]) != ConstantFP {
		return None
	}
	switch bits := d.Bits(args[0]); {
	case op == FAbs, op == FNeg && bits.IsNegative():
		return d.FloatConstant(bits.ClearBit(t.Bits()-1), t)
	case op == FNeg:
		return d.FloatConstant(bits.SetBit(t.Bits()-1), t)
	}
	return None
}
