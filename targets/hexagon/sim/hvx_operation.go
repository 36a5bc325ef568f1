package sim

import (
	"math/bits"
	"strings"
)

// source is an operand of an HVX operation, with the type of its lanes.
type source struct {
	vector
	lane
	isScalar bool
}

func (s source) at(i int) int64 { return s.get(s.lane, i) }

// vectorOperation is an HVX operation in its setting. Its result has count lanes of a type.
type vectorOperation struct {
	*term
	sources []source
	lanes   lane
	count   int
	// length is that of a vector, in bytes.
	length int
}

// vectorKernel computes lane i of a result, before it is accumulated and saturated.
type vectorKernel func(i int) int64

// decode settles the lanes of the result, which replaces old, and returns its kernel or nil.
func (o *vectorOperation) decode(p *packet, old vector) vectorKernel {
	if o.isProductStep() {
		o.lanes = o.sources[0].lane
		o.count = old.count(o.lanes)
		return o.productStep(old)
	}
	o.count = old.count(o.lanes)
	return o.kernel(p)
}

// isProductStep reports whether the operation is one of the two that give 64-bit products. Only their pair has no lanes.
func (o *vectorOperation) isProductStep() bool {
	return (o.name == "vmpye" || o.name == "vmpyo") && o.lanes == unsignedByte
}

// productStep adds a product with one halfword to the high words, and shifts the pair right by a halfword.
func (o *vectorOperation) productStep(old vector) vectorKernel {
	u, v, half := o.sources[0], o.sources[1], o.count/2
	return func(i int) int64 {
		k := i % half
		sum, low := u.at(k)*v.at(2*k), int64(0)
		if o.name == "vmpyo" {
			sum, low = u.at(k)*v.at(2*k+1)+old.get(o.lanes, half+k), int64(old[k]>>16)
		}
		if i >= half {
			return sum >> 16
		}
		return sum<<16 | low
	}
}

func (o *vectorOperation) kernel(p *packet) vectorKernel {
	switch len(o.sources) {
	case 1:
		return o.unary(o.sources[0])
	case 2:
		if k := o.logic(o.sources[0], o.sources[1]); k != nil {
			return k
		}
		if k := o.arithmetic(o.sources[0], o.sources[1]); k != nil {
			return k
		}
		return o.permutation(p, o.sources[0], o.sources[1])
	case 3:
		return o.ternary(p, o.sources[0], o.sources[1], o.sources[2])
	}
	return nil
}

// widened returns the source lane for a lane of a pair: the low vector takes the even ones, and the high one the odd.
func (o *vectorOperation) widened(i int) int { return i%(o.count/2)*2 + i/(o.count/2) }

func (o *vectorOperation) unary(u source) vectorKernel {
	half := o.count / 2
	switch o.name {
	case "":
		if u.isScalar {
			return func(int) int64 { return 0 }
		}
		return u.at
	case "vunpack":
		return u.at
	case "vsxt", "vzxt":
		return func(i int) int64 { return u.at(o.widened(i)) }
	case "vsplat":
		if o.suffix == "" && o.lanes == unsignedByte {
			return u.at
		}
		return func(int) int64 { return int64(u.vector[0]) }
	case "not", "vnot":
		return func(i int) int64 { return ^u.at(i) }
	case "vabs":
		return func(i int) int64 { return max(u.at(i), -u.at(i)) }
	case "vcl0":
		return func(i int) int64 { return int64(u.bits - bits.Len64(uint64(u.at(i)))) }
	case "vpopcount":
		return func(i int) int64 { return int64(bits.OnesCount16(uint16(u.at(i)))) }
	case "vdeal":
		return func(i int) int64 { return u.at(o.widened(i)) }
	case "vshuff":
		return func(i int) int64 { return u.at(i%2*half + i/2) }
	}
	return nil
}

func (o *vectorOperation) logic(u, v source) vectorKernel {
	if letters, found := strings.CutPrefix(o.name, "vcmp."); found {
		holds := relation(letters)
		return func(i int) int64 { return truth(holds(u.at(8*i/u.bits), v.at(8*i/u.bits))) }
	}
	switch name := strings.TrimPrefix(o.name, "v"); {
	case name == "and" && u.lane == predicateBit:
		return func(i int) int64 { return -u.at(i) & v.at(i) }
	case name == "and" && o.lanes == predicateBit:
		return func(i int) int64 { return truth(u.at(i)&v.at(i) != 0) }
	case name == "and" || name == "or" || name == "xor":
		operator := map[string]byte{"and": '&', "or": '|', "xor": '^'}[name]
		return func(i int) int64 { return accumulate(operator, u.at(i), v.at(i)) }
	}
	return nil
}

