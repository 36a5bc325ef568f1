package dag

import "math/bits"

// MaxKnownWidth is the widest scalar or lane whose bits are tracked. Wider integers are split before much depends on it.
const MaxKnownWidth = 64

// Known says which bits of a scalar, or of every lane of a vector, are certainly 0 and which certainly 1. Nothing is
// known of a value wider than MaxKnownWidth.
type Known struct {
	Zero, One uint64
	Width     int
}

// LowMask returns the number whose lowest count bits are set, for any count from 0 up.
func LowMask(count int) uint64 { return 1<<uint(count) - 1 }

// KnownConstant returns what is known of a constant.
func KnownConstant(value uint64, width int) Known {
	return Known{^value & LowMask(width), value & LowMask(width), width}
}

// KnownUnsigned returns what is known of a value that fits its lowest active bits.
func KnownUnsigned(active, width int) Known {
	return Known{Zero: LowMask(width) &^ LowMask(active), Width: width}
}

// Mask returns the set of all the value's bits.
func (k Known) Mask() uint64 { return LowMask(k.Width) }

// IsConstant reports whether every bit is known; the value is then One.
func (k Known) IsConstant() bool { return k.Width <= MaxKnownWidth && k.Zero|k.One == k.Mask() }

// Max returns the greatest unsigned value that is possible; the least is One.
func (k Known) Max() uint64 { return ^k.Zero & k.Mask() }

// IsNonNegative reports whether the sign bit is certainly clear.
func (k Known) IsNonNegative() bool { return k.Zero>>uint(k.Width-1)&1 != 0 }

// IsNegative reports whether the sign bit is certainly set.
func (k Known) IsNegative() bool { return k.One>>uint(k.Width-1)&1 != 0 }

// TrailingZeros returns how many of the lowest bits are certainly clear.
func (k Known) TrailingZeros() int { return bits.TrailingZeros64(^k.Zero) }

// LeadingZeros returns how many of the highest bits are certainly clear.
func (k Known) LeadingZeros() int { return leadingOnes(k.Zero, k.Width) }

// ActiveBits returns a width that certainly holds the unsigned value.
func (k Known) ActiveBits() int { return k.Width - k.LeadingZeros() }

// SignBits returns how many of the highest bits certainly equal the sign bit, itself included.
func (k Known) SignBits() int { return max(k.LeadingZeros(), leadingOnes(k.One, k.Width), 1) }

func leadingOnes(set uint64, width int) int {
	if width > MaxKnownWidth {
		return 0
	}
	return bits.LeadingZeros64(^(set << uint(64-width)))
}

// Either returns what is known of a value that is one of the two.
func (k Known) Either(other Known) Known {
	return Known{k.Zero & other.Zero, k.One & other.One, k.Width}
}

// Not returns what is known of the complement.
func (k Known) Not() Known { return Known{k.One, k.Zero, k.Width} }

// Resize returns what is known of the value truncated, or extended with unknown bits.
func (k Known) Resize(width int) Known {
	return Known{k.Zero & LowMask(width), k.One & LowMask(width), width}
}

// ZeroExtend returns what is known of the value extended with zeros.
func (k Known) ZeroExtend(width int) Known {
	return Known{k.Zero | LowMask(width)&^k.Mask(), k.One, width}
}

// SignExtend returns what is known of the value extended with its sign.
func (k Known) SignExtend(width int) Known {
	spare := uint(64 - k.Width)
	return Known{uint64(int64(k.Zero<<spare) >> spare), uint64(int64(k.One<<spare) >> spare), 64}.Resize(width)
}

// Shl returns what is known of the value shifted left.
func (k Known) Shl(amount int) Known {
	return Known{k.Zero<<uint(amount) | LowMask(amount), k.One << uint(amount), 64}.Resize(k.Width)
}

// Srl returns what is known of the value shifted right with zeros, by less than its width.
func (k Known) Srl(amount int) Known { return k.dropLow(amount).ZeroExtend(k.Width) }

// Sra returns what is known of the value shifted right with its sign, by less than its width.
func (k Known) Sra(amount int) Known { return k.dropLow(amount).SignExtend(k.Width) }

func (k Known) dropLow(count int) Known {
	return Known{k.Zero >> uint(count), k.One >> uint(count), k.Width - count}
}

// And returns what is known of the bitwise and.
func (k Known) And(other Known) Known { return Known{k.Zero | other.Zero, k.One & other.One, k.Width} }

// Or returns what is known of the bitwise or.
func (k Known) Or(other Known) Known { return Known{k.Zero & other.Zero, k.One | other.One, k.Width} }

// Xor returns what is known of the exclusive or.
func (k Known) Xor(other Known) Known {
	return Known{k.Zero&other.Zero | k.One&other.One, k.Zero&other.One | k.One&other.Zero, k.Width}
}

// Add returns what is known of the sum.
func (k Known) Add(other Known) Known { return k.addWithCarry(other, 0) }

// Sub returns what is known of the difference.
func (k Known) Sub(other Known) Known { return k.addWithCarry(other.Not(), 1) }

// addWithCarry adds the least and the greatest operands. Carries only grow with the operands, so where the two sums have
// the same carry into a bit, every sum has.
func (k Known) addWithCarry(other Known, carry uint64) Known {
	least, greatest := k.One+other.One+carry, k.Max()+other.Max()+carry
	sameCarry := ^(least ^ k.One ^ other.One ^ greatest ^ k.Max() ^ other.Max())
	settled := sameCarry & (k.Zero | k.One) & (other.Zero | other.One)
	return Known{^least & settled, least & settled, k.Width}
}

// Mul returns what is known of the product.
func (k Known) Mul(other Known) Known {
	product := Known{Zero: LowMask(min(k.TrailingZeros()+other.TrailingZeros(), k.Width)), Width: k.Width}
	if high, low := bits.Mul64(k.Max(), other.Max()); high == 0 {
		product.Zero |= k.Mask() &^ LowMask(bits.Len64(low))
	}
	return product
}
