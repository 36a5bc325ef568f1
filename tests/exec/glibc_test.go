package exec_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dagbolt"
	"dagbolt/tests/toolchain"
)

// Debian's cross glibc and libstdc++ are found here, by clang and by QEMU.
const (
	crossRoot    = "/usr/mipsel-linux-gnu"
	crossLibrary = "/usr/lib/gcc-cross/mipsel-linux-gnu/12/libstdc++.so"
)

// Debian builds its Mips libraries for fpxx, which links with code for either size of floating-point register.
var glibcTarget = toolchain.Named("mipsel")

// TestAgainstGlibc links each program under glibc/ with the real C and C++ libraries and with library.cpp as a shared
// library, both compiled by Dagbolt, and compares its output with the "prints" lines of its source.
func TestAgainstGlibc(t *testing.T) {
	tools := toolchain.ForTest(t)
	if _, err := os.Stat(crossLibrary); err != nil {
		toolchain.Require(t, "libstdc++-12-dev-mipsel-cross")
	}
	for _, program := range []string{"exceptions.cpp", "threads.c"} {
		for _, flags := range []string{"-O2", "-O0", "-O2 -relocation-model=pic"} {
			t.Run(program+" "+flags, func(t *testing.T) {
				t.Parallel()
				b := glibcBuild{testCase{T: t, tools: tools}, t.TempDir()}
				level, model, _ := strings.Cut(flags, " ")
				library := b.link("library.cpp", level+" -relocation-model=pic", "-shared")
				kind := "-no-pie"
				if model != "" {
					kind = "-pie"
				}
				got := b.must(tools.Run("", "qemu-mipsel", "-L", crossRoot, b.link(program, flags, kind, library)))
				source, err := os.ReadFile(filepath.Join("glibc", program))
				if want := strings.Join(directives(string(source), "")["prints"], "\n") + "\n"; err != nil || got != want {
					t.Errorf("got\n%s\nwant\n%s%v", got, want, err)
				}
			})
		}
	}
}

type glibcBuild struct {
	testCase
	dir string
}

// link compiles one source file with Dagbolt, links it and returns the result's path.
func (b *glibcBuild) link(name, flags string, linkFlags ...string) string {
	clang := []string{"clang++-22", "--target=" + glibcTarget.Triple, "-march=mips32r2", "-mfp32", "-pthread"}
	source, output := b.must(filepath.Abs(filepath.Join("glibc", name))), filepath.Join(b.dir, name+".out")
	front := []string{"-O1", "-S", "-emit-llvm", "-o", "-", "-fno-pic"}
	if strings.Contains(flags, "pic") {
		front = append(front, "-fPIC")
	}
	if filepath.Ext(name) == ".c" {
		front = append(front, "-xc")
	}
	ir := b.must(b.tools.Run("", slices.Concat(clang, front, []string{source})...))
	result := dagbolt.Compile(ir, glibcTarget.Flags()+" -verify-machineinstrs "+flags)
	if !result.OK {
		b.Fatalf("%s: %+v", name, result.Diagnostics)
	}
	// Debian's start-up files for Mips ask for an executable stack.
	back := []string{"-fuse-ld=lld", "-Wl,-z,execstack", "-o", output, "-xassembler", "-", "-xnone"}
	b.must(b.tools.Run(result.Assembly, slices.Concat(clang, back, linkFlags)...))
	return output
}
