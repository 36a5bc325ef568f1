package exec_test

import (
	"fmt"
	"strings"
)

// pattern is the left side of a rule, as docs/rules.md describes it.
type pattern struct {
	// name is given with "@". words and types list alternatives.
	name         string
	words, types []string
	isNode       bool
	args         []*pattern
}

func parsePattern(text string) *pattern {
	tokens := strings.Fields(strings.NewReplacer("(", "( ", ")", " ) ").Replace(text))
	return parseTokens(&tokens)
}

func parseTokens(tokens *[]string) *pattern {
	next := func() (token string) {
		token, *tokens = (*tokens)[0], (*tokens)[1:]
		return token
	}
	p, word := &pattern{}, next()
	if name, rest, isNamed := strings.Cut(word, "@"); isNamed {
		p.name, word = name, rest
	}
	if p.isNode = word == "("; p.isNode {
		word = next()
	}
	word, types, _ := strings.Cut(word, ":")
	p.words, p.types = strings.Split(word, "|"), strings.FieldsFunc(types, func(r rune) bool { return r == '|' })
	for p.isNode && (*tokens)[0] != ")" {
		if arg := parseTokens(tokens); arg.words[0] != "..." {
			p.args = append(p.args, arg)
		}
	}
	if p.isNode {
		next()
	}
	return p
}

// spelledOut gives shapes that the Go functions in patterns accept, and shapes for the variables that guards ask about.
var spelledOut = map[string][]string{
	"signedWord":    {"(sign_extend _:i32)", "(sign_extend _:i16)", "(sra _ 32)", "(const _)"},
	"unsignedWord":  {"(zero_extend _:i32)", "(and _ 0xffffffff)", "(srl _ 32)", "(const _)"},
	"maskedAmount":  {"(and (unbounded) 31)"},
	"laneAmount":    {"_", "(and (unbounded) 7)", "(and (unbounded) 15)", "(and (unbounded) 31)"},
	"zeroTest":      {"(setcc _:i32 0 seteq)", "(xor (setcc _:i32 _ setlt) 1)"},
	"nonzeroTest":   {"(setcc _:i32 0 setne)", "(setcc _:i32 _ setult)"},
	"splatConstant": {"(const _)"},
	"splatByte":     {"(const _)"},
	"ConstantFP":    {"(const _)"},
	"anyload":       {"(load _)", "(sextload.i8 _)", "(zextload.i16 _)"},
	"anystore":      {"(store _ _)", "(truncstore.i8 _ _)", "(truncstore.i16 _ _)"},
	"mulhs":         {"(truncate (srl (mul (sign_extend (half)) (sign_extend (half))) (halfWidth)))"},
	"mulhu":         {"(truncate (srl (mul (zero_extend (half)) (zero_extend (half))) (halfWidth)))"},
	"variable":      {"(srl _ 1)", "(and _ 1)", "(and _ (const _))", "(sra _ (const _))", "(const _)", "(load _)", "(shl _ (const _))"},
}

// harness runs each function of @cases in 48 rounds, and prints a digest of what each left in @out and @cells.
const harness = `
@format = private constant [7 x i8] c"%%d %%x\0A\00"
@cases = global [%d x ptr] [%s]
declare i32 @printf(ptr, ...)

define i32 @digest(i32 %%start, ptr %%memory) noinline {
entry:
  br label %%loop
loop:
  %%i = phi i32 [0, %%entry], [%%next, %%loop]
  %%sum = phi i32 [%%start, %%entry], [%%mixed, %%loop]
  %%at = getelementptr i32, ptr %%memory, i32 %%i
  %%word = load volatile i32, ptr %%at
  %%joined = xor i32 %%sum, %%word
  %%product = mul i32 %%joined, 16777619
  %%high = lshr i32 %%product, 15
  %%mixed = xor i32 %%product, %%high
  %%next = add i32 %%i, 1
  %%more = icmp ult i32 %%next, 64
  br i1 %%more, label %%loop, label %%done
done:
  ret i32 %%mixed
}

define i32 @main() {
entry:
  br label %%case
case:
  %%index = phi i32 [0, %%entry], [%%following, %%report]
  %%slot = getelementptr ptr, ptr @cases, i32 %%index
  %%function = load volatile ptr, ptr %%slot
  call void @llvm.memset.p0.i32(ptr @out, i8 0, i32 256, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr @cells, ptr @any.i32, i32 256, i1 false)
  br label %%round
round:
  %%number = phi i32 [0, %%case], [%%next, %%round]
  %%sum = phi i32 [0, %%case], [%%mixed, %%round]
  call void %%function(i32 %%number, ptr @cells)
  %%mixed = call i32 @digest(i32 %%sum, ptr @out)
  %%next = add i32 %%number, 1
  %%again = icmp ult i32 %%next, 48
  br i1 %%again, label %%round, label %%report
report:
  %%all = call i32 @digest(i32 %%mixed, ptr @cells)
  call i32 (ptr, ...) @printf(ptr @format, i32 %%index, i32 %%all)
  %%following = add i32 %%index, 1
  %%more = icmp ult i32 %%following, %[1]d
  br i1 %%more, label %%case, label %%done
done:
  ret i32 0
}
`

// sharedMemory is what every instance may refer to, beside its tables of operands.
const sharedMemory = `
@out = global [256 x i8] zeroinitializer, align 256
@cells = global [256 x i8] zeroinitializer, align 256
@sink = global ptr null
`

func harnessFor(count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("ptr @case%d", i)
	}
	return fmt.Sprintf(harness, count, strings.Join(names, ", "))
}
