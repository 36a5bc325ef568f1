package generate

import (
	"fmt"
	"slices"
)

func (w *writer) expression(t irType, depth int) string {
	return w.value("zeroinitializer", func() string { return w.compound(t, depth) })
}

func (w *writer) compound(t irType, depth int) string {
	switch choice := w.IntN(14); {
	case depth == 0 || choice == 0:
		return w.leaf(t)
	case choice == 1:
		other := pick(w.Rand, w.variableTypes...)
		return w.convert(w.expression(other, depth-1), other, t)
	case choice == 2:
		return w.selection(t, depth-1)
	case choice == 3 && t.lanes > 1:
		return w.shuffle(t, w.expression(t, depth-1), w.operand(t, depth-1), t.lanes, w.shufflePattern(t.lanes))
	case t.float:
		return w.floatOperation(t, w.expression(t, depth-1), w.operand(t, depth-1))
	case choice < 7 && t.bits > 2:
		return w.shift(t, w.expression(t, depth-1))
	case choice == 7 && t.bits > 2 && t.lanes <= 8:
		return w.division(t, w.expression(t, depth-1))
	case choice < 10 && t.bits > 2 && w.uses.intrinsics:
		return w.intrinsic(t, w.expression(t, depth-1), w.operand(t, depth-1))
	}
	return w.emit("%s %s %s, %s", w.word("add add sub mul and or xor"), t, w.expression(t, depth-1), w.operand(t, depth-1))
}

func (w *writer) operand(t irType, depth int) string {
	if w.oneIn(3) {
		return w.constant(t)
	}
	return w.expression(t, depth)
}

func (w *writer) leaf(t irType) string {
	switch choice := w.IntN(8); {
	case choice < 2:
		return w.load(t)
	case choice == 2 && len(w.counters) > 0:
		return w.convert(pick(w.Rand, w.counters...), i32, t)
	}
	i := w.IntN(len(w.types))
	if same := slices.Index(w.types[i:], t); same >= 0 {
		i += same
	}
	return w.convert(w.values[i], w.types[i], t)
}

// selection often compares what it chooses between, as a minimum or a clamp does.
func (w *writer) selection(t irType, depth int) string {
	a, b := w.operand(t, depth), w.operand(t, depth)
	if w.oneIn(2) {
		return w.emit("select i1 %s, %s %s, %[2]s %[4]s", w.condition(depth), t, a, b)
	}
	holds := w.compare(t, a, pick(w.Rand, b, w.operand(t, 0)))
	return w.emit("select %s %s, %s %s, %[3]s %[5]s", t.of(i1), holds, t, pick(w.Rand, a, w.operand(t, 0)), b)
}

func (w *writer) compare(t irType, a, b string) string {
	if t.float {
		return w.emit("fcmp %s %s %s, %s", w.word("oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge"), t, a, b)
	}
	return w.emit("icmp %s %s %s, %s", w.word("eq ne eq ne ult ule ugt uge slt sle sgt sge"), t, a, b)
}

func (w *writer) condition(depth int) string {
	t := pick(w.Rand, w.variableTypes...)
	holds := w.value("true", func() string { return w.convert(w.compare(t, w.expression(t, depth), w.operand(t, 0)), t.of(i1), i1) })
	if w.oneIn(5) {
		return w.emit("%s i1 %s, %s", w.word("and or xor"), holds, w.condition(0))
	}
	return holds
}

// shufflePattern returns one of the masks that targets have an instruction for, or a random one.
func (w *writer) shufflePattern(lanes int) func(lane int) int {
	offset, odd := w.IntN(lanes), w.IntN(2)
	return pick(w.Rand,
		func(int) int { return w.IntN(2 * lanes) },
		func(int) int { return w.IntN(lanes) },
		func(int) int { return offset },
		func(lane int) int { return lane + offset },
		func(lane int) int { return (lane ^ offset) % lanes },
		func(lane int) int { return lanes - 1 - lane },
		func(lane int) int { return 2*lane + odd },
		func(lane int) int { return lane + lanes*w.IntN(2) },
		func(lane int) int { return odd*(lanes/2) + lane/2 + lane%2*lanes },
		func(lane int) int { return (lane&^1+odd)%lanes + lane%2*lanes })
}

