package robustness_test

import (
	_ "embed"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dagbolt"
	"dagbolt/tests/toolchain"
)

//go:embed testdata/verdicts.txt
var verdicts string

func TestVerdicts(t *testing.T) {
	toolchain.Require(t, "llvm-as-22")
	cases := regexp.MustCompile(`(?m)^(.+)\n\t(\S+) ?(.*)$`).FindAllStringSubmatch(verdicts, -1)
	if len(cases) != strings.Count(verdicts, "\t") {
		t.Fatal("a case is malformed")
	}
	for _, c := range cases {
		source, place, message := strings.ReplaceAll(c[1], " | ", "\n"), c[2], c[3]
		if body, isBody := strings.CutPrefix(source, "> "); isBody {
			source = "define i32 @f(i32 %x, ptr %p) personality ptr @f {\n" + body + "\n}"
		}
		result := dagbolt.Compile(source, "-mtriple=mipsel")
		isExpected := func(d dagbolt.Diagnostic) bool {
			return fmt.Sprintf("%d:%d", d.Line, d.Column) == place && strings.Contains(d.Message, message)
		}
		if result.OK != (place == "ok") || !result.OK && !slices.ContainsFunc(result.Diagnostics, isExpected) {
			t.Errorf("%s\ngives %+v\nwant %s %s", source, result.Diagnostics, place, message)
		}
		command := exec.Command("llvm-as-22", "-disable-output")
		command.Stdin = strings.NewReader(source)
		if complaint, err := command.CombinedOutput(); (err == nil) != (place == "ok") {
			t.Errorf("LLVM disagrees on\n%s\n%s", source, complaint)
		}
	}
}

func TestSuggestionsAmongManyNames(t *testing.T) {
	var module strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&module, "declare void @a%d()\ndeclare void @z%d()\n", i, i)
	}
	for _, misspelt := range []string{"Andle_event", "handle_evetn", "handel_event"} {
		source := module.String() + "declare void @handle_event()\ndefine ptr @f() { ret ptr @" + misspelt + " }"
		if result := dagbolt.Compile(source, ""); result.OK || !strings.HasSuffix(result.Diagnostics[0].Message, "'@handle_event'?") {
			t.Errorf("%s: %+v", misspelt, result.Diagnostics)
		}
	}
}

// An unchanged metadata node is not checked again, so a change to any of its lines must be noticed.
func TestEditedMetadataIsChecked(t *testing.T) {
	for _, source := range []string{"!0 = !{i32 1, i32 2}\n", "!0 = !{i32 0,\n i32 1, i32 2}\n"} {
		compiler := dagbolt.New()
		if !compiler.Compile(source, "").OK || compiler.Compile(strings.Replace(source, "1,", "1", 1), "").OK {
			t.Errorf("the lost comma is not noticed in %q", source)
		}
	}
}
