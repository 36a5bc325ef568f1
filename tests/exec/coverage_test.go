package exec_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"dagbolt/core/options"
	"dagbolt/core/pipeline"
	"dagbolt/core/trace"
	"dagbolt/core/view"
	"dagbolt/targets/hexagon"
	"dagbolt/targets/mips"
)

var listLines = flag.Bool("unfired-lines", false, "also list the single lines of rules that no executed program fired")

// executed collects the rules that went into programs that the tests of this package ran.
var executed struct {
	sync.Mutex
	rules trace.RuleSet
}

var targets = []*pipeline.Target{&mips.Target, &hexagon.Target}

// countingCompiler is a compiler that says which rules it applied.
type countingCompiler struct{ *pipeline.Compiler }

func newCountingCompiler() countingCompiler {
	return countingCompiler{pipeline.New(targets)}
}

func (c countingCompiler) compile(t testing.TB, source, flags string) (*view.Result, trace.RuleSet) {
	parsed, err := options.Parse(strings.Fields(flags), pipeline.Flags(targets))
	if err != nil {
		t.Fatal(err)
	}
	c.Fired = &trace.RuleSet{}
	return c.Compile(source, parsed).Result, *c.Fired
}

// compileCounting compiles a program that is about to be run, and counts its rules as tested.
func compileCounting(t testing.TB, source, flags string) *view.Result {
	result, fired := newCountingCompiler().compile(t, source, flags)
	executed.Lock()
	defer executed.Unlock()
	for _, rule := range trace.Rules() {
		if fired.Has(rule) {
			executed.rules.Add(rule)
		}
	}
	return result
}

// unreachable lists the rules that no program for these targets fires.
var unreachable = []string{
	// The tests of core/dag/legalize apply these, for targets with fewer instructions.
	"dissolve-bundle", "expand-division", "expand-halves", "expand-trap", "halves-through-stack", "lane-by-shift", "long-division",
	"reinterpret", "resize-apart-from-access",
	// These only name steps in the page's views, and change no code.
	"remove-dead-node", "remove-unused-nodes", "schedule-node",
}

// unfired lists the rules of which no line fired. Rules are told apart by name and sentence, since targets share names.
func unfired() (report []string) {
	fired := map[string]bool{}
	for _, rule := range trace.Rules() {
		fired[rule.Name+rule.Doc] = fired[rule.Name+rule.Doc] || executed.rules.Has(rule)
	}
	for _, rule := range trace.Rules() {
		if *listLines && rule.Text != "" && !executed.rules.Has(rule) {
			fmt.Printf("unfired line: %s: %s\n", rule.Name, rule.Text)
		}
		if line := rule.Name + ": " + rule.Doc; !fired[rule.Name+rule.Doc] && !slices.Contains(report, line) &&
			!slices.Contains(unreachable, rule.Name) {
			report = append(report, line)
		}
	}
	return report
}

// TestMain fails a run of the whole package in which some rule never fired.
func TestMain(m *testing.M) {
	status := m.Run()
	if isWhole := flag.Lookup("test.run").Value.String() == "" && !toolsWereMissing(); isWhole {
		for _, line := range unfired() {
			fmt.Println("no executed program fires", line)
			status = 1
		}
	}
	os.Exit(status)
}

// toolsWereMissing reports whether the tests were skipped, so that nothing at all was counted.
func toolsWereMissing() bool { return len(executed.rules) == 0 }
