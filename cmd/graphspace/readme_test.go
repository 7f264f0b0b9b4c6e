package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestTheREADMEShowsWhatItsCommandPrints(t *testing.T) {
	readme, err := os.ReadFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	shown := regexp.MustCompile("(?s)go run ./cmd/graphspace (.*?) +#.*?```text\n(.*?)```").FindStringSubmatch(string(readme))
	if shown == nil {
		t.Fatal("the README has no example")
	}
	cmd := exec.CommandContext(t.Context(), "graphspace", strings.Fields(shown[1])...)
	cmd.Dir = "../.."
	if got, err := cmd.Output(); err != nil || string(got) != shown[2] {
		t.Errorf("the command printed this (%v):\n%s", err, got)
	}
}
