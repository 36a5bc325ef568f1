package main

import (
	"strings"
	"testing"
)

const echo = `declare i32 @puts(ptr)
define i32 @main(i32 %argc, ptr %argv) {
  %at = getelementptr ptr, ptr %argv, i32 1
  %word = load ptr, ptr %at
  call i32 @puts(ptr %word)
  ret i32 %argc
}
define float @scale(ptr %p, float %by) {
  %x = load float, ptr %p
  %y = fmul float %x, %by
  store float %y, ptr %p
  ret float %x
}`

func TestRun(t *testing.T) {
	for _, c := range []struct {
		arguments, output, messages string
		status                      int
	}{
		{"-mtriple=hexagon -stats -- hello -O0", "hello\n", " packets\n", 3},
		{"-mtriple=mips -function=scale - -- [1.5,2] -2", "result: 1.5\nargument 1: float[-3, 2]\n", "", 0},
		{"-mtriple=mipsel", "", "<stdin>:5:3: error: load from unmapped address", 139},
		{"-max-steps=2 -- x", "", "stopped after 2 instructions", 124},
		{"-max-steps=many", "", "needs a count", 1},
		{"-function=scale", "", "takes 2 arguments, not 0", 1},
	} {
		output, messages, status := command(t, echo, strings.Fields("run "+c.arguments)...)
		if output != c.output || !strings.Contains(messages, c.messages) || status != c.status {
			t.Errorf("%s: status %d\n%s\n%s", c.arguments, status, output, messages)
		}
	}
}
