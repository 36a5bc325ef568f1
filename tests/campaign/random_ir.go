package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A random program keeps many variables alive through nested loops, branches and calls, and prints a checksum of them and
// of its arrays. It has no undefined behaviour and depends on neither byte order nor pointer size, so lli can run it.

const arrayLength = 64

var (
	variableTypes = strings.Fields("i32 i32 i32 i32 i32 i32 i64 i64 i16 i8 i1 i24 i48 i96 float double")
	elementTypes  = strings.Fields("i8 i16 i32 i64 float double")
)

type irWriter struct {
	*rand.Rand
	text strings.Builder
	// types and values describe the variables; values are their present SSA names.
	types, values []string
	// counters are the induction variables of the enclosing loops, each below arrayLength/2.
	counters         []string
	block            string
	names, functions int
}

func randomIR(seed uint64) string {
	w := &irWriter{Rand: rand.New(rand.NewPCG(seed, 1))}
	w.linef(`@format = constant [6 x i8] c"%%llx\0A\00"`)
	w.linef("declare i32 @printf(ptr, ...)")
	for _, t := range elementTypes {
		elements := make([]string, arrayLength)
		for i := range elements {
			elements[i] = t + " " + w.constant(t)
		}
		w.linef("@%s = global [%d x %s] [%s]", t, arrayLength, t, strings.Join(elements, ", "))
	}
	for range 2 + w.IntN(3) {
		w.function()
	}
	w.main()
	return w.text.String()
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (w *irWriter) linef(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

func (w *irWriter) name() string {
	w.names++
	return fmt.Sprintf("%%v%d", w.names)
}

func (w *irWriter) emit(format string, args ...any) string {
	name := w.name()
	w.linef("  "+strings.ReplaceAll(name, "%", "%%")+" = "+format, args...)
	return name
}

func (w *irWriter) start(block string) {
	w.linef("%s:", block[1:])
	w.block = block
}

func width(t string) (bits int) {
	_, _ = fmt.Sscanf(t, "i%d", &bits) // A float has none.
	return bits
}

func (w *irWriter) constant(t string) string {
	bits := min(width(t), 64)
	if bits == 0 {
		return fmt.Sprintf("%.3f", float64(w.IntN(4001)-2000)/8)
	}
	value := pick(w.Rand, 0, 1, -1, 255, int64(w.IntN(40)), int64(w.IntN(70000)-35000), 1<<w.IntN(bits), 1<<w.IntN(bits)-1, int64(w.Uint64()))
	return fmt.Sprint(value << (64 - bits) >> (64 - bits))
}

func (w *irWriter) convert(value, from, to string) string {
	suffix := map[string]string{"float": "f32", "double": "f64"}
	switch a, b := width(from), width(to); {
	case from == to:
		return value
	case a > 64 && b == 0, a == 0 && b > 64:
		return w.convert(w.convert(value, from, "i64"), "i64", to)
	case a == 0 && b == 0:
		return w.emit("%s %s %s to %s", map[string]string{"float": "fptrunc", "double": "fpext"}[to], from, value, to)
	case a == 0:
		return w.emit("call %s @llvm.fpto%si.sat.%s.%s(%s %s)", to, pick(w.Rand, "s", "u"), to, suffix[from], from, value)
	case b == 0:
		return w.emit("%s %s %s to %s", pick(w.Rand, "sitofp", "uitofp"), from, value, to)
	case a > b:
		return w.emit("trunc %s %s to %s", from, value, to)
	}
	return w.emit("%s %s %s to %s", pick(w.Rand, "sext", "zext"), from, value, to)
}

func (w *irWriter) expression(t string, depth int) string {
	switch choice := w.IntN(12); {
	case depth == 0 || choice == 0:
		return w.leaf(t)
	case choice == 1:
		other := pick(w.Rand, variableTypes...)
		return w.convert(w.expression(other, depth-1), other, t)
	case choice == 2:
		return w.emit("select i1 %s, %s %s, %[2]s %[4]s", w.condition(depth-1), t, w.expression(t, depth-1), w.operand(t, depth-1))
	case width(t) == 0:
		return w.emit("%s %s %s, %s", pick(w.Rand, "fadd", "fsub", "fmul"), t, w.expression(t, depth-1), w.operand(t, depth-1))
	case choice < 7 && width(t) > 1:
		return w.rareOperation(t, w.expression(t, depth-1), choice)
	}
	return w.emit("%s %s %s, %s", pick(w.Rand, "add", "add", "sub", "mul", "and", "or", "xor"), t, w.expression(t, depth-1), w.operand(t, depth-1))
}

func (w *irWriter) rareOperation(t, x string, choice int) string {
	switch {
	case choice == 3:
		return w.emit("%s %s %s, %d", pick(w.Rand, "shl", "lshr", "ashr"), t, x, w.IntN(width(t)))
	case choice == 4:
		return w.emit("%s %s %s, %s", pick(w.Rand, "shl", "lshr", "ashr"), t, x, w.emit("and %s %s, %d", t, w.leaf(t), width(t)-1))
	case choice == 5 && width(t) <= 64:
		divisor := pick(w.Rand, "3", "8", "10", "-7", w.emit("or %s %s, 1", t, w.emit("and %s %s, -3", t, w.leaf(t))))
		return w.emit("%s %s %s, %s", pick(w.Rand, "udiv", "sdiv", "urem", "srem"), t, x, divisor)
	}
	name := pick(w.Rand, "smin", "smax", "umin", "umax", "sadd.sat", "usub.sat")
	return w.emit("call %s @llvm.%s.%[1]s(%[1]s %[3]s, %[1]s %[4]s)", t, name, x, w.operand(t, 0))
}

func (w *irWriter) operand(t string, depth int) string {
	if w.IntN(3) == 0 {
		return w.constant(t)
	}
	return w.expression(t, depth)
}

func (w *irWriter) leaf(t string) string {
	switch choice := w.IntN(8); {
	case choice < 2:
		element := pick(w.Rand, elementTypes...)
		return w.convert(w.emit("load %s, ptr %s", element, w.address(element)), element, t)
	case choice == 2 && len(w.counters) > 0:
		return w.convert(pick(w.Rand, w.counters...), "i32", t)
	}
	i := w.IntN(len(w.types))
	if same := slices.Index(w.types[i:], t); same >= 0 {
		i += same
	}
	return w.convert(w.values[i], w.types[i], t)
}

// address points into an array, often at a place that moves with a loop. The parameter may alias the array of words.
func (w *irWriter) address(element string) string {
	index := fmt.Sprint(w.IntN(arrayLength))
	switch choice := w.IntN(6); {
	case choice == 0:
		i := w.IntN(len(w.types))
		index = w.emit("and i32 %s, %d", w.convert(w.values[i], w.types[i], "i32"), arrayLength-1)
	case choice == 1 && len(w.counters) > 0:
		index = w.emit("sub nsw i32 %d, %s", arrayLength-1-w.IntN(4), pick(w.Rand, w.counters...))
	case choice == 2 && len(w.counters) > 0:
		index = w.emit("shl nuw nsw i32 %s, 1", pick(w.Rand, w.counters...))
	case len(w.counters) > 0:
		index = w.emit("add nuw nsw i32 %s, %d", pick(w.Rand, w.counters...), w.IntN(4))
	}
	base := "@" + element
	if element == "i32" {
		base = pick(w.Rand, base, "%words")
	}
	return w.emit("getelementptr inbounds %s, ptr %s, i32 %s", element, base, index)
}

func (w *irWriter) condition(depth int) string {
	t := pick(w.Rand, variableTypes...)
	compare := "icmp " + pick(w.Rand, strings.Fields("eq ne ult ule ugt uge slt sle sgt sge")...)
	if width(t) == 0 {
		compare = "fcmp " + pick(w.Rand, strings.Fields("oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge")...)
	}
	holds := w.emit("%s %s %s, %s", compare, t, w.expression(t, depth), w.operand(t, 0))
	if w.IntN(5) == 0 {
		return w.emit("%s i1 %s, %s", pick(w.Rand, "and", "or"), holds, w.condition(0))
	}
	return holds
}

func (w *irWriter) function() {
	w.linef("define i64 @f%d(i32 %%a, i64 %%b, ptr %%words) noinline {", w.functions)
	w.start(w.name())
	w.types, w.values = []string{"i32", "i64"}, []string{"%a", "%b"}
	for range pick(w.Rand, 1, 3, 6, 12, 40) {
		t := pick(w.Rand, variableTypes...)
		w.types, w.values = append(w.types, t), append(w.values, w.expression(t, 1))
	}
	w.statements(3)
	sum := "0"
	for i, t := range w.types {
		sum = w.mix(sum, w.values[i], t)
	}
	w.linef("  ret i64 %s\n}", sum)
	w.functions++
}

func (w *irWriter) mix(sum, value, t string) string {
	if width(t) > 64 {
		value = w.emit("xor %s %s, %s", t, value, w.emit("lshr %s %s, 64", t, value))
	}
	return w.emit("add i64 %s, %s", w.emit("mul i64 %s, 1000003", sum), w.convert(value, t, "i64"))
}

func (w *irWriter) main() {
	w.linef("define i32 @main() {")
	w.start(w.name())
	for f := range 2 * w.functions {
		sum := w.emit("call i64 @f%d(i32 %s, i64 %s, ptr @i32)", f/2, w.constant("i32"), w.constant("i64"))
		w.linef("  call i32 (ptr, ...) @printf(ptr @format, i64 %s)", sum)
	}
	w.types, w.values = []string{"i64"}, []string{"0"}
	w.countedLoop("0", fmt.Sprint(arrayLength), 1, func(index string) {
		for _, t := range elementTypes {
			w.values[0] = w.mix(w.values[0], w.emit("load %s, ptr %s", t, w.emit("getelementptr %s, ptr @%[1]s, i32 %s", t, index)), t)
		}
	})
	w.linef("  call i32 (ptr, ...) @printf(ptr @format, i64 %s)\n  ret i32 0\n}", w.values[0])
}
