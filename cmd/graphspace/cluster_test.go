package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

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
	c.stderr.Await(t, `"job started" .* pools=([2-9]|\d\d)`, 1)

	for _, w := range c.workers {
		w.signal(syscall.SIGTERM)
	}
	c.signal(syscall.SIGINT)
	for _, w := range c.workers {
		w.exits(0)
		if got := strings.Count(w.stderr.String(), "input received"); got < 1 || got > 2 {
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

func TestKilledProcessesChangeNoResult(t *testing.T) {
	t.Parallel()
	job := newLongJob(t)
	t.Run("a worker", func(t *testing.T) {
		c := startProcessCluster(t)
		c.grow(2)
		test := c.ask(job.args...)
		c.workers[0].stderr.Await(t, "input received", 1)
		c.workers[0].signal(syscall.SIGKILL)
		c.stderr.Await(t, `"shard lost"`, 1)
		wantSameOutput(t, test, job.want)
	})
	t.Run("all the workers", func(t *testing.T) {
		c := startProcessCluster(t)
		c.grow(2)
		test := c.ask(job.args...)
		c.awaitShard()
		c.workers[0].signal(syscall.SIGKILL)
		c.workers[1].signal(syscall.SIGKILL)
		test.stderr.Await(t, "no workers", 1)
		c.workers = nil
		c.grow(2)
		wantSameOutput(t, test, job.want)
	})
	t.Run("the coordinator", func(t *testing.T) {
		c := startProcessCluster(t)
		c.grow(1)
		test := c.ask(job.args...)
		c.awaitShard()
		c.signal(syscall.SIGKILL)
		c.exits(-1)
		c.boot(t)
		wantSameOutput(t, test, job.want)
		c.stderr.Await(t, `"job started" .* stored=[1-9]`, 1)
	})
}

func TestInterruptedTestIsFollowedAndShown(t *testing.T) {
	t.Parallel()
	c := startProcessCluster(t, "--secret-file", newSecretFile(t))
	args := []string{"test", "../../examples/karate.csv", "--model", "configuration"}
	leave := func() (id string, follow, cancel []string) {
		test := c.ask(args...)
		test.stderr.Await(t, "no workers", 1)
		test.signal(syscall.SIGINT)
		test.exits(1)
		advice := test.stderr.Await(t, `Job (\w+) .*\n.*follow it: graphspace (.*)\n.*cancel it: graphspace (.*)\n`, 1)
		return advice[1], strings.Fields(advice[2]), strings.Fields(advice[3])
	}
	id, follow, _ := leave()
	unwanted, followUnwanted, cancel := leave()
	wantMatch(t, c.ask("jobs", "show", id).exits(0), `configuration +34 +231 +999 +waiting at 0%: no workers`)
	wantMatch(t, startProcess(t, append(cancel, "--json")...).exits(0), `"state": "JOB_STATE_CANCELLED"`)
	startProcess(t, followUnwanted...).refuses(1, "was cancelled")

	c.grow(1)
	text := startProcess(t, args...).exits(0)
	if watched, shown := startProcess(t, follow...).exits(0), c.ask("jobs", "show", id).exits(0); watched != text || shown != text {
		t.Errorf("watch printed\n%s\nshow printed\n%s\nand a local test\n%s", watched, shown, text)
	}
	wantSameOutput(t, c.ask("jobs", "show", id, "--json"), startProcess(t, append(args, "--json")...).exits(0))
	wantMatch(t, c.ask("jobs", "list").exits(0), unwanted+`.* cancelled\n`+id+`.* succeeded: rejected, p = 0.00`)
	c.ask("jobs", "delete", id).exits(0)
	c.ask("jobs", "show", id).refuses(exitUsage, "there is no job")
	wantMatch(t, c.ask("workers").exits(0), `\nworker-\w+ +127.0.0.1:\d+ +1 +0 .* ready\n`)
	wantMatch(t, c.ask("workers", "--json").exits(0), `"threads": 1`)
	startProcess(t, "workers", "--coordinator", c.listen).refuses(1, "the same secret")
	startProcess(t, "workers", "--coordinator", c.listen, "--secret-file", newSecretFile(t)).refuses(1, "the same secret")
	startProcess(t, "worker", "--join", c.gossip, "--wait", "1ms", "--secret-file", newSecretFile(t)).refuses(1, "the same secret")
}

func fetch(t *testing.T, address, path string) string {
	t.Helper()
	reply, err := http.Get("http://" + address + path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	body, _ := io.ReadAll(reply.Body) // a short body matches nothing
	return fmt.Sprintf("%d %s", reply.StatusCode, body)
}

func TestOneJobClusterStartsInAnyOrderAndEnds(t *testing.T) {
	t.Parallel()
	c := &processCluster{state: t.TempDir(), file: filepath.Join(t.TempDir(), "addresses")}
	w := startProcess(t, "worker", "--join", "@"+c.file, "--http", "127.0.0.1:0", "--log-format", "json", "--memory", "1GiB")
	monitor := w.stderr.Await(t, `"http":"(.*?)"`, 1)[1]
	wantMatch(t, fetch(t, monitor, "/healthz")+fetch(t, monitor, "/readyz"), `^200 ok\n503`)
	c.boot(t, "--once", "--http", "127.0.0.1:0")
	c.stderr.Await(t, `"worker ready".* memory=1073741824`, 1)
	w.stderr.Await(t, "found a coordinator", 1)
	wantMatch(t, fetch(t, monitor, "/readyz"), `^200`)
	wantMatch(t, fetch(t, c.stderr.Await(t, `http=(\S+)`, 1)[1], "/metrics"), `\ngraphspace_workers 1\n`)
	wantMatch(t, c.ask("test", "../../examples/karate.csv", "--model", "er").exits(0), "rejected")
	w.exits(0)
	c.exits(0)
}

func TestClusterErrorsAndExitCodes(t *testing.T) {
	t.Parallel()
	path := writeRandomEdges(t, 10, 20, func() int { return 1 })
	// No interface has this documentation address, so even a broken check could not bind it.
	for _, flag := range []string{"--listen", "--gossip", "--http"} {
		startProcess(t, "coordinator", "--listen", "127.0.0.1:0", "--gossip", "127.0.0.1:0", flag, "192.0.2.1:0").refuses(2, "secret new")
	}
	secret := newSecretFile(t)
	if info, err := os.Stat(secret); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the secret's file is %v, %v", info, err)
	}
	startProcess(t, "secret", "new", "-o", secret).refuses(2, "exists")
	c := startProcessCluster(t)
	startProcess(t, "worker", "--join", c.gossip, "--secret-file", path).refuses(2, "secret new")
	startProgram(t, "env", secretVariable+"=", "graphspace", "worker", "--join", c.gossip).refuses(2, secretVariable)
	startProcess(t, "worker", "--join", c.gossip, "--threads", "-1").refuses(2, "-1 threads")
	startProcess(t, "coordinator", "--listen", c.listen, "--gossip", "127.0.0.1:0").refuses(1, "another address with --listen")
	c.ask("test", path, "--model", "er", "--samples", "20000000").refuses(2, "samples")

	waiting := c.ask("test", path, "--model", "er", "--wait", "1s")
	waiting.stderr.Await(t, "no workers", 1)
	c.signal(syscall.SIGTERM)
	waiting.refuses(1, "jobs watch")
	c.exits(0)
	startJSONTest(t, path, "--model er --coordinator "+c.listen).refuses(1, "no coordinator answers at "+c.listen)
	startProcess(t, "worker", "--join", "@"+c.file+"-absent", "--wait", "1ms").refuses(1, "no coordinator at")
}
