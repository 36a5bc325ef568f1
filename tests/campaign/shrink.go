package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"dagbolt/tests/toolchain"
)

// failure is what llvm-reduce's test needs to know. It reaches that test, which is this program again, through a file.
type failure struct {
	Target, Flags string
	// Symptom is the first word of the error, which a smaller program must share.
	Symptom  string
	Peers    []string
	ToolsDir string
}

const failureVariable = "DAGBOLT_CAMPAIGN_FAILURE"

func symptomOf(err error) string {
	symptom, _, _ := strings.Cut(err.Error(), ":")
	return symptom
}

// keep saves a failed trial and, given time, a smaller program that fails in the same way.
func keep(path string, t *trial, f failure, limit time.Duration) error {
	description, err := json.Marshal(f)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o750)
	}
	if err == nil {
		err = os.WriteFile(path+".json", description, 0o600)
	}
	if err == nil {
		err = os.WriteFile(path+".ll", fmt.Appendf(nil, "; %s %s\n%s", t.target.Flags(), f.Flags, t.ir), 0o600)
	}
	self, _ := os.Executable() // llvm-reduce reports a test that it cannot run.
	if err != nil || limit == 0 {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	reduce := exec.CommandContext(ctx, "llvm-reduce-22", "--test", self, "-o", path+".small.ll", path+".ll")
	reduce.Env = append(os.Environ(), failureVariable+"="+path+".json")
	if output, err := reduce.CombinedOutput(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("llvm-reduce: %w\n%.500s", err, output)
	}
	return nil
}

// stillFails is llvm-reduce's test. Since reducing can introduce undefined behaviour, llc must give the same answer at
// -O0 and -O2 for a wrong output to count.
func stillFails(descriptionPath, irPath string) bool {
	var f failure
	description, _ := os.ReadFile(descriptionPath) // Unmarshal fails on what a failed read returns.
	ir, err := os.ReadFile(irPath)
	if err != nil || json.Unmarshal(description, &f) != nil {
		return false
	}
	tools, t := toolchain.Reopen(f.ToolsDir), trial{target: toolchain.Named(f.Target), ir: string(ir), peers: f.Peers}
	if f.Symptom != "compile" {
		if t.want, err = t.reference(tools, "-O0"); err != nil {
			return false
		}
		if optimized, err := t.reference(tools, "-O2"); err != nil || optimized != t.want {
			return false
		}
	}
	err = t.run(tools, f.Flags, 2*referenceTimeout)
	return err != nil && symptomOf(err) == f.Symptom
}
