package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

var (
	fenced = regexp.MustCompile("(?s)```(console|sh)\n(.*?)```")
	prompt = regexp.MustCompile(`(?m)^\$ `)
)

// A console block shows commands and their output, where a line "…" stands for any
// lines. In an sh block, the commands on the examples must succeed.
func TestTheManualsExamples(t *testing.T) {
	if testing.Short() || runtime.GOOS == "windows" {
		t.Skip("needs a shell, and a few seconds")
	}
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no manual (%v)", err)
	}
	for _, page := range pages {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
				t.Fatal(err)
			}
			if err := os.MkdirAll(filepath.Join(dir, "docs", "images"), 0o777); err != nil {
				t.Fatal(err)
			}
			for _, block := range fenced.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\\\n", ""), -1) {
				runBlock(t, dir, block[1], block[2])
			}
		})
	}
}

func runBlock(t *testing.T, dir, kind, block string) {
	if kind == "console" {
		for _, step := range prompt.Split(block, -1)[1:] {
			command, shown, _ := strings.Cut(step, "\n")
			want := regexp.MustCompile("^" + strings.ReplaceAll("\n"+regexp.QuoteMeta(shown), "\n…\n", "\n(?:.*\n)*") + "$")
			if got := shell(t, dir, command); !want.MatchString("\n" + got) {
				t.Errorf("%s\nprinted this:\n%s", command, got)
			}
		}
		return
	}
	for command := range strings.Lines(block) {
		if strings.HasPrefix(command, "graphspace ") && strings.Contains(command, " examples/") && !strings.Contains(command, "--coordinator") {
			shell(t, dir, command)
		}
	}
}

func shell(t *testing.T, dir, command string) string {
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Errorf("%s\n%v: %s", command, err, &stderr)
	}
	return string(stdout)
}
