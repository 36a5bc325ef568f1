package simulator_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	mipssim "dagbolt/targets/mips/sim"
	"dagbolt/tests/toolchain"
)

// loop is in the syntax that both simulators read.
const loop = `	.data
cell:	.word 0
	.text
	.globl main
main:	la $8, cell
	li $9, COUNT
	move $4, $0
again:	lw $10, 0($8)
	addu $10, $10, $9
	sll $11, $10, 3
	xor $4, $4, $11
	sw $10, 0($8)
	addiu $9, $9, -1
	bnez $9, again
`

// BenchmarkAgainstSPIM reports how many times faster than spim the simulator is on one loop, with spim's start-up left out.
func BenchmarkAgainstSPIM(b *testing.B) {
	const iterations = "1000000"
	toolchain.Require(b, "spim")
	spim := func(count string) time.Duration {
		path := filepath.Join(b.TempDir(), "loop.s")
		if err := os.WriteFile(path, []byte(strings.Replace(loop, "COUNT", count, 1)+"\tjr $31\n"), 0o600); err != nil {
			b.Fatal(err)
		}
		start := time.Now()
		if output, err := exec.Command("spim", "-file", path).CombinedOutput(); err != nil || strings.Contains(string(output), "rror") {
			b.Fatalf("%v\n%s", err, output)
		}
		return time.Since(start)
	}
	peer := spim(iterations) - spim("1")
	var steps int64
	for b.Loop() {
		steps = simulate(b, mipssim.Target(false), strings.Replace(loop, "COUNT", iterations, 1)+"\tjr $31\n").Steps
	}
	each := b.Elapsed().Seconds() / float64(b.N)
	b.ReportMetric(peer.Seconds()/each, "×spim")
	b.ReportMetric(float64(steps)/each/1e6, "Minstr/s")
}
