package generate

import (
	"fmt"
	"strings"
)

// There is one array of each element type, which is only accessed as that type. Pools hold bytes that any access may overlap.

const arrayLength = 64

var elementTypes = []irType{i8, i16, i32, i64, f32, f64}

// poolSize leaves room for the widest vector behind any offset below arrayLength*2.
func (w *writer) poolSize() int {
	if w.WideVectors {
		return 2*arrayLength + 512
	}
	return 2*arrayLength + 64
}

func (w *writer) globals() {
	array := func(name string, t irType, length int, rest string) {
		elements := strings.Trim(w.laneByLane(t.times(length), func(int) string { return w.constant(t) }), "<>")
		w.linef("@%s = global [%d x %s] [%s]%s", name, length, t, elements, rest)
	}
	for _, t := range elementTypes {
		array(t.String(), t, arrayLength, "")
	}
	array("pool", i8, w.poolSize(), ", align 128")
}

func (w *writer) elementType() irType {
	if w.uses.floats {
		return pick(w.Rand, elementTypes...)
	}
	return pick(w.Rand, elementTypes[:4]...)
}

// index is below arrayLength, and often moves with a loop.
func (w *writer) index() string {
	switch choice := w.IntN(6); {
	case choice == 0:
		i := w.IntN(len(w.types))
		return w.emit("and i32 %s, %d", w.convert(w.values[i], w.types[i], i32), arrayLength-1)
	case len(w.counters) == 0:
		return fmt.Sprint(w.IntN(arrayLength))
	case choice == 1:
		return w.emit("sub nsw i32 %d, %s", arrayLength-1-w.IntN(4), pick(w.Rand, w.counters...))
	case choice == 2:
		return w.emit("shl nuw nsw i32 %s, 1", pick(w.Rand, w.counters...))
	}
	return w.emit("add nuw nsw i32 %s, %d", pick(w.Rand, w.counters...), w.IntN(4))
}

// elementAddress points into an array. The function's parameter may alias the array of words.
func (w *writer) elementAddress(element irType) string {
	base := "@" + element.String()
	if element == i32 {
		base = pick(w.Rand, base, "%words")
	}
	return w.emit("getelementptr inbounds %s, ptr %s, i32 %s", element, base, w.index())
}

// place is an address in a pool. Pools are aligned to eight bytes or more.
type place struct {
	base              string
	offset, alignment int
}

// poolPlace favours a few offsets, so that accesses overlap.
func (w *writer) poolPlace() place {
	p := place{pick(w.Rand, w.pools...), pick(w.Rand, 0, 4, 8, 16, w.IntN(16)), 8}
	switch {
	case w.oneIn(3):
		p.alignment = pick(w.Rand, 1, 2, 4, 8)
		p.base = w.emit("getelementptr i8, ptr %s, i32 %s", p.base, w.emit("and i32 %s, %d", w.index(), -p.alignment))
	case p.base == "@pool":
		p.alignment = 128
	}
	return p
}

// at returns the address of a later byte, and the alignment that it is known to have.
func (w *writer) at(p place, distance int) (string, int) {
	bits := (p.offset + distance) | p.alignment
	return w.emit("getelementptr inbounds i8, ptr %s, i32 %d", p.base, p.offset+distance), bits & -bits
}

func (w *writer) volatile() string {
	if w.oneIn(16) {
		return "volatile "
	}
	return ""
}

func (w *writer) loadAt(t irType, p place, distance int) string {
	address, alignment := w.at(p, distance)
	return w.reorder(w.emit("load %s%s, ptr %s, align %d", w.volatile(), t, address, alignment), t)
}

func (w *writer) storeAt(t irType, value string, p place, distance int) {
	address, alignment := w.at(p, distance)
	w.linef("  store %s%s %s, ptr %s, align %d", w.volatile(), t, w.reorder(value, t), address, alignment)
}

func (w *writer) load(t irType) string {
	if !w.uses.bytes && t.lanes == 0 || t.bits%8 != 0 || w.oneIn(3) {
		element := w.elementType()
		return w.convert(w.emit("load %s%s, ptr %s", w.volatile(), element, w.elementAddress(element)), element, t)
	}
	p := w.poolPlace()
	if t.float || t.lanes > 0 || t.bits%16 != 0 || !w.oneIn(3) {
		return w.loadAt(t, p, 0)
	}
	whole := "0"
	w.inPieces(t, func(piece irType, distance, shift int) {
		part := w.emit("zext %s %s to %s", piece, w.loadAt(piece, p, distance), t)
		whole = w.emit("or %s %s, %s", t, w.emit("shl %s %s, %d", t, part, shift), whole)
	})
	return whole
}

// inPieces visits the parts of an integer, which lie side by side in either byte order.
func (w *writer) inPieces(t irType, visit func(piece irType, distance, shift int)) {
	piece, reversed := integer(pick(w.Rand, 8, t.bits/2)), w.oneIn(2)
	for _, i := range w.Perm(t.bits / piece.bits) {
		shift := i * piece.bits
		if reversed {
			shift = t.bits - piece.bits - shift
		}
		visit(piece, i*piece.bits/8, shift)
	}
}

