package exec_test

import (
	"fmt"
	"strings"
)

// harness runs each function of @cases in 48 rounds, and prints a digest of what each left in @out and @cells.
const harness = `
@format = private constant [4 x i8] c"%%x\0A\00"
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
  call i32 (ptr, ...) @printf(ptr @format, i32 %%all)
  %%following = add i32 %%index, 1
  %%more = icmp ult i32 %%following, %[1]d
  br i1 %%more, label %%case, label %%done
done:
  ret i32 0
}
`

// fusedMultiplyAdd defines the routines that GlobalISel calls where the DAG selector has an instruction.
const fusedMultiplyAdd = `
define weak float @fmaf(float %x, float %y, float %z) {
  %result = call float @llvm.fma(float %x, float %y, float %z)
  ret float %result
}

define weak double @fma(double %x, double %y, double %z) {
  %result = call double @llvm.fma(double %x, double %y, double %z)
  ret double %result
}
`

// areas are the memory that every instance may refer to, beside its tables of operands.
var areas = []string{"@out", "@cells", "@hidden"}

// declarationsFor declares the areas, and the tables that some functions use.
func declarationsFor(functions string) string {
	var text strings.Builder
	for _, name := range areas {
		fmt.Fprintf(&text, "%s = external global [256 x i8], align 256\n", name)
	}
	for _, table := range tables {
		if strings.Contains(functions, table.name+",") {
			fmt.Fprintf(&text, "%s = external global %s, align 8\n", table.name, table.irType)
		}
	}
	return text.String()
}

func caseDeclarations(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "declare void @case%d(i32, ptr)\n", i)
	}
	return text.String()
}

// harnessFor returns the harness for so many cases, with the areas and tables.
func harnessFor(count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("ptr @case%d", i)
	}
	var text strings.Builder
	fmt.Fprintf(&text, harness, count, strings.Join(names, ", "))
	for _, name := range areas {
		fmt.Fprintf(&text, "%s = global [256 x i8] zeroinitializer, align 256\n", name)
	}
	for _, table := range tables {
		fmt.Fprintf(&text, "%s = global %s [%s], align 8\n", table.name, table.irType, table.entries)
	}
	return text.String()
}
