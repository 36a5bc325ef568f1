package sim

import (
	"math/bits"
	"strings"
)

func unary(compute func(a int64) int64) kernel {
	return func(a, _, _ int64, _ int) int64 { return compute(a) }
}

func (o *operation) bitwise() kernel {
	switch o.name {
	case "and":
		return func(a, b, _ int64, _ int) int64 { return a & b }
	case "or":
		return func(a, b, _ int64, _ int) int64 { return a | b }
	case "xor":
		return func(a, b, _ int64, _ int) int64 { return a ^ b }
	case "not":
		return func(a, _, _ int64, _ int) int64 { return ^a }
	case "setbit":
		return func(a, n, _ int64, _ int) int64 { return a | shiftLeft(1, n, false) }
	case "clrbit":
		return func(a, n, _ int64, _ int) int64 { return a &^ shiftLeft(1, n, false) }
	case "togglebit":
		return func(a, n, _ int64, _ int) int64 { return a ^ shiftLeft(1, n, false) }
	case "bitsplit":
		return func(a, n, _ int64, _ int) int64 { return int64(uint32(a)>>(n&31))<<32 | zeroExtend(a, int(n&31)) }
	case "brev":
		unused := 64 - o.width
		return unary(func(a int64) int64 { return int64(bits.Reverse64(uint64(a)) >> unused) })
	case "swiz":
		return unary(func(a int64) int64 { return int64(bits.ReverseBytes32(uint32(a))) })
	case "interleave":
		return unary(func(a int64) int64 { return pack(1, 64, func(i int) int64 { return a >> (i/2 + i%2*32) }) })
	case "deinterleave":
		return unary(func(a int64) int64 { return pack(1, 64, func(i int) int64 { return a >> (i%32*2 + i/32) }) })
	case "lfs":
		return func(a, b, _ int64, _ int) int64 {
			return int64(uint64(a)>>1) | int64(bits.OnesCount64(uint64(a&b)))<<63
		}
	case "vitpack":
		return func(a, b, _ int64, _ int) int64 { return a&0x55 | b&0xaa }
	case "mask":
		if len(o.args) == 1 {
			return o.in(signedByte, func(p, _, _ int64, i int) int64 { return -(p >> i & 1) })
		}
		return func(width, offset, _ int64, _ int) int64 { return (1<<uint64(width) - 1) << uint64(offset) }
	case "extract", "extractu", "insert":
		return o.bitField()
	case "tableidxb", "tableidxh", "tableidxw", "tableidxd":
		return o.tableIndex()
	}
	return o.bitCount()
}

func (o *operation) bitCount() kernel {
	width := o.args[0].bits()
	leadingZeros := func(a int64) int64 { return int64(width - bits.Len64(uint64(zeroExtend(a, width)))) }
	trailingZeros := func(a int64) int64 { return int64(min(bits.TrailingZeros64(uint64(a)), width)) }
	switch o.name {
	case "cl0":
		return unary(leadingZeros)
	case "cl1":
		return unary(func(a int64) int64 { return leadingZeros(^a) })
	case "clb":
		return unary(func(a int64) int64 { return leadingZeros(a ^ a>>63) })
	case "normamt":
		return unary(func(a int64) int64 { return (leadingZeros(a^a>>63) - 1) * truth(a != 0) })
	case "ct0":
		return unary(trailingZeros)
	case "ct1":
		return unary(func(a int64) int64 { return trailingZeros(^a) })
	case "popcount":
		return unary(func(a int64) int64 { return int64(bits.OnesCount64(uint64(a))) })
	case "parity":
		return func(a, b, _ int64, _ int) int64 { return int64(bits.OnesCount64(uint64(zeroExtend(a&b, width))) & 1) }
	}
	return nil
}

func insertField(old, field int64, width int, offset int64) int64 {
	return old&^(zeroExtend(-1, width)<<offset) | zeroExtend(field, width)<<offset
}

// bitField decodes the instructions that take a width and an offset, as two constants or as the halves of a pair.
func (o *operation) bitField() kernel {
	name, inPair := o.name, len(o.args) == 2
	return func(a, b, c int64, _ int) int64 {
		if inPair {
			b, c = b>>32, b
		}
		width, offset := int(b&63), signExtend(c, 7)
		switch field := shiftRight(zeroExtend(a, o.width), offset, false); {
		case name == "extractu":
			return zeroExtend(field, width)
		case name == "extract":
			return signExtend(field, width)
		case offset < 0:
			return 0
		}
		return insertField(o.old.get(), a, width, offset)
	}
}

// tableIndex decodes the insertion of a field as an index into a table. The raw form counts its offset in elements.
func (o *operation) tableIndex() kernel {
	scale := int64(strings.IndexByte("bhwd", o.name[len(o.name)-1]))
	extra := scale * truth(o.has(":raw"))
	return func(a, width, offset int64, _ int) int64 {
		return insertField(o.old.get(), shiftRight(zeroExtend(a, 32), offset+extra, false), int(width&63), scale)
	}
}
