package layout_test

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"testing"
)

// On arm64, Go may compute x*y + z with one rounding, which wasm never does. A weight or a cost could then differ in its
// last bit, and with it the assembly. A conversion around the product, as in float32(x*y) + z, forbids that.
func TestNoFloatArithmeticIsFusedOnArm64(t *testing.T) {
	build := exec.Command("go", "build", "-gcflags=dagbolt/...=-S",
		"dagbolt/core/pipeline", "dagbolt/targets/mips", "dagbolt/targets/hexagon")
	build.Env = append(os.Environ(), "GOARCH=arm64")
	listing, err := build.CombinedOutput()
	if err != nil || !regexp.MustCompile(`\tFMULS\t`).Match(listing) {
		t.Fatalf("no listing with float arithmetic: %v\n%.2000s", err, listing)
	}
	for _, fused := range regexp.MustCompile(`\)\tFN?M(ADD|SUB)[SD]\t`).FindAllIndex(listing, -1) {
		t.Errorf("fused at %s", listing[bytes.LastIndexByte(listing[:fused[0]], '(')+1:fused[0]])
	}
}
