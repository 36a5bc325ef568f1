package robustness_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A mutation that swaps like for like gets past the parser far more often than one that changes bytes.
var wordClasses = [][]string{
	strings.Split("i1,i7,i8,i16,i32,i33,i64,i128,i200,half,bfloat,float,double,fp128,ptr,<2 x i32>,<4 x i8>,<3 x i16>,<8 x i1>,"+
		"<1 x i64>,<4 x i32>,<2 x double>,<32 x i32>,<2 x ptr>,{},[2 x i8],[0 x i32],void", ","),
	strings.Fields("add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd"),
	strings.Fields("fadd fsub fmul fdiv frem"),
	strings.Fields("trunc zext sext bitcast ptrtoint inttoptr fptosi fptoui sitofp uitofp fpext fptrunc"),
	strings.Fields("eq ne ult ule ugt uge slt sle sgt sge olt"),
	strings.Fields("0 1 2 3 4 7 8 31 32 64 255 -1 -32768 65536 2147483647 -2147483648 undef poison zeroinitializer null true"),
	strings.Fields("unordered monotonic acquire release acq_rel seq_cst"),
	strings.Fields("private internal weak linkonce_odr dso_local hidden available_externally thread_local"),
	strings.Fields("global constant"),
	strings.Fields("signext zeroext inreg noundef"),
	strings.Fields("nounwind noreturn optsize minsize cold uwtable returns_twice sspreq naked"),
}

var (
	localName  = regexp.MustCompile(`%[\w.]+`)
	globalName = regexp.MustCompile(`@[\w.]+`)
)

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// alternatives returns the words that could stand where this one does.
func alternatives(source, word string) []string {
	switch word[0] {
	case '%':
		return localName.FindAllString(source, -1)
	case '@':
		return globalName.FindAllString(source, -1)
	}
	if word[0] >= '0' && word[0] <= '9' {
		word = "0"
	}
	for _, class := range wordClasses {
		if slices.Contains(class, word) {
			return class
		}
	}
	return nil
}

// mutate makes one small edit: to a word, to all uses of a word, or to the order and number of lines.
func mutate(random *rand.Rand, source string) string {
	tokens := token.FindAllStringIndex(source, -1)
	for range len(tokens) {
		at := pick(random, tokens)
		word := source[at[0]:at[1]]
		choices := alternatives(source, word)
		if len(choices) == 0 {
			continue
		}
		switch other := pick(random, choices); random.IntN(6) {
		case 0:
			return mutateLines(random, source)
		case 1, 2:
			return token.ReplaceAllStringFunc(source, func(found string) string {
				if found == word {
					return other
				}
				return found
			})
		default:
			return source[:at[0]] + other + source[at[1]:]
		}
	}
	return source
}

func mutateLines(random *rand.Rand, source string) string {
	lines := strings.Split(source, "\n")
	from, to := random.IntN(len(lines)), random.IntN(len(lines))
	switch random.IntN(4) {
	case 0:
		lines = slices.Delete(lines, from, from+1)
	case 1:
		lines = slices.Insert(lines, from, lines[from])
	case 2:
		lines = slices.Insert(lines, from, pick(random, []string{"", "; a comment with } and @table"}))
	default:
		lines[from], lines[to] = lines[to], lines[from]
	}
	return strings.Join(lines, "\n")
}
