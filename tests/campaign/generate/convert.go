package generate

import "fmt"

// convert makes a value of one type from one of any other.
func (w *writer) convert(value string, from, to irType) string {
	switch {
	case from != to && from.size() == to.size() && !from.float && from.bits%8 == 0 && to.bits%8 == 0 && w.oneIn(2):
		return w.reorder(w.emit("bitcast %s %s to %s", from, w.reorder(value, from), to), to)
	case from.lanes == to.lanes:
		return w.convertLanes(value, from, to)
	case to.lanes == 0:
		scalar, t := w.scalarOf(value, from)
		return w.convertLanes(scalar, t, to)
	case from.lanes == 0:
		return w.vectorOf(w.convertLanes(value, from, to.element()), to)
	}
	first := w.IntN(from.lanes) * w.IntN(2)
	value = w.shuffle(from, value, "poison", to.lanes, func(lane int) int { return (first + lane) % from.lanes })
	return w.convertLanes(value, to.of(from), to)
}

func (w *writer) convertLanes(value string, from, to irType) string {
	cast := ""
	switch {
	case from == to:
		return value
	case from.float != to.float && max(from.bits, to.bits) > 64:
		return w.convertLanes(w.convertLanes(value, from, from.of(i64)), from.of(i64), to)
	case from.float && !to.float:
		return w.emit("call %s @llvm.fpto%si.sat.%s.%s(%s %s)", to, w.word("s u"), to.suffix(), from.suffix(), from, value)
	case from.float && from.bits > to.bits:
		cast = "fptrunc"
	case from.float:
		cast = "fpext"
	case to.float:
		cast = w.word("sitofp uitofp")
	case from.bits > to.bits:
		cast = "trunc"
	default:
		cast = w.word("sext zext")
	}
	return w.emit("%s %s %s to %s", cast, from, value, to)
}

func (w *writer) scalarOf(vector string, t irType) (string, irType) {
	switch {
	case t.bits == 1 && t.lanes <= 64 && w.oneIn(3):
		if w.imitatesBigEndian {
			vector = w.shuffle(t, vector, "poison", t.lanes, func(lane int) int { return t.lanes - 1 - lane })
		}
		return w.emit("bitcast %s %s to i%d", t, vector, t.lanes), integer(t.lanes)
	case !t.float && w.oneIn(3):
		return w.reduce(w.word("add mul and or xor smin smax umin umax"), vector, t), t.element()
	}
	return w.emit("extractelement %s %s, i32 %s", t, vector, w.laneIndex(t)), t.element()
}

func (w *writer) reduce(operation, vector string, t irType) string {
	return w.emit("call %s @llvm.vector.reduce.%s.%s(%s %s)", t.element(), operation, t.suffix(), t, vector)
}

func (w *writer) vectorOf(scalar string, t irType) string {
	if w.oneIn(2) {
		return w.emit("insertelement %s %s, %s %s, i32 %s", t, w.constant(t), t.element(), scalar, w.laneIndex(t))
	}
	first := w.emit("insertelement %s poison, %s %s, i32 0", t, t.element(), scalar)
	return w.shuffle(t, first, "poison", t.lanes, func(int) int { return 0 })
}

func (w *writer) laneIndex(t irType) string {
	if w.oneIn(4) && w.types[0] == i32 {
		return w.emit("urem i32 %s, %d", w.values[0], t.lanes)
	}
	return fmt.Sprint(w.IntN(t.lanes))
}

func (w *writer) shuffle(t irType, a, b string, lanes int, source func(lane int) int) string {
	mask := w.laneByLane(i32.times(lanes), func(lane int) string { return fmt.Sprint(source(lane)) })
	return w.emit("shufflevector %s %s, %[1]s %[3]s, %s %s", t, a, b, i32.times(lanes), mask)
}

// reorder turns a value into the one that has the same bytes in memory on a machine of the other byte order. It does so only
// in a program that imitates one.
func (w *writer) reorder(value string, t irType) string {
	group, bytes := t.bits/8, i8.times(t.size()/8)
	if !w.imitatesBigEndian || group == 1 {
		return value
	}
	value = w.emit("bitcast %s %s to %s", t, value, bytes)
	value = w.shuffle(bytes, value, "poison", bytes.lanes, func(lane int) int { return lane + group - 1 - 2*(lane%group) })
	return w.emit("bitcast %s %s to %s", bytes, value, t)
}