// call calls an intrinsic whose name ends in t, and whose first operands have that type.
func (w *writer) call(result any, name string, t irType, operands []string, rest string) string {
	return w.emit("call %s @llvm.%s.%s(%s%s)", result, name, t.suffix(), typedList(t, operands), rest)
}

func (w *writer) floatOperation(t irType, x, y string) string {
	switch w.IntN(10) {
	case 0:
		return w.emit("fneg %s %s", t, x)
	case 1:
		return w.call(t, w.word("fabs fabs sqrt"), t, []string{x}, "")
	case 2:
		// A sign that comes from an integer cannot be that of a NaN.
		return w.call(t, "copysign", t, []string{x, w.convertLanes(w.leaf(t.of(i32)), t.of(i32), t)}, "")
	}
	return w.emit("%s %s %s, %s", w.word("fadd fadd fsub fsub fmul fmul fdiv"), t, x, y)
}

func (w *writer) shiftAmount(t irType) string {
	if w.oneIn(3) {
		return w.emit("and %s %s, %s", t, w.leaf(t), splat(t, t.bits-1))
	}
	return w.constantFrom(t, func() string { return fmt.Sprint(pick(w.Rand, w.IntN(t.bits), w.IntN(t.bits)&^7, t.bits-1)) })
}

func (w *writer) shift(t irType, x string) string {
	return w.emit("%s %s %s, %s", w.word("shl lshr ashr"), t, x, w.shiftAmount(t))
}

// division divides by neither 0 nor -1.
func (w *writer) division(t irType, x string) string {
	divisor := w.constantFrom(t, func() string {
		if t.bits < 8 {
			return w.word("2 3 -3")
		}
		return wrapped(t, pick(w.Rand, 2, 3, 8, 10, -7, -16, int64(w.Uint64())&^2|4))
	})
	if w.oneIn(3) {
		divisor = w.emit("or %s %s, %s", t, w.emit("and %s %s, %s", t, w.leaf(t), splat(t, -3)), splat(t, 1))
	}
	return w.emit("%s %s %s, %s", w.word("udiv sdiv urem srem"), t, x, divisor)
}

func (w *writer) intrinsic(t irType, x, y string) string {
	switch choice := w.IntN(10); {
	case choice == 0 && t.bits%16 == 0:
		return w.call(t, "bswap", t, []string{x}, "")
	case choice == 1:
		return w.call(t, w.word("ctpop bitreverse"), t, []string{x}, "")
	case choice == 2:
		return w.call(t, w.word("ctlz cttz abs"), t, []string{x}, ", i1 false")
	case choice == 3:
		return w.call(t, w.word("fshl fshr"), t, []string{x, pick(w.Rand, x, y), w.operand(t, 0)}, "")
	case choice == 4:
		pair := fmt.Sprintf("{%s, %s}", t, t.of(i1))
		both := w.call(pair, w.word("sadd uadd ssub usub smul umul")+".with.overflow", t, []string{x, y}, "")
		overflow := w.convertLanes(w.emit("extractvalue %s %s, 1", pair, both), t.of(i1), t)
		return w.emit("%s %s %s, %s", w.word("add sub xor"), t, w.emit("extractvalue %s %s, 0", pair, both), overflow)
	case choice == 5:
		return w.call(t, w.word("scmp ucmp")+"."+t.suffix(), t, []string{x, y}, "")
	case choice == 6 && t.bits <= 64:
		return w.upperHalf(t, x, y)
	}
	return w.call(t, w.word("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat"), t, []string{x, y}, "")
}

// upperHalf computes at twice the width and shifts back, as high products and averages do.
func (w *writer) upperHalf(t irType, x, y string) string {
	wide := t.of(integer(2 * t.bits))
	result := w.emit("%s %s %s, %s", w.word("mul mul add sub"), wide, w.convertLanes(x, t, wide), w.convertLanes(y, t, wide))
	result = w.emit("%s %s %s, %s", w.word("lshr ashr"), wide, result, splat(wide, pick(w.Rand, 1, t.bits-1, t.bits, t.bits)))
	return w.convertLanes(result, wide, t)
}
