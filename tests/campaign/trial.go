package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"dagbolt"
	"dagbolt/core/trace"
	"dagbolt/tests/toolchain"
)

// A generated program that needs longer than referenceTimeout is passed over; ours gets far more, for a busy machine.
const (
	referenceTimeout = time.Second
	ownTimeout       = 30 * time.Second
)

// trial is one program for one target, with what it must do.
type trial struct {
	target toolchain.Target
	ir     string
	// peers is assembly from llc that is linked in.
	peers []string
	want  toolchain.Outcome
}

// errNoReference marks a program that LLVM itself gives no answer for.
var errNoReference = errors.New("no reference")

// generator returns the trials of one seed on one target.
type generator func(tools *toolchain.Tools, seed uint64, target toolchain.Target) ([]trial, error)

func newGenerator(kind string) generator {
	switch kind {
	case "csmith":
		return csmithTrials
	case "signatures":
		return signatureTrials
	case "ir":
		// One run of lli serves all targets.
		var last trial
		return func(tools *toolchain.Tools, seed uint64, target toolchain.Target) (trials []trial, err error) {
			if ir := randomIR(seed); ir != last.ir {
				last.ir = ir
				last.want, err = tools.Interpret(ir)
			}
			last.target = target
			return []trial{last}, err
		}
	}
	return nil
}

func irOfC(tools *toolchain.Tools, target toolchain.Target, source, flags string) (string, error) {
	dir, err := os.MkdirTemp("", "campaign")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "program.c")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		return "", err
	}
	return tools.IR(target, path, flags)
}

func csmithTrials(tools *toolchain.Tools, seed uint64, target toolchain.Target) ([]trial, error) {
	source, err := tools.Run("", "csmith", "--seed", fmt.Sprint(seed), "--no-argc", "--no-unions")
	if err != nil {
		return nil, err
	}
	t := trial{target: target}
	if t.ir, err = irOfC(tools, target, source, fmt.Sprintf("-O%d -I/usr/include/csmith", seed%4)); err != nil {
		return nil, err
	}
	t.want, err = t.reference(tools, "-O0")
	return []trial{t}, err
}

// signatureTrials has each compiler's code call the other's.
func signatureTrials(tools *toolchain.Tools, seed uint64, target toolchain.Target) ([]trial, error) {
	callers, callees := randomSignatures(seed)
	trials := []trial{{target: target}, {target: target}}
	for i, source := range []string{callers, callees} {
		ir, err := irOfC(tools, target, source, "-O1")
		if err != nil {
			return nil, err
		}
		assembly, err := tools.LLC(target, ir, "")
		if err != nil {
			return nil, errors.Join(errNoReference, err)
		}
		trials[i].ir, trials[1-i].peers = ir, []string{assembly}
	}
	want, err := trials[0].reference(tools, "-O2")
	trials[0].want, trials[1].want = want, want
	return trials, err
}

func (t *trial) reference(tools *toolchain.Tools, level string) (outcome toolchain.Outcome, err error) {
	assembly, err := tools.LLC(t.target, t.ir, level)
	if err == nil {
		outcome, err = tools.Execute(t.target, referenceTimeout, append([]string{assembly}, t.peers...))
	}
	if err != nil {
		err = errors.Join(errNoReference, err)
	}
	return outcome, err
}

// run compiles and runs the program, and returns what went wrong.
func (t *trial) run(tools *toolchain.Tools, flags string, timeout time.Duration) error {
	result := dagbolt.Compile(t.ir, t.target.Flags()+" -verify-machineinstrs "+flags)
	if !result.OK {
		return fmt.Errorf("compile: %s", result.Diagnostics[len(result.Diagnostics)-1].Message)
	}
	got, err := tools.Execute(t.target, timeout, append([]string{result.Assembly}, t.peers...))
	if err == nil && got != t.want {
		err = errors.New("output: it differs from the reference's")
	}
	return err
}

// variants returns the flags to try: -O2, and in turn each other way to compile.
func variants(seed uint64, target toolchain.Target) []string {
	others := []string{"-O0", withoutSome(seed, target), "-relocation-model=pic"}
	if strings.HasPrefix(target.Triple, "mips") {
		others = append(others, "-global-isel -global-isel-abort=2", "-O0 -global-isel -global-isel-abort=2")
	}
	return []string{"-O2", others[seed/4%uint64(len(others))]}
}

// withoutSome switches off a random share of the optional rules and passes.
func withoutSome(seed uint64, target toolchain.Target) string {
	r, flags := rand.New(rand.NewPCG(seed, 3)), ""
	share := pick(r, 0.05, 0.3, 1)
	for _, rule := range trace.Rules() {
		if rule.Optional && r.Float64() < share {
			flags += " -disable-rule=" + rule.Name
		}
	}
	share = pick(r, 0, 0.1, 0.4)
	for _, pass := range dagbolt.New().Reference(target.Flags()).Passes {
		if pass.Needed == "" && r.Float64() < share {
			flags += " -disable-pass=" + pass.Name
		}
	}
	return flags
}
