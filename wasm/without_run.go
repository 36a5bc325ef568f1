//go:build js && wasm && !simulator

package main

import (
	"errors"

	"dagbolt"
)

// answerRun refuses: the simulator is only in dagbolt-run.wasm, so that the first download stays small.
func answerRun(*dagbolt.Compiler, request) (any, error) {
	return nil, errors.New("this wasm has no simulator; load dagbolt-run.wasm in its place")
}
