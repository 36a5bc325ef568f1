package robustness_test

import (
	"flag"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"dagbolt"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the random edits")
	rounds = flag.Int("rounds", 1, "how many times the usual number of random edits to make")
)

func TestOneCoreAndManyGiveTheSameResult(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, in := range read(t, "testdata/*.ll") {
		for _, flags := range configurations {
			runtime.GOMAXPROCS(1)
			alone := dagbolt.Compile(in.source, flags)
			runtime.GOMAXPROCS(8)
			for range 3 {
				if !reflect.DeepEqual(dagbolt.Compile(in.source, flags), alone) {
					t.Fatalf("%s differs under %s", in.name, flags)
				}
			}
		}
	}
}

// Each of these changes the code of some function of the test modules.
var extraFlags = []string{
	"", "-O0", "-frame-pointer=all", "-relocation-model=pic", "-mattr=+soft-float", "-disable-pass=machine-cse,block-placement",
	"-global-isel-abort=2", "-print-after-all", "-emit=dag",
}

func TestAnEditedModuleEqualsAFreshCompile(t *testing.T) {
	random, compiler := rand.New(rand.NewPCG(*seed, 0)), dagbolt.New()
	inputs, accepted := read(t, "testdata/*.ll"), 0
	const editsPerRun = 50
	runs := 20 * *rounds
	for range runs {
		source, base, extra := pick(random, inputs).source, pick(random, configurations), ""
		for range editsPerRun {
			edited := mutate(random, source)
			if random.IntN(15) == 0 {
				edited, extra = source, pick(random, extraFlags)
			}
			flags := base + " " + extra
			kept, fresh := compiler.Compile(edited, flags), dagbolt.Compile(edited, flags)
			if !reflect.DeepEqual(kept, fresh) {
				t.Fatalf("under %s, the edit from\n%s\nto\n%s\ngives\n%s%+v\nand afresh\n%s%+v",
					flags, source, edited, kept.Assembly, kept.Diagnostics, fresh.Assembly, fresh.Diagnostics)
			}
			if fresh.Assembly != "" {
				source, accepted = edited, accepted+1
			}
		}
	}
	if accepted < runs*editsPerRun/5 {
		t.Errorf("only %d edits left a module that compiles", accepted)
	}
}
