package ir

import "strconv"

// BlockLabel names the block of a function whose address is taken. It is unique in the module and depends on nothing but
// the two names, so that functions and data agree on it without seeing each other.
func BlockLabel(function *Global, block string) string {
	return "BA" + strconv.Itoa(len(function.Name)) + "_" + function.Name + "_" + block
}