func (o *vectorOperation) arithmetic(u, v source) vectorKernel {
	switch o.name {
	case "vasl", "vasr", "vlsr":
		return o.shift(u, v)
	case "vrotr":
		return func(i int) int64 { return int64(bits.RotateLeft32(uint32(u.at(i)), -int(v.at(i)&31))) }
	case "vmpyieo":
		return func(i int) int64 { return u.at(2*i) * v.at(2*i+1) << 16 }
	case "vmpyie":
		return func(i int) int64 { return u.at(i) * v.at(2*i) }
	}
	compute := o.laneFunction(o.name)
	if o.name == "vmpy" && o.suffix == "" || o.name == "vmpyi" {
		compute = func(x, y int64) int64 { return x * y }
	}
	switch {
	case compute == nil || v.isScalar:
		return nil
	case u.bits == o.lanes.bits:
		return func(i int) int64 { return compute(u.at(i), v.at(i)) }
	}
	return func(i int) int64 { return compute(u.at(o.widened(i)), v.at(o.widened(i))) }
}

// shift decodes the shifts by a scalar, which counts modulo the width, and by signed lanes, which may turn the direction.
func (o *vectorOperation) shift(u, v source) vectorKernel {
	u.unsigned = o.name == "vlsr"
	direction, amountBits := 1-2*truth(o.name != "vasl"), bits.Len(uint(u.bits))
	if v.isScalar {
		return func(i int) int64 { return shiftBy(u.at(i), direction*(v.at(0)&int64(u.bits-1)), true) }
	}
	return func(i int) int64 { return shiftBy(u.at(i), direction*signExtend(v.at(i), amountBits), true) }
}

// joined returns lane i of the vector of twice the length whose low half is v.
func joined(u, v source, i int) int64 {
	if count := v.count(v.lane); i >= count {
		return u.at(i - count)
	}
	return v.at(i)
}

func (o *vectorOperation) permutation(p *packet, u, v source) vectorKernel {
	odd := int(truth(strings.HasSuffix(o.name, "o")))
	switch o.name {
	case "vcombine":
		return func(i int) int64 { return joined(u, v, i) }
	case "vshuffe", "vshuffo":
		if o.lanes == predicateBit {
			return nil
		}
		return func(i int) int64 { return joined(u, v, i%2*o.count+i&^1+odd) }
	case "vpacke", "vpacko", "vpack":
		return func(i int) int64 { return joined(u, v, i) >> (odd * o.lanes.bits) }
	case "vror":
		return func(i int) int64 { return u.at((i + int(v.at(0))) % o.length) }
	case "vdelta", "vrdelta":
		return o.network(p, o.name == "vrdelta", u.at, func(distance, k int) int { return k ^ distance&int(v.at(k)) })
	}
	return nil
}

// network passes the result's bytes through a stage for each power of two below the vector's length. From gives the place
// from which a stage fills place k.
func (o *vectorOperation) network(p *packet, rising bool, input vectorKernel, from func(distance, k int) int) vectorKernel {
	bytes, stages := make([]int64, o.count), bits.TrailingZeros(uint(o.length))
	p.do(func() {
		for k := range bytes {
			place := k
			// The stages are followed backwards, from the output to the input.
			for stage := range stages {
				if rising {
					stage = stages - 1 - stage
				}
				place = from(1<<stage, place)
			}
			bytes[k] = input(place)
		}
	})
	return func(i int) int64 { return bytes[i] }
}

func (o *vectorOperation) ternary(p *packet, u, v, w source) vectorKernel {
	scalar := func() int { return int(w.at(0)) % o.length }
	switch o.name {
	case "vmux":
		return func(i int) int64 { return [2]int64{w.at(i), v.at(i)}[u.at(i)] }
	case "valign":
		return func(i int) int64 { return joined(u, v, i+scalar()) }
	case "vlalign":
		return func(i int) int64 { return joined(u, v, i+o.length-scalar()) }
	case "vshuff", "vdeal":
		// Each stage that the scalar enables swaps two bits of a byte's place: its own, and that which picks the vector.
		return o.network(p, o.name == "vshuff", func(i int) int64 { return joined(u, v, i) }, func(distance, k int) int {
			if scalar()&distance != 0 && (k&distance == 0) != (k&o.length == 0) {
				return k ^ distance ^ o.length
			}
			return k
		})
	case "vlut32":
		if o.suffix != "" {
			return nil
		}
		return func(i int) int64 {
			index, segment, halves := int(u.at(i)&0xff), scalar()&7, o.length/2
			return v.at(index%halves*2+(segment<<5)/halves&1) * truth(index>>5 == segment)
		}
	}
	return nil
}
