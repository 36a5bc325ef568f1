// Package intrinsic lists the target-independent intrinsics. One row of intrinsics.txt gives each its name, signature
// and description.
package intrinsic

import (
	"slices"
	"strings"
)

//go:generate go run ./gen

// ID names an intrinsic, whatever types it is used with. A call's operands are always in LLVM 22's form: the parser
// rewrites older ones.
type ID uint16

// The IDs that have no row.
const (
	// None is the ID of an ordinary function.
	None ID = iota
	// Unknown is any other name that starts with "llvm.", such as a target's intrinsic. Use the callee's name.
	Unknown
	firstRow
)

type row struct {
	name, signature, doc string
	instruction          string
	base                 ID
}

// Prefix starts the name of every intrinsic.
const Prefix = "llvm."

// renames maps the start of a name in an older release to today's.
var renames = [...]struct{ old, now string }{
	{"experimental.vector.reduce.v2.", "vector.reduce."},
	{"experimental.vector.reduce.", "vector.reduce."},
	{"experimental.vector.partial.", "vector.partial."},
	{"experimental.vector.insert", "vector.insert"},
	{"experimental.vector.extract.v", "vector.extract.v"},
	{"experimental.vector.reverse", "vector.reverse"},
	{"experimental.vector.splice", "vector.splice"},
	{"experimental.vector.interleave2", "vector.interleave2"},
	{"experimental.vector.deinterleave2", "vector.deinterleave2"},
	{"experimental.stepvector", "stepvector"},
	{"invariant.group.barrier", "launder.invariant.group"},
	{"flt.rounds", "get.rounding"},
	{"dbg.addr", "dbg.declare"},
	{"arm.thread.pointer", "thread.pointer"},
	{"aarch64.thread.pointer", "thread.pointer"},
}

// Lookup returns the intrinsic that a function's name stands for, with or without type suffixes.
func Lookup(name string) ID {
	name, ok := strings.CutPrefix(name, Prefix)
	if !ok {
		return None
	}
	for _, rename := range renames {
		if rest, ok := strings.CutPrefix(name, rename.old); ok {
			name = rename.now + rest
			break
		}
	}
	for {
		index, found := slices.BinarySearchFunc(rows[firstRow:], name, func(r row, name string) int {
			return strings.Compare(r.name, name)
		})
		if found {
			return firstRow + ID(index)
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 || !mayBeTypeSuffix(name[:dot], name[dot+1:]) {
			return Unknown
		}
		name = name[:dot]
	}
}

// mayBeTypeSuffix keeps "llvm.memcpy.typo" from passing for "llvm.memcpy". A struct's name may hold any word.
func mayBeTypeSuffix(before, word string) bool {
	return strings.ContainsAny(word, "0123456789_") || strings.Contains(before, "s_") || word == "isVoid" || word == "unnamed"
}

// All returns every intrinsic that has a row, sorted by name.
func All() []ID {
	all := make([]ID, 0, len(rows))
	for id := firstRow; id < Count; id++ {
		all = append(all, id)
	}
	return all
}

// String returns the name without type suffixes, such as "llvm.memcpy".
func (id ID) String() string { return Prefix + rows[id].name }

// Signature returns the types of the result and operands, in the notation that intrinsics.txt explains.
func (id ID) Signature() string { return rows[id].signature }

// Doc returns a sentence on what the intrinsic does.
func (id ID) Doc() string { return rows[id].doc }

// Instruction names the instruction of which this is the vector-predicated or constrained form, or is "".
func (id ID) Instruction() string { return rows[id].instruction }

// Base returns the intrinsic of which this is the vector-predicated or constrained form, or None.
func (id ID) Base() ID { return rows[id].base }

// IsPredicated reports whether this is one of the llvm.vp.* family, whose last operand is the vector length.
func (id ID) IsPredicated() bool {
	return strings.HasPrefix(strings.TrimPrefix(rows[id].name, "experimental."), "vp.")
}

// IsConstrained reports whether this is one of the llvm.experimental.constrained.* family.
func (id ID) IsConstrained() bool {
	return strings.HasPrefix(rows[id].name, "experimental.constrained.")
}
