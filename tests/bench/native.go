package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"dagbolt/tests/toolchain"
)

const (
	compiler = "dist/bin/dagbolt"
	peer     = "llc-22"
	repeats  = 5
)

// suite is the large files for one target.
type suite struct {
	Target, Flags string
	Files         []string
	// PeerMilliseconds is llc's time for each file, less its start-up.
	PeerMilliseconds []float64
	peerPeaks        []float64
}

var nativeTargets = map[string]float64{"mipsel": 0.25, "hexagon": 0.08}

func prepareInputs(tools *toolchain.Tools, dir string) (suites []suite) {
	for _, name := range []string{"mipsel", "hexagon"} {
		target := toolchain.Named(name)
		s := suite{Target: name, Flags: target.Flags()}
		for _, source := range must(filepath.Glob("tests/bench/testdata/*.c")) {
			path := filepath.Join(dir, name+"-"+filepath.Base(source)+".ll")
			must(0, os.WriteFile(path, []byte(must(tools.IR(target, source, "-O2"))), 0o600))
			milliseconds, peak := compileCost(peer, s.Flags, path)
			s.Files, s.PeerMilliseconds, s.peerPeaks = append(s.Files, path), append(s.PeerMilliseconds, milliseconds), append(s.peerPeaks, peak)
		}
		suites = append(suites, s)
	}
	return suites
}

// runOnce returns a compiler's wall time on one core, and its peak memory in MB.
func runOnce(program, flags, path string) (milliseconds, megabytes float64) {
	command := exec.Command("taskset", append([]string{"-c", "0", program, "-O2", path, "-o", os.DevNull}, strings.Fields(flags)...)...)
	command.Stderr = os.Stderr
	start := time.Now()
	must(0, command.Run())
	return time.Since(start).Seconds() * 1000, float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// compileCost returns the best time of a few runs less that for an empty file, and the peak memory.
func compileCost(program, flags, path string) (milliseconds, megabytes float64) {
	best, bestEmpty := math.Inf(1), math.Inf(1)
	for range repeats {
		whole, peak := runOnce(program, flags, path)
		empty, _ := runOnce(program, flags, os.DevNull)
		best, bestEmpty, megabytes = min(best, whole), min(bestEmpty, empty), max(megabytes, peak)
	}
	return best - bestEmpty, megabytes
}

func nativeRows(suites []suite) (rows []row) {
	memory := row{Measure: "Peak native memory / llc's, worst file", Target: 0.5}
	for _, s := range suites {
		speed, details := row{Measure: "Native compile time / llc's, " + s.Target, Figure: 1, Target: nativeTargets[s.Target]}, []string{}
		for i, path := range s.Files {
			milliseconds, peak := compileCost(compiler, s.Flags, path)
			speed.Figure *= math.Pow(milliseconds/s.PeerMilliseconds[i], 1/float64(len(s.Files)))
			details = append(details, fmt.Sprintf("%.0f / %.0f ms", milliseconds, s.PeerMilliseconds[i]))
			if peak/s.peerPeaks[i] > memory.Figure {
				memory.Figure, memory.Detail = peak/s.peerPeaks[i], fmt.Sprintf("%.0f / %.0f MB", peak, s.peerPeaks[i])
			}
		}
		speed.Detail = strings.Join(details, ", ")
		rows = append(rows, speed)
	}
	return append(rows, memory)
}
