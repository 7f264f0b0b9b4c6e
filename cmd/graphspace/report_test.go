package main

import (
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAShellReadsTheCommandBack(t *testing.T) {
	words := []string{"plain.csv", "", "a b", "it's", `"$HOME" $(echo) \n`, "~", "=ls", "*", "#", "é;", "new\nline'\\", "\xff\u202e1"}
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("there is no bash")
	}
	got, err := exec.CommandContext(t.Context(), "bash", "-c", `printf '%s\0' `+shellLine(words)).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(got) != want {
		t.Errorf("%s gives %q: %v", shellLine(words), got, err)
	}
}

func TestClusterReportsAreTheLocalOne(t *testing.T) {
	t.Parallel()
	dir, secret := t.TempDir(), newSecretFile(t)
	page := func(start func(...string) *process, args ...string) (text, stdout string) {
		t.Helper()
		path := filepath.Join(dir, "page.html")
		stdout = start(append(args, "--report", path)...).exits(0)
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data), stdout
	}
	locally := func(args ...string) *process { return startProcess(t, args...) }
	args := []string{"test", "../../examples/karate.csv", "--model", "dcsbm", "--block-count", "2", "--samples", "99", "--references", "20", "--seed", "3"}
	want, verdict := page(locally, args...)
	c := startProcessCluster(t, "--secret-file", secret)
	c.grow(1)
	if got, _ := page(c.ask, args...); got != want {
		t.Error("the page of a test on the cluster differs from the local one")
	}

	id := c.stderr.Await(t, `"job succeeded" job=(\w+)`, 1)[1]
	shown, printed := page(c.ask, "jobs", "show", id)
	figures := regexp.MustCompile(`(?s)<svg.*</svg>`)
	if printed != verdict || figures.FindString(shown) != figures.FindString(want) || !strings.Contains(shown, "go by their numbers") {
		t.Error("jobs show gives another verdict or other figures, or does not say that nodes go by number")
	}
	// Its command states the same test of the same input.
	command := html.UnescapeString(regexp.MustCompile(`<pre>graphspace (.*)</pre>`).FindStringSubmatch(shown)[1])
	again, _ := page(locally, strings.Fields(strings.Replace(command, "GRAPH", args[1], 1))...)
	digest := regexp.MustCompile(`<code>[0-9a-f]{64}`).FindString(shown)
	if digest == "" || !strings.Contains(again, digest) || figures.FindString(again) != figures.FindString(want) {
		t.Errorf("%s is another test", command)
	}

	const towns = "../../examples/towns-flows.csv"
	want, _ = page(c.ask, "test", towns, "--model", "er")
	named, _ := page(c.ask, "jobs", "show", c.stderr.Await(t, `"job succeeded" job=(\w+)`, 2)[1], "--graph", towns)
	if pairs := regexp.MustCompile(`(?s)fit worst</h2>.*?</section>`).FindString(want); pairs == "" || !strings.Contains(named, pairs) {
		t.Error("with --graph, the nodes do not have their ids")
	}
	other := c.ask("jobs", "show", id, "--graph", args[1], "--simple", "--report", filepath.Join(dir, "other.html"))
	other.exits(exitUsage)
	other.stderr.Await(t, "is not the job's graph", 1)
}
