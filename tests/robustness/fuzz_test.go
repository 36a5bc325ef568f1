package robustness_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"dagbolt"
)

// The fuzzing engine reports an input that runs for ten seconds as a hang. Under its instrumentation that is also what the
// megabytes of code for a huge vector take, so those are left to the tests of limits.
var hugeVector = regexp.MustCompile(`<\s*\d{4,}\s*x`)

func FuzzCompile(f *testing.F) {
	for i, in := range allInputs(f) {
		f.Add(in.source, uint8(i))
	}
	compiler := dagbolt.New()
	f.Fuzz(func(t *testing.T, source string, configuration uint8) {
		if hugeVector.MatchString(source) {
			t.Skip()
		}
		requireAnswer(t, compiler, source, configurations[int(configuration)%len(configurations)])
	})
}

// FuzzEdits keeps only edits that leave the IR well formed, so that it spends its time in the back end.
func FuzzEdits(f *testing.F) {
	inputs := allInputs(f)
	for seed := range uint64(100) {
		f.Add(seed)
	}
	compiler := dagbolt.New()
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		source, flags := pick(random, inputs).source, pick(random, configurations)
		for range 20 {
			edited := mutate(random, source)
			if hugeVector.MatchString(edited) {
				continue
			}
			if requireAnswer(t, compiler, edited, flags); t.Failed() {
				return
			}
			if compiler.Compile(edited, flags+" -verify-machineinstrs").OK {
				source = edited
			}
		}
	})
}

func FuzzFlags(f *testing.F) {
	compiler, source := dagbolt.New(), read(f, "../../site/examples/*-run.ll")[0].source
	for _, flags := range configurations {
		for _, flag := range compiler.Reference(flags).Flags {
			name, values, _ := strings.Cut(flag.Name, "=")
			f.Add(flags + " " + name + "=" + values[strings.LastIndex(values, "|")+1:])
		}
	}
	f.Add(`-emit=dot -stage=all -function main -block='loop' -stop-after=greedy -disable-pass=machine-cse -debug-only=isel`)
	f.Fuzz(func(t *testing.T, flags string) {
		result := compiler.Compile(source, flags)
		if !result.OK && len(result.Diagnostics) == 0 {
			t.Errorf("%q fails without a message", flags)
		}
		dag, passes := compiler.DAG(source, flags, dagbolt.Selection{}), compiler.Passes(source, flags, dagbolt.Selection{})
		for _, diagnostics := range [][]dagbolt.Diagnostic{result.Diagnostics, dag.Diagnostics, passes.Diagnostics} {
			for _, d := range diagnostics {
				if d.Internal {
					t.Errorf("%q: %s", flags, d.Message)
				}
			}
		}
	})
}
