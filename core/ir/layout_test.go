package ir

import "testing"

func TestLayout(t *testing.T) {
	mips := MustLayout("E-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64")
	var types Types
	mixed := types.Struct(false, I8, Double, I16)
	for _, c := range []struct {
		t                *Type
		size             int64
		align, preferred int
	}{
		{I8, 1, 1, 4},
		{types.Int(24), 4, 4, 4},
		{types.Int(129), 24, 8, 8},
		{FP128, 16, 16, 16},
		{types.Vector(3, I32), 16, 16, 16},
		{types.Vector(9, I1), 2, 2, 2},
		{mixed, 24, 8, 8},
		{types.Struct(true, I8, I32), 5, 1, 8},
		{types.Array(3, I16), 6, 2, 4},
		{types.Array(1<<40, types.Array(1<<40, I8)), MaxSize, 1, 4},
	} {
		if size, align, preferred := mips.Size(c.t), mips.Align(c.t), mips.PreferredAlign(c.t); size != c.size ||
			align != c.align || preferred != c.preferred {
			t.Errorf("%v: size %d, alignments %d and %d, want %+v", c.t, size, align, preferred, c)
		}
	}
	if mips.Offset(mixed, 2) != 16 || !mips.BigEndian || mips.StackAlign != 8 || mixed != types.Struct(false, I8, Double, I16) {
		t.Error("the offset, byte order, stack alignment or interning is wrong")
	}
}
