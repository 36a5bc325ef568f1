//go:build js && wasm && explorer

package main

import (
	"dagbolt"
	"dagbolt/internal/explorer"
)

// The host's half is site/hosts/cloudflare.ts. It passes a request's body in the source's place.
func init() {
	optionalMethods["explorer"] = func(compiler *dagbolt.Compiler, r request) (any, error) {
		return withArgument(r, func(httpRequest explorer.Request) any {
			httpRequest.Body = r.source
			return explorer.Answer(compiler, httpRequest)
		})
	}
}
