package mips

import (
	"dagbolt/core/dag"
	"dagbolt/core/dag/build"
)

// Intrinsic returns the node for a call of one of the target's own intrinsics.
func (*subtarget) Intrinsic(*dag.DAG, *build.IntrinsicCall) dag.Value { return dag.None }
