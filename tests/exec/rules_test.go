package exec_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dagbolt/core/rules/compile"
	"dagbolt/core/trace"
	"dagbolt/core/vt"
	"dagbolt/tests/toolchain"
)

var (
	ruleSeed      = flag.Uint64("rule-seed", 1, "the seed for the instances of rules")
	ruleInstances = flag.Int("rule-instances", 3, "how many instances to run of each rule that has constants or a guard")
)

// ruleSuite names the rule files that are checked on a target, and the types that instances may use. All these targets are
// little-endian, like the host that gives the right answers.
type ruleSuite struct{ target, files, types string }

const scalarTypes = "i1 i8 i16 i32 i32 i32 i64 f32 f64"

var ruleSuites = []ruleSuite{
	{"mipsel", "core/dag/combine/* targets/mips/[^m]* targets/mips/memory", scalarTypes},
	{"mips32r6", "targets/mips/[^m]* targets/mips/memory", scalarTypes},
	{"msa", "targets/mips/msa targets/mips/float", "i32 f32 f64 v16i8 v8i16 v4i32 v2i64 v4f32 v2f64"},
	{"hexagon", "core/dag/combine/* targets/hexagon/[^h]*", scalarTypes + " v4i8 v2i16 v8i8 v4i16 v2i32 v2i1 v4i1 v8i1"},
	{"hvx", "targets/hexagon/hvx", "v128i8 v64i16 v32i32 v128i16 v64i32 v128i1 v64i1 v32i1"},
}

func (s *ruleSuite) rules(t *testing.T) (all []*compile.Rule) {
	for glob := range strings.FieldsSeq(s.files) {
		paths, err := filepath.Glob("../../" + glob + ".rules")
		if err != nil || len(paths) == 0 {
			t.Fatal("no rules in ", glob, err)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			rules, err := compile.Parse(path, string(text))
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, rules...)
		}
	}
	return all
}

// ruleCase is a function in whose compilation a rule fires.
type ruleCase struct {
	rule *compile.Rule
	body string
}

func (c *ruleCase) function(index int) string {
	return fmt.Sprintf("define void @case%d(i32 %%round, ptr %%cells) {\n%s}\n", index, c.body)
}

// findCases draws instances of each rule's pattern, and keeps those for which the compiler applies that very rule.
func (s *ruleSuite) findCases(t *testing.T) (cases []ruleCase) {
	const maxDraws, maxMisses = 400, 25
	var types []vt.Type
	for name := range strings.FieldsSeq(s.types) {
		parsed, _ := vt.Parse(name)
		types = append(types, parsed)
	}
	compiler, flags, globals := newCountingCompiler(), toolchain.Named(s.target).Flags(), sharedMemory+tables(true)
	for i, rule := range s.rules(t) {
		left, _, _ := strings.Cut(rule.Text, " => ")
		left, _, isGuarded := strings.Cut(left, " if ")
		wanted, r := 1, rand.New(rand.NewPCG(*ruleSeed, uint64(i)))
		if isGuarded || strings.Contains(left, "const") {
			wanted = *ruleInstances
		}
		for p, draws, misses := parsePattern(left), 0, 0; wanted > 0 && draws < maxDraws**ruleInstances && misses < maxMisses**ruleInstances; draws++ {
			body, fits := instantiate(r, p, types)
			if !fits {
				continue
			}
			c := ruleCase{rule, body}
			result, fired := compiler.compile(t, globals+c.function(0), flags)
			switch {
			case !result.OK:
				t.Fatalf("%s: %s: %+v\n%s", rule.Place, rule.Name, result.Diagnostics, body)
			case slices.ContainsFunc(trace.Rules(), func(r *trace.Rule) bool { return fired.Has(r) && r.Text == rule.Text }):
				cases, wanted = append(cases, c), wanted-1
			default:
				misses++
			}
		}
	}
	return cases
}

// TestRules checks what each rule gives against what its pattern means: the host's lli runs the same instances.
func TestRules(t *testing.T) {
	tools := toolchain.ForTest(t)
	for _, suite := range ruleSuites {
		t.Run(suite.target, func(t *testing.T) {
			t.Parallel()
			cases, target := suite.findCases(t), toolchain.Named(suite.target)
			var module strings.Builder
			module.WriteString(sharedMemory + tables(false) + harnessFor(len(cases)))
			for i := range cases {
				module.WriteString(cases[i].function(i))
			}
			want, err := tools.Interpret(module.String())
			if err != nil {
				t.Fatal(err)
			}
			result := compileCounting(t, module.String(), target.Flags()+" -verify-machineinstrs")
			if !result.OK {
				t.Fatalf("%+v", result.Diagnostics)
			}
			got, err := tools.Execute(target, runTimeout, []string{result.Assembly})
			gotLines, wantLines := strings.Split(got.Output, "\n"), strings.Split(want.Output, "\n")
			if err != nil || len(gotLines) != len(cases)+1 || len(wantLines) != len(gotLines) {
				t.Fatalf("%d of %d cases ran here, and %d on the host: %v", len(gotLines)-1, len(cases), len(wantLines)-1, err)
			}
			for i, c := range cases {
				if gotLines[i] != wantLines[i] {
					t.Errorf("%s: %s gives a wrong result in\n%s", c.rule.Place, c.rule.Name, c.function(i))
				}
			}
			t.Logf("%d instances", len(cases))
		})
	}
}
