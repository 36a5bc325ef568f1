package generate

import (
	"fmt"
	"strings"
)

// An operation works lane by lane on %a, %b and %c, and defines %r. In its text T is the operands' type, R the result's and M
// their mask's; t and r are the first two as the names of intrinsics spell them.
type operation struct {
	text            string
	operand, result irType
	// second returns the values that %b may have. By default it has any.
	second func(w *writer, t irType) string
}

var operationElements = []irType{i1, integer(2), integer(7), i8, i16, integer(24), i32, integer(33), i64, integer(128), f32, f64}

func belowWidth(w *writer, t irType) string { return fmt.Sprint(w.IntN(t.bits)) }

func safeDivisor(w *writer, t irType) string {
	for {
		if divisor := w.constant(t); divisor != "0" && (divisor != "-1" || t == i1) {
			return divisor
		}
	}
}

func notNaN(w *writer, t irType) string { return w.constant(t) }

// operationsOn lists what can be done with one element type.
func operationsOn(t irType) (all []operation) {
	add := func(names, text string, result irType, second func(*writer, irType) string) {
		for name := range strings.FieldsSeq(names) {
			all = append(all, operation{strings.ReplaceAll(text, "NAME", name), t, result, second})
		}
	}
	const plain, unary, binary = "%r = NAME T %a, %b", "%r = call T @llvm.NAME.t(T %a)", "%r = call T @llvm.NAME.t(T %a, T %b)"
	for _, to := range operationElements {
		add(castsBetween(t, to), "%r = NAME T %a to R", to, nil)
		if t.float && !to.float && to.bits <= 64 {
			add("fptosi fptoui", "%r = call R @llvm.NAME.sat.r.t(T %a)", to, nil)
		}
	}
	if t.float {
		add("fadd fsub fmul fdiv", plain, t, nil)
		add("fneg", "%r = NAME T %a", t, nil)
		add("fabs sqrt", unary, t, nil)
		add("copysign minimum maximum", binary, t, notNaN)
		add("3 96 264 504 516 960", "%r = call M @llvm.is.fpclass.t(T %a, i32 NAME)", i1, nil)
		add("oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge", "%r = fcmp NAME T %a, %b", i1, nil)
		add("olt ugt", "%m = fcmp NAME T %a, %b\n%r = select M %m, T %c, T %a", t, nil)
		return all
	}
	add("add sub mul and or xor", plain, t, nil)
	add("shl lshr ashr", plain, t, belowWidth)
	add("sshl.sat ushl.sat", binary, t, belowWidth)
	add("udiv urem", plain, t, safeDivisor)
	add("eq ne ult ule ugt uge slt sle sgt sge", "%r = icmp NAME T %a, %b", i1, nil)
	add("eq slt", "%m = icmp NAME T %a, %b\n%r = select M %m, T %c, T %a", t, nil)
	add("smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat", binary, t, nil)
	add("ctpop bitreverse", unary, t, nil)
	add("ctlz cttz abs", "%r = call T @llvm.NAME.t(T %a, i1 false)", t, nil)
	add("fshl fshr", "%r = call T @llvm.NAME.t(T %a, T %c, T %b)", t, nil)
	add("fshl fshr", "%r = call T @llvm.NAME.t(T %a, T %a, T %b)", t, nil)
	add("scmp ucmp", "%r = call R @llvm.NAME.r.t(T %a, T %b)", i8, nil)
	for field, result := range []irType{t, i1} {
		text := "%p = call {T, M} @llvm.NAME.with.overflow.t(T %a, T %b)\n%r = extractvalue {T, M} %p, " + fmt.Sprint(field)
		add("sadd uadd ssub usub smul umul", text, result, nil)
	}
	if t != i1 {
		add("sdiv srem", plain, t, safeDivisor)
		fixedPoint := fmt.Sprintf("%%r = call T @llvm.NAME.t(T %%a, T %%b, i32 %d)", t.bits-1)
		if add("smul.fix umul.fix smul.fix.sat", fixedPoint, t, nil); t.bits <= 64 {
			add("umul.fix.sat", fixedPoint, t, nil) // Beyond that lli is wrong.
		}
	}
	if t.bits%16 == 0 {
		add("bswap", unary, t, nil)
	}
	return all
}

func castsBetween(from, to irType) string {
	switch {
	case from == to, from.float && !to.float, to.float && from.bits > 64:
		return ""
	case from.float && from.bits > to.bits:
		return "fptrunc"
	case from.float:
		return "fpext"
	case to.float:
		return "sitofp uitofp"
	case from.bits > to.bits:
		return "trunc"
	}
	return "sext zext"
}
