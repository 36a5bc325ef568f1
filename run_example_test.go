package dagbolt_test

import (
	"fmt"

	"dagbolt"
)

const swap = `define i32 @swap(ptr %p, i32 %new) {
  %old = load i32, ptr %p
  store i32 %new, ptr %p
  ret i32 %old
}`

func ExampleRun() {
	run := dagbolt.Run(swap, "-mtriple=hexagon", dagbolt.RunRequest{Arguments: []string{"[7, 8]", "-1"}})
	fmt.Println(run.Status, run.Result, run.Buffers[0].Value)
	// Output: returned 7 i32[-1, 8]
}

func ExampleCompiler_Debug() {
	debugger, _ := dagbolt.New().Debug(swap, "-mtriple=mips", dagbolt.RunRequest{Arguments: []string{"null", "1"}})
	debugger.Continue()
	fault := debugger.State().Diagnostics[0]
	debugger.StepBack()
	fmt.Println(fault.Line, debugger.State().Status)
	// Output: 2 paused
}
