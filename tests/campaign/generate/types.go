package generate

import (
	"fmt"
	"strings"
)

// irType is an integer or a float, or with lanes a vector of them.
type irType struct {
	bits, lanes int
	float       bool
}

var (
	i1, i8, i16, i32, i64 = integer(1), integer(8), integer(16), integer(32), integer(64)
	f32, f64              = irType{bits: 32, float: true}, irType{bits: 64, float: true}
)

func integer(bits int) irType { return irType{bits: bits} }

func (t irType) times(lanes int) irType { return irType{t.bits, lanes, t.float} }

func (t irType) element() irType { return t.times(0) }

// of returns the type with as many lanes as t, and another element.
func (t irType) of(element irType) irType { return element.times(t.lanes) }

func (t irType) size() int { return t.bits * max(t.lanes, 1) }

func (t irType) String() string {
	switch {
	case t.lanes > 0:
		return fmt.Sprintf("<%d x %s>", t.lanes, t.element())
	case t == f32:
		return "float"
	case t == f64:
		return "double"
	}
	return fmt.Sprint("i", t.bits)
}

// suffix spells the type as the name of an intrinsic does.
func (t irType) suffix() string {
	switch {
	case t.lanes > 0:
		return fmt.Sprint("v", t.lanes, t.element().suffix())
	case t.float:
		return fmt.Sprint("f", t.bits)
	}
	return t.String()
}

func (w *writer) chooseVariableTypes() {
	types, elements := []irType{i32, i32, i32, i32, i32, i64, i64, i16, i8, i1}, []irType{i8, i16, i32, i8, i16, i32, i64}
	if w.uses.oddIntegers {
		types = append(types, integer(pick(w.Rand, 3, 7, 13, 24, 31)), integer(pick(w.Rand, 33, 48, 63)), integer(pick(w.Rand, 65, 96, 128)))
	}
	if w.uses.floats {
		types, elements = append(types, f32, f64), append(elements, f32, f64)
	}
	for i := 0; w.uses.vectors && i < 3; i++ {
		element := pick(w.Rand, elements...)
		lanes := pick(w.Rand, 128/element.bits, 128/element.bits, 64/element.bits, 2, 3, 4, 8)
		if w.WideVectors && !element.float && element != i64 {
			lanes = pick(w.Rand, 1024, 1024, 1024, 512, 2048) / element.bits
		}
		types = append(types, element.times(lanes), pick(w.Rand, element, element, i16, i1).times(lanes))
	}
	w.variableTypes = types
}

func (w *writer) laneByLane(t irType, value func(lane int) string) string {
	lanes := make([]string, t.lanes)
	for i := range lanes {
		lanes[i] = t.element().String() + " " + value(i)
	}
	return "<" + strings.Join(lanes, ", ") + ">"
}

// constantFrom returns a constant of a scalar or vector type, whose lanes are often all the same.
func (w *writer) constantFrom(t irType, scalar func() string) string {
	if t.lanes > 0 && w.oneIn(2) {
		return w.laneByLane(t, func(int) string { return scalar() })
	}
	return splat(t, scalar())
}

func splat(t irType, value any) string {
	if t.lanes == 0 {
		return fmt.Sprint(value)
	}
	return fmt.Sprintf("splat (%s %v)", t.element(), value)
}

func wrapped(t irType, value int64) string {
	unused := 64 - min(t.bits, 64)
	return fmt.Sprint(value << unused >> unused)
}

func (w *writer) constant(t irType) string {
	return w.constantFrom(t, func() string {
		if t.float {
			return fmt.Sprintf("%.3f", pick(w.Rand, 0, 1, 2, float64(w.IntN(4001)-2000)/8, float64(w.IntN(4001)-2000)/8))
		}
		bit := int64(1) << w.IntN(min(t.bits, 64))
		return wrapped(t, pick(w.Rand, 0, 1, -1, 255, w.Int64N(40), w.Int64N(70000)-35000, bit, bit-1, -bit, ^bit, int64(w.Uint64())))
	})
}
