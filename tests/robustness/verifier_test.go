package robustness_test

import (
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"dagbolt"
	"dagbolt/tests/toolchain"
)

// tolerated matches LLVM's complaints about what docs/input.md says that Dagbolt accepts.
var tolerated = regexp.MustCompile(`undefined metadata|expected to be numbered`)

// Only the mutants that Dagbolt accepts go to LLVM, which must accept them too.
func TestWhatLLVMRejectsIsRejected(t *testing.T) {
	toolchain.Require(t, "llvm-as-22")
	random, compiler, inputs := rand.New(rand.NewPCG(*seed, 0)), dagbolt.New(), allInputs(t)
	inputs = append(inputs, read(t, "testdata/*.ll")...)
	seen, rejected := map[string]bool{}, 0
	for range 400 * *rounds {
		in := pick(random, inputs)
		mutant := mutate(random, in.source)
		if seen[mutant] {
			continue
		}
		if seen[mutant] = true; !compiler.Compile(mutant, in.flags).OK {
			rejected++
			continue
		}
		command := exec.Command("llvm-as-22", "-disable-output")
		command.Stdin = strings.NewReader(mutant)
		if complaint, err := command.CombinedOutput(); err != nil && !tolerated.Match(complaint) {
			t.Errorf("Dagbolt accepts a mutant of %s, of which LLVM says:\n%s", in.name, complaint)
		}
	}
	t.Logf("%d mutants, of which %d were rejected", len(seen), rejected)
	if rejected == 0 || rejected == len(seen) {
		t.Error("the mutants must be of both kinds")
	}
}
