package mips_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"dagbolt"
)

// With more values alive than there are registers, the operands of the updates come from the stack.
func TestNothingTouchesMemoryBetweenLLAndSC(t *testing.T) {
	const values = 40
	source := "declare void @g()\ndefine void @f(ptr %p) {\n"
	for i := range values {
		source += fmt.Sprintf("%%x%d = load volatile i32, ptr %%p\n%%h%[1]d = trunc i32 %%x%[1]d to i16\n", i)
	}
	for i := range values {
		source += fmt.Sprintf([]string{
			"%%r%d = atomicrmw add ptr %%p, i32 %%x%[1]d monotonic\n",
			"%%r%d = atomicrmw umax ptr %%p, i32 %%x%[1]d monotonic\n",
			"%%s%d = atomicrmw sub ptr %%p, i16 %%h%[1]d monotonic\n%%r%[1]d = zext i16 %%s%[1]d to i32\n",
			"%%s%d = cmpxchg ptr %%p, i32 %%x0, i32 %%x%[1]d monotonic monotonic\n%%r%[1]d = extractvalue {i32, i1} %%s%[1]d, 0\n",
		}[i%4], i)
	}
	source += "call void @g()\n"
	for i := range values {
		source += fmt.Sprintf("store volatile i32 %%r%d, ptr %%p\nstore volatile i32 %%x%[1]d, ptr %%p\n", i)
	}
	source += "ret void\n}"

	between := regexp.MustCompile(`(?s)\tll\t.*?\n(.*?)\tsc\t`)
	for _, flags := range []string{"-O2", "-O0", "-global-isel -global-isel-abort=1", "-mcpu=mips32r6", "-disable-rule=delay-slot-from-before"} {
		result := dagbolt.Compile(source, "-mtriple=mipsel -verify-machineinstrs "+flags)
		loops := between.FindAllStringSubmatch(result.Assembly, -1)
		if len(loops) < values {
			t.Errorf("%s: %d loops; %v", flags, len(loops), result.Diagnostics)
		}
		for _, loop := range loops {
			if strings.Contains(loop[1], "($") {
				t.Errorf("%s:\n%s", flags, loop[0])
				break
			}
		}
	}
}
