package dag

import "testing"

// eachKnown visits every state of knowledge about a value of four bits, with each value that fits it.
func eachKnown(visit func(known Known, value uint64)) {
	for value := range uint64(16) {
		for shown := range uint64(16) {
			visit(Known{^value & shown, value & shown, 4}, value)
		}
	}
}

func TestKnownBitsNeverContradictAValue(t *testing.T) {
	eachKnown(func(x Known, a uint64) {
		eachKnown(func(y Known, b uint64) {
			signed := uint64(int64(a<<60) >> 60)
			for i, row := range []struct {
				known Known
				value uint64
			}{
				{x.Add(y), a + b}, {x.Sub(y), a - b}, {x.Mul(y), a * b}, {x.And(y), a & b}, {x.Or(y), a | b}, {x.Xor(y), a ^ b},
				{KnownShift(Shl, x, y.And(KnownConstant(3, 4))), a << (b & 3)},
				{KnownShift(Srl, x, y.And(KnownConstant(3, 4))), a >> (b & 3)},
				{KnownShift(Sra, x, y.And(KnownConstant(3, 4))), signed >> (b & 3)},
				{x.SignExtend(9), signed}, {x.ZeroExtend(9), a},
			} {
				if value := row.value & row.known.Mask(); row.known.Zero&value != 0 || row.known.One&^value != 0 {
					t.Fatalf("operation %d on %d (%+v) and %d (%+v) gives %d, not %+v", i, a, x, b, y, value, row.known)
				}
			}
		})
	})
}

func TestSumOfConstantsIsKnown(t *testing.T) {
	if sum := KnownConstant(200, 8).Add(KnownConstant(100, 8)); !sum.IsConstant() || sum.One != 44 {
		t.Errorf("200 + 100 in eight bits is %+v", sum)
	}
}
