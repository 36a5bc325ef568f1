package main

import (
	"strings"
	"testing"

	"dagbolt/tests/toolchain"
)

func TestShortCampaign(t *testing.T) {
	toolchain.ForTest(t)
	toolchain.Require(t, "csmith")
	for kind, seeds := range map[string]uint64{"ir": 40, "csmith": 12, "signatures": 4} {
		var progress strings.Builder
		c := &campaign{kinds: kind, targets: "mipsel,mips,hexagon", firstSeed: 1, seeds: seeds, workers: 2, folder: t.TempDir(), progress: &progress}
		if err := c.run(); err != nil || c.total[passed] < 2*int(seeds) {
			t.Errorf("%v\n%s", err, &progress)
		}
	}
}

func TestAWrongResultIsNoticed(t *testing.T) {
	tools := toolchain.ForTest(t)
	trials, err := kinds["ir"](tools, 1)(toolchain.Named("mipsel"))
	if err != nil {
		t.Fatal(err)
	}
	trials[0].ir = strings.ReplaceAll(trials[0].ir, "1000003", "1000005")
	if err := trials[0].run(tools, "", ownTimeout); err == nil || symptomOf(err) != "output" {
		t.Errorf("a changed program gave %v", err)
	}
}
