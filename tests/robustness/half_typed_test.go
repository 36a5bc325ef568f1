package robustness_test

import (
	"testing"

	"dagbolt"
)

func TestEveryPrefixGetsAnAnswer(t *testing.T) {
	for _, in := range allInputs(t) {
		compiler := dagbolt.New()
		for end := 0; end <= len(in.source) && !t.Failed(); end++ {
			requireAnswer(t, compiler, in.source[:end], in.flags)
		}
	}
}

func TestEveryMissingTokenGetsAnAnswer(t *testing.T) {
	for _, in := range allInputs(t) {
		compiler := dagbolt.New()
		for _, at := range token.FindAllStringIndex(in.source, -1) {
			requireAnswer(t, compiler, in.source[:at[0]]+in.source[at[1]:], in.flags)
		}
	}
}
