package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/graphspace/graphspace/internal/cluster/clustertest"
)

// process is the real command line, running apart from the test.
type process struct {
	*exec.Cmd
	t      *testing.T
	stdout bytes.Buffer
	stderr clustertest.Log
}

func startProcess(t *testing.T, args ...string) *process {
	t.Helper()
	return startProgram(t, "graphspace", args...)
}

func startProgram(t *testing.T, name string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), name, args...), t: t}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	// Under the race detector, each process would otherwise idle for a second as it exits.
	p.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Wait() }) // the context has killed it, if it had not ended
	return p
}

// exits waits for the process to end with a code, and returns its output.
func (p *process) exits(code int) string {
	p.t.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != code {
		p.t.Fatalf("%v: %v, want exit code %d\n%s", p.Args, err, code, &p.stderr)
	}
	return p.stdout.String()
}

func (p *process) signal(sig syscall.Signal) {
	p.t.Helper()
	if err := p.Process.Signal(sig); err != nil {
		p.t.Fatal(err)
	}
}

// refuses waits for the process to fail with a code and a message.
func (p *process) refuses(code int, message string) {
	p.t.Helper()
	p.exits(code)
	if !strings.Contains(p.stderr.String(), message) {
		p.t.Errorf("%v said %q, want %q", p.Args, &p.stderr, message)
	}
}

// processCluster is a coordinator and its workers.
type processCluster struct {
	*process
	state, file, listen, gossip string
	workers                     []*process
	flags                       []string // for every process
}

func startProcessCluster(t *testing.T, flags ...string) *processCluster {
	t.Helper()
	c := &processCluster{state: t.TempDir(), file: filepath.Join(t.TempDir(), "addresses"), flags: flags}
	c.boot(t)
	return c
}

// boot starts the coordinator, at new ports each time.
func (c *processCluster) boot(t *testing.T, flags ...string) {
	t.Helper()
	c.process = startProcess(t, slices.Concat([]string{
		"coordinator", "--listen", "127.0.0.1:0", "--gossip", "127.0.0.1:0", "--state", c.state, "--address-file", c.file,
	}, c.flags, flags)...)
	c.listen, c.gossip = c.addresses()
}

// ask starts a command that calls the coordinator.
func (c *processCluster) ask(args ...string) *process {
	c.t.Helper()
	return startProcess(c.t, slices.Concat(args, []string{"--coordinator", "@" + c.file}, c.flags)...)
}

func (p *process) addresses() (listen, gossip string) {
	p.t.Helper()
	match := p.stderr.Await(p.t, `msg=listening .* listen=(\S+) gossip=(\S+)\n`, 1)
	return match[1], match[2]
}

// grow adds workers, each through the one before, until there are that many.
func (c *processCluster) grow(workers int) {
	c.t.Helper()
	for len(c.workers) < workers {
		join := "@" + c.file
		if len(c.workers) > 0 {
			_, join = c.workers[len(c.workers)-1].addresses()
		}
		w := startProcess(c.t, append([]string{"worker", "--join", join, "--threads", "1"}, c.flags...)...)
		_, gossip := w.addresses()
		c.stderr.Await(c.t, `"worker ready".* gossip=`+gossip+`\n`, 1)
		c.workers = append(c.workers, w)
	}
}

// writeRandomEdges writes a list of distinct pairs of distinct nodes.
func writeRandomEdges(t *testing.T, nodes, pairs int, weight func() int) (path string) {
	t.Helper()
	rng := rand.New(rand.NewPCG(3, 4))
	var text []byte
	for seen := make(map[[2]int]bool, pairs); len(seen) < pairs; {
		u, v := rng.IntN(nodes), rng.IntN(nodes)
		if pair := [2]int{min(u, v), max(u, v)}; u != v && !seen[pair] {
			seen[pair] = true
			text = fmt.Appendln(text, u, v, weight())
		}
	}
	path = filepath.Join(t.TempDir(), "edges.txt")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func startJSONTest(t *testing.T, path, flags string) *process {
	t.Helper()
	return startProcess(t, append([]string{"test", path, "--json"}, strings.Fields(flags)...)...)
}

func wantSameOutput(t *testing.T, got *process, want string) {
	t.Helper()
	if output := got.exits(0); output != want || !strings.Contains(want, "VERDICT_") {
		t.Errorf("%v printed\n%.2000s\nbut one local thread printed\n%.2000s", got.Args, output, want)
	}
}

const multigraphFlags = " --directed --multi --loops "

// longJob is a test that takes about a second, with or without the race detector.
type longJob struct {
	args []string
	want string
}

func newLongJob(t *testing.T) longJob {
	t.Helper()
	pairs := 20_000
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		pairs /= 16
	}
	path := writeRandomEdges(t, pairs/10, pairs, func() int { return 1 })
	args := append([]string{"test", path}, strings.Fields(multigraphFlags+"--json --model configuration --samples 999")...)
	return longJob{args, startProcess(t, append(args, "--threads", "1")...).exits(0)}
}

// awaitShard waits until the coordinator has stored a shard.
func (c *processCluster) awaitShard() {
	c.t.Helper()
	for ticks := time.Tick(time.Millisecond); ; <-ticks {
		if stored, _ := filepath.Glob(filepath.Join(c.state, "*", "shards", "0")); stored != nil {
			return
		} else if strings.Contains(c.stderr.String(), "job succeeded") || strings.Contains(c.stderr.String(), "job failed") {
			c.t.Fatalf("the job ended first:\n%s", &c.stderr)
		}
	}
}

func newSecretFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "secret")
	startProcess(t, "secret", "new", "-o", path).exits(0)
	return path
}

func wantMatch(t *testing.T, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(got) {
		t.Errorf("no match for %q in\n%s", pattern, got)
	}
}