func (w *writer) store() {
	t := pick(w.Rand, w.variableTypes...)
	if !w.uses.bytes && t.lanes == 0 || t.float || t.bits%8 != 0 || w.oneIn(4) {
		element := w.elementType()
		w.linef("  store %s%s %s, ptr %s", w.volatile(), element, w.operand(element, 2), w.elementAddress(element))
		return
	}
	switch choice, p := w.IntN(8), w.poolPlace(); {
	case choice == 0:
		w.blockOperation(p)
	case choice == 1 && t.lanes == 0:
		source, copies := w.poolPlace(), w.oneIn(2)
		for _, i := range w.Perm(2 + w.IntN(3)) {
			value := w.constant(t)
			if copies {
				value = w.loadAt(t, source, i*t.bits/8)
			}
			w.storeAt(t, value, p, i*t.bits/8)
		}
	case choice == 2 && t.lanes == 0 && t.bits%16 == 0:
		whole := w.expression(t, 1)
		w.inPieces(t, func(piece irType, distance, shift int) {
			w.storeAt(piece, w.convertLanes(w.emit("lshr %s %s, %d", t, whole, shift), t, piece), p, distance)
		})
	case choice == 3:
		w.storeAt(t, w.emit("%s %s %s, %s", w.word("add sub and or xor"), t, w.loadAt(t, p, 0), w.operand(t, 0)), p, 0)
	default:
		w.storeAt(t, w.operand(t, 2), p, 0)
	}
}

func (w *writer) blockOperation(to place) {
	length := pick(w.Rand, fmt.Sprint(w.IntN(17)), fmt.Sprint(w.IntN(65)), w.index())
	target, alignment := w.at(to, 0)
	if w.oneIn(2) {
		w.linef("  call void @llvm.memset.p0.i32(ptr align %d %s, i8 %s, i32 %s, i1 false)", alignment, target, w.operand(i8, 0), length)
		return
	}
	source, sourceAlignment := w.at(w.poolPlace(), 0)
	w.linef("  call void @llvm.memmove.p0.p0.i32(ptr align %d %s, ptr align %d %s, i32 %s, i1 false)",
		alignment, target, sourceAlignment, source, length)
}

// atomic returns what it found in memory.
func (w *writer) atomic(t irType) string {
	element := pick(w.Rand, i8, i16, i32)
	address, value, ordering := w.elementAddress(element), w.operand(element, 1), w.word("monotonic acquire seq_cst")
	if w.oneIn(3) {
		expected := pick(w.Rand, w.operand(element, 0), w.emit("load %s, ptr %s", element, address))
		pair := w.emit("cmpxchg ptr %s, %s %s, %[2]s %[4]s %s monotonic", address, element, expected, value, ordering)
		field := w.IntN(2)
		return w.convert(w.emit("extractvalue {%s, i1} %s, %d", element, pair, field), []irType{element, i1}[field], t)
	}
	operation := w.word("xchg add sub and or xor nand min max umin umax uinc_wrap udec_wrap usub_sat")
	return w.convert(w.emit("atomicrmw %s ptr %s, %s %s %s", operation, address, element, value, ordering), element, t)
}

// withLocalPool writes statements that have one more pool, on the stack. Its slot may be shared, far off, or made on the spot.
func (w *writer) withLocalPool(depth int) {
	pool, alignment, leave := w.name(), pick(w.Rand, 8, 8, 8, 16, 128), ""
	if w.oneIn(3) {
		leave = fmt.Sprintf("stackrestore.p0(ptr %s)", w.emit("call ptr @llvm.stacksave.p0()"))
		w.linef("  %s = alloca i8, i32 %s, align %d", pool, w.emit("add i32 %s, %d", w.index(), w.poolSize()), alignment)
	} else {
		size := w.poolSize() + pick(w.Rand, 0, 0, 0, 5000, 70000)
		w.lines[w.entryLine] += fmt.Sprintf("  %s = alloca [%d x i8], align %d\n", pool, size, alignment)
		w.linef("  call void @llvm.lifetime.start.p0(ptr %s)", pool)
		leave = fmt.Sprintf("lifetime.end.p0(ptr %s)", pool)
	}
	w.linef("  call void @llvm.memcpy.p0.p0.i32(ptr align 8 %s, ptr align 8 @pool, i32 %d, i1 false)", pool, w.poolSize())
	w.pools = append(w.pools, pool, pool)
	w.statements(depth)
	w.pools = w.pools[:len(w.pools)-2]
	w.linef("  call void @llvm.memcpy.p0.p0.i32(ptr align 8 @pool, ptr align 8 %s, i32 %d, i1 false)", pool, 8+w.IntN(33))
	w.linef("  call void @llvm.%s", leave)
}
