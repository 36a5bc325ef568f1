package toolchain

import (
	"os"
	"os/exec"
	"testing"
)

// Require skips the test if a program is not installed. In CI it fails instead.
func Require(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err == nil {
			continue
		}
		if os.Getenv("CI") != "" {
			t.Fatalf("%s is not installed", program)
		}
		t.Skipf("%s is not installed", program)
	}
}

// ForTest returns tools in a folder that is removed when the test ends.
func ForTest(t testing.TB) *Tools {
	t.Helper()
	Require(t, "clang-22", "llc-22", "lli-22", "llvm-mc-22", "ld.lld-22", "qemu-mipsel", "qemu-mips", "qemu-hexagon")
	tools, err := New(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return tools
}
