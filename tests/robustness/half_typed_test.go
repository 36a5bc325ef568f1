package robustness_test

import (
	"strings"
	"testing"

	"dagbolt"
)

// onBothTargets returns each input with its own flags, and again with those of the other target.
func onBothTargets(t *testing.T) []input {
	t.Helper()
	inputs := allInputs(t)
	for _, in := range inputs {
		other := "-mtriple=hexagon"
		if strings.Contains(in.flags+in.source, "hexagon") {
			other = "-mtriple=mipsel"
		}
		inputs = append(inputs, input{in.name, in.source, other})
	}
	return inputs
}

func TestEveryPrefixGetsAnAnswer(t *testing.T) {
	for _, in := range onBothTargets(t) {
		compiler := dagbolt.New()
		for end := 0; end <= len(in.source) && !t.Failed(); end++ {
			requireAnswer(t, compiler, in.source[:end], in.flags)
		}
	}
}

func TestEveryMissingTokenGetsAnAnswer(t *testing.T) {
	for _, in := range onBothTargets(t) {
		compiler := dagbolt.New()
		for _, at := range token.FindAllStringIndex(in.source, -1) {
			requireAnswer(t, compiler, in.source[:at[0]]+in.source[at[1]:], in.flags)
		}
	}
}
