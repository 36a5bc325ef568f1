package main

import "errors"

// serveCommand stands in for the server in the npm package's command, since Go's wasm cannot listen on a port.
func serveCommand([]string) int {
	return fail(errors.New("serve needs the native command; 'go install ./cmd/dagbolt' builds it from the source"))
}
