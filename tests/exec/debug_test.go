package exec_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dagbolt"
	"dagbolt/tests/toolchain"
)

var (
	debugRecord = regexp.MustCompile(`(?m)^\s*#dbg_.*$`)
	// Instructions start with a letter or a brace; directives, labels and comments do not, or not after a tab.
	instructionLine = regexp.MustCompile(`(?m)^\t\s*[a-z{}].*$`)
)

func TestDebugValuesDoNotChangeTheCode(t *testing.T) {
	tools := toolchain.ForTest(t)
	paths, err := filepath.Glob("testdata/programs/*.c")
	if err != nil || len(paths) == 0 {
		t.Fatal("no programs: ", err)
	}
	for _, target := range []toolchain.Target{toolchain.Named("mipsel"), toolchain.Named("hexagon")} {
		for _, path := range paths {
			source, err := tools.IR(target, path, "-O2 -g")
			if err != nil {
				t.Fatal(err)
			}
			with, without := dagbolt.Compile(source, target.Flags()), dagbolt.Compile(debugRecord.ReplaceAllString(source, ""), target.Flags())
			if !strings.Contains(with.Assembly, "DEBUG_VALUE") || !without.OK {
				t.Fatalf("%s: no debug values reached the assembly: %v %v", path, with.Diagnostics, without.Diagnostics)
			}
			if !slices.Equal(instructionLine.FindAllString(without.Assembly, -1), instructionLine.FindAllString(with.Assembly, -1)) {
				t.Errorf("%s for %s has other instructions with debug values", path, with.Target)
			}
		}
	}
}
