package hexagon

import (
	"strings"

	"dagbolt/core/dag"
	"dagbolt/core/dag/build"
	"dagbolt/core/vt"
)

// Intrinsic implements build.Target.
func (s *subtarget) Intrinsic(d *dag.DAG, call *build.IntrinsicCall) dag.Value {
	if strings.HasPrefix(call.Name, vectorIntrinsicPrefix) {
		return s.vectorIntrinsic(d, call)
	}
	if call.Name == "llvm.start.loop.iterations.i32" {
		return d.Node(nodeLoopCount, vt.I32, call.Args[0])
	}
	return dag.None
}
