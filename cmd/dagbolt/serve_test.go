//go:build !js

package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// The routes are tested in tests/browser/explorer.spec.ts, against both this server and workerd.
func TestServeEndsASlowRequest(t *testing.T) {
	endless, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	response := httptest.NewRecorder()
	newExplorerHandler(time.Millisecond).ServeHTTP(response, httptest.NewRequest("POST", "/api/compiler/dagbolt-mips/compile", endless))
	if response.Code != http.StatusServiceUnavailable || !strings.Contains(response.Body.String(), "limit of 1ms") {
		t.Errorf("status %d: %s", response.Code, response.Body)
	}
}
