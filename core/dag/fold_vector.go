package dag

import (
	"slices"

	"dagbolt/core/vt"
)

// foldVector folds an operation whose result or first operand is a vector.
func (d *DAG) foldVector(op Op, t vt.Type, args []Value) Value {
	if (op == BuildVector || op == ConcatVectors) && !slices.ContainsFunc(args, func(v Value) bool { return !d.IsUndef(v) }) {
		return d.Undef(t)
	}
	return None
}

// canonicalShuffle puts a shuffle into its standard form, or folds it to a value that is no shuffle.
func (d *DAG) canonicalShuffle(x, y Value, mask []int32) (first, second Value, newMask []int32, folded Value) {
	if d.IsUndef(x) && d.IsUndef(y) {
		folded = x
	}
	return x, y, mask, folded
}
