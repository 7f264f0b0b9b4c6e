package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/graphspace/graphspace/pkg/cluster/clustertest"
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
	p := &process{Cmd: exec.CommandContext(t.Context(), "graphspace", args...), t: t}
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

// processCluster is a coordinator and its workers.
type processCluster struct {
	*process
	listen, gossip string
	workers        []*process
}

func startProcessCluster(t *testing.T) *processCluster {
	t.Helper()
	p := startProcess(t, "coordinator", "--listen", "127.0.0.1:0", "--gossip", "127.0.0.1:0")
	c := &processCluster{process: p}
	c.listen, c.gossip = p.addresses()
	return c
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
		join := c.gossip
		if len(c.workers) > 0 {
			_, join = c.workers[len(c.workers)-1].addresses()
		}
		w := startProcess(c.t, "worker", "--join", join, "--threads", "1")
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

func TestThreadsAndWorkersGiveIdenticalResults(t *testing.T) {
	t.Parallel()
	weights := 0
	multi := writeRandomEdges(t, 100, 800, func() int { weights++; return 1 + weights%3 })
	simple := writeRandomEdges(t, 50, 150, func() int { return 1 })
	cases := []struct{ path, flags, want string }{
		{path: multi, flags: multigraphFlags + "--model configuration --method exact --samples 199 --seed 7"},
		{path: multi, flags: multigraphFlags + "--model configuration --method monte-carlo --samples 99 --references 400 --stat edev"},
		{path: simple, flags: "--undirected --simple --no-loops --model configuration --samples 99 --references 50"},
	}
	for i := range cases {
		test := &cases[i]
		test.want = startJSONTest(t, test.path, test.flags+" --threads 1").exits(0)
		wantSameOutput(t, startJSONTest(t, test.path, test.flags+" --threads 2"), test.want)
	}
	c := startProcessCluster(t)
	for _, workers := range []int{1, 2, 7} {
		c.grow(workers)
		for _, test := range cases {
			wantSameOutput(t, startJSONTest(t, test.path, test.flags+" --coordinator "+c.listen), test.want)
		}
	}
	c.stderr.Await(t, `"job started" job=8 .* pools=([2-9]|\d\d)`, 1)
	c.stderr.Await(t, `"job finished" job=7 workers=7`, 1)

	for _, w := range c.workers {
		w.signal(syscall.SIGTERM)
	}
	c.signal(syscall.SIGINT)
	for _, w := range c.workers {
		w.exits(0)
		if got := strings.Count(w.stderr.String(), "input received"); got > 2 {
			t.Errorf("a worker received the 2 graphs %d times", got)
		}
	}
	c.exits(0)
}

func TestGraphOverTheMessageLimit(t *testing.T) {
	t.Parallel()
	// Node numbers take three bytes each on the wire, and a weight takes one.
	weights := 0
	path := writeRandomEdges(t, 200_000, 650_000, func() int { weights++; return 1 + weights%2 })
	flags := multigraphFlags + "--model er --stat edev --samples 99"
	local := startJSONTest(t, path, flags+" --threads 1")
	c := startProcessCluster(t)
	c.grow(2)
	wantSameOutput(t, startJSONTest(t, path, flags+" --coordinator "+c.listen), local.exits(0))
	var size int
	if _, err := fmt.Sscan(c.stderr.Await(t, `bytes=(\d+)\n`, 1)[1], &size); err != nil || size <= 4<<20 {
		t.Errorf("the graph took only %d bytes", size)
	}
}

func TestWorkerKilledWithAShard(t *testing.T) {
	t.Parallel()
	// The job takes about a second, with or without the race detector.
	pairs := 20_000
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		pairs /= 16
	}
	path := writeRandomEdges(t, pairs/10, pairs, func() int { return 1 })
	flags := multigraphFlags + "--model configuration --samples 999"
	want := startJSONTest(t, path, flags+" --threads 1").exits(0)
	c := startProcessCluster(t)
	c.grow(1)
	test := startJSONTest(t, path, flags+" --coordinator "+c.listen)

	// A worker gets an input only as part of a shard, and the coordinator's log
	// confirms that it still held one when it died.
	c.workers[0].stderr.Await(t, "input received", 1)
	c.workers[0].signal(syscall.SIGKILL)
	c.stderr.Await(t, `"shard lost"`, 1)
	test.stderr.Await(t, "no workers", 1)
	c.workers = nil
	c.grow(2)
	wantSameOutput(t, test, want)
}

func TestClusterErrorsAndExitCodes(t *testing.T) {
	t.Parallel()
	path := writeRandomEdges(t, 10, 20, func() int { return 1 })
	refuses := func(p *process, code int, message string) {
		t.Helper()
		if p.exits(code); !strings.Contains(p.stderr.String(), message) {
			t.Errorf("%v said %q, want %q", p.Args, &p.stderr, message)
		}
	}
	// No interface has this documentation address, so even a broken check could not bind it.
	refuses(startProcess(t, "coordinator", "--listen", "192.0.2.1:0", "--gossip", "127.0.0.1:0"), 2, "not a loopback address")
	refuses(startProcess(t, "coordinator", "--listen", "127.0.0.1:0", "--gossip", "192.0.2.1:0"), 2, "not a loopback address")
	c := startProcessCluster(t)
	refuses(startProcess(t, "worker", "--join", c.gossip, "--threads", "-1"), 2, "-1 threads")
	refuses(startProcess(t, "coordinator", "--listen", c.listen, "--gossip", "127.0.0.1:0"), 1, "another address with --listen")
	refuses(startJSONTest(t, path, "--model er --samples 9 --coordinator "+c.listen), 2, "samples")

	waiting := startJSONTest(t, path, "--model er --coordinator "+c.listen)
	waiting.stderr.Await(t, "no workers", 1)
	c.signal(syscall.SIGTERM)
	refuses(waiting, 1, "the coordinator is stopping")
	c.exits(0)
	refuses(startJSONTest(t, path, "--model er --coordinator "+c.listen), 1, "no coordinator answers at "+c.listen)
}
