package hexagon_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dagbolt"
	"dagbolt/targets/hexagon"
	"dagbolt/tests/toolchain"
)

// newerOperations has the operations for which some version added an instruction.
const newerOperations = `
define double @doubles(double %a, double %b) {
  %sum = fadd double %a, %b
  %product = fmul double %sum, %b
  %least = call double @llvm.minnum.f64(double %product, double %a)
  ret double %least
}

define i32 @words(i32 %a, i32 %b, i32 %c) {
  %rotated = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 5)
  %mixed = xor i32 %rotated, %c
  %product = mul i32 %a, %b
  %rest = sub i32 %mixed, %product
  ret i32 %rest
}

define <8 x i8> @bytes(<8 x i8> %a, <8 x i8> %b, <8 x i8> %c) {
  %evens = shufflevector <8 x i8> %a, <8 x i8> %b, <8 x i32> <i32 0, i32 2, i32 4, i32 6, i32 8, i32 10, i32 12, i32 14>
  %splat = shufflevector <8 x i8> %c, <8 x i8> poison, <8 x i32> zeroinitializer
  %sum = add <8 x i8> %evens, %splat
  ret <8 x i8> %sum
}
`

func TestCodeAssemblesForItsProcessor(t *testing.T) {
	tools, target := toolchain.ForTest(t), toolchain.Named("hexagon")
	sources := []string{newerOperations}
	for _, name := range []string{"selection.c", "packets.c", "loops.c"} {
		ir, err := tools.IR(target, filepath.Join("..", "..", "tests", "exec", "testdata", "hexagon", name), "-O2")
		check(t, err)
		sources = append(sources, ir)
	}
	for _, cpu := range hexagon.Target.CPUs {
		for _, source := range sources {
			result := dagbolt.Compile(source, "-mtriple=hexagon -mcpu="+cpu)
			if len(result.Diagnostics) > 0 {
				t.Fatal(cpu, result.Diagnostics)
			}
			if _, err := tools.Run(result.Assembly, "llvm-mc-22", "-triple=hexagon", "-mcpu="+cpu, "-filetype=obj", "-o", os.DevNull); err != nil {
				t.Errorf("%s: %v", cpu, err)
			}
		}
	}
}

func TestNewerProcessorsUseTheirInstructions(t *testing.T) {
	for _, test := range []struct{ without, with, instruction string }{
		{"hexagonv55", "hexagonv60", "rol("}, {"hexagonv60", "hexagonv62", "vtrunehb("},
		{"hexagonv65", "hexagonv66", "dfadd("}, {"hexagonv66", "hexagonv67", "dfmpyhh("},
	} {
		for cpu, want := range map[string]bool{test.without: false, test.with: true} {
			if got := strings.Contains(dagbolt.Compile(newerOperations, "-mtriple=hexagon -mcpu="+cpu).Assembly, test.instruction); got != want {
				t.Errorf("%s has %s: got %v, want %v", cpu, test.instruction, got, want)
			}
		}
	}
}
