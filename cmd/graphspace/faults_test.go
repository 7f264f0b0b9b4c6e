//go:build faults

package main

// These tests are slow, and need root, iproute2, grpcurl, and a python3 with
// grpcio and grpcio-tools. Run them with:
//
//	go test -tags faults -run Fault ./cmd/graphspace

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// system runs a command to its end, even while the test is cleaning up.
func system(t *testing.T, format string, args ...any) {
	t.Helper()
	words := strings.Fields(fmt.Sprintf(format, args...))
	if out, err := exec.Command(words[0], words[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", words, err, out)
	}
}

func TestFaultFrozenWorker(t *testing.T) {
	t.Parallel()
	job, c := newLongJob(t), startProcessCluster(t)
	c.grow(2)
	test := c.ask(job.args...)
	c.workers[0].stderr.Await(t, "input received", 1)
	c.workers[0].signal(syscall.SIGSTOP)
	wantSameOutput(t, test, job.want)
	c.stderr.Await(t, `"shard (lost|overtaken)"`, 1)

	// Once thawed, it is of use again.
	c.stderr.Await(t, `"worker left"`, 1)
	c.workers[0].signal(syscall.SIGCONT)
	c.workers[1].signal(syscall.SIGTERM)
	c.workers[1].exits(0)
	wantSameOutput(t, c.ask(job.args...), job.want)
}

func TestFaultFullDisk(t *testing.T) {
	t.Parallel()
	job, c := newLongJob(t), &processCluster{state: t.TempDir(), file: filepath.Join(t.TempDir(), "addresses")}
	system(t, "mount -t tmpfs -o size=4m tmpfs %s", c.state)
	t.Cleanup(func() { system(t, "umount %s", c.state) })
	c.boot(t)
	c.grow(1)
	test := c.ask(job.args...)
	c.awaitShard()
	ballast := filepath.Join(c.state, "ballast")
	if os.WriteFile(ballast, make([]byte, 4<<20), 0o600) == nil {
		t.Fatal("the disk is not full")
	}
	test.stderr.Await(t, "paused .* no space left", 1)
	c.ask(job.args...).refuses(1, "no space left")

	// It even restarts on the full disk.
	c.signal(syscall.SIGKILL)
	c.exits(-1)
	c.boot(t)
	c.stderr.Await(t, `(?s)stored=[1-9].*"job paused"`, 1)
	if err := os.Remove(ballast); err != nil {
		t.Fatal(err)
	}
	wantSameOutput(t, test, job.want)
}

// host is a network namespace, whose only link leads to one other.
type host struct {
	t        *testing.T
	name, ip string
}

func newHosts(t *testing.T, tag string) (a, b host) {
	name := fmt.Sprint("graphspace-", os.Getpid(), tag)
	a, b = host{t, name + "-a", "192.0.2.1"}, host{t, name + "-b", "192.0.2.2"}
	for _, h := range []host{a, b} {
		system(t, "ip netns add %s", h.name)
		t.Cleanup(func() { system(t, "ip netns delete %s", h.name) })
	}
	system(t, "ip -n %s link add wire type veth peer name wire netns %s", a.name, b.name)
	for _, h := range []host{a, b} {
		system(t, "ip -n %s address add %s/24 dev wire", h.name, h.ip)
		system(t, "ip -n %s link set wire up", h.name)
		system(t, "ip -n %s link set lo up", h.name)
	}
	return a, b
}

func (h host) start(words ...string) *process {
	return startProgram(h.t, "ip", append([]string{"netns", "exec", h.name}, words...)...)
}

func TestFaultPartition(t *testing.T) {
	t.Parallel()
	job, secret := newLongJob(t), "--secret-file="+newSecretFile(t)
	a, b := newHosts(t, "-partition")
	c := &processCluster{state: t.TempDir()}
	c.process = a.start("graphspace", "coordinator", secret, "--listen", ":7460", "--gossip", ":7461", "--state", c.state)
	w := b.start("graphspace", "worker", secret, "--join", a.ip+":7461", "--threads", "1")
	c.stderr.Await(t, `"worker ready".* gossip=`+b.ip, 1)
	// The client is cut off too.
	test := b.start(slices.Concat([]string{"graphspace"}, job.args, []string{secret, "--coordinator", a.ip + ":7460"})...)
	c.awaitShard()

	// Frames to a hardware address that nobody has vanish without a word.
	for _, pair := range [][2]host{{a, b}, {b, a}} {
		system(t, "ip -n %s neighbour replace %s dev wire lladdr 02:00:00:00:00:01", pair[0].name, pair[1].ip)
	}
	c.stderr.Await(t, `"shard lost"`, 1)
	c.stderr.Await(t, `"worker left"`, 1)
	time.Sleep(45 * time.Second) // the fault itself: gossip forgets the dead within 30 seconds
	test.stderr.Await(t, "no coordinator answers", 1)
	for _, pair := range [][2]host{{a, b}, {b, a}} {
		system(t, "ip -n %s neighbour delete %s dev wire", pair[0].name, pair[1].ip)
	}
	wantSameOutput(t, test, job.want)
	w.stderr.Await(t, "found a coordinator", 2)
}

func TestFaultNameThatAppearsAndMoves(t *testing.T) {
	t.Parallel()
	secret, hosts := "--secret-file="+newSecretFile(t), filepath.Join(t.TempDir(), "hosts")
	a, b := newHosts(t, "-name")
	name := func(ip string) {
		if err := os.WriteFile(hosts, []byte(ip+" head\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// ip gives each process its own mounts.
	named := func(args ...string) *process {
		return b.start(append([]string{"sh", "-c", `mount --bind "$0" /etc/hosts && exec graphspace "$@"`, hosts}, args...)...)
	}
	name("#")
	a.start("graphspace", "coordinator", secret, "--advertise", a.ip)
	w := named("worker", secret, "--join", "head:7461")
	w.stderr.Await(t, "cannot resolve", 1)
	name(b.ip)
	test := named("test", "../../examples/karate.csv", "--model", "er", secret, "--coordinator", "head:7460", "--wait", "2m")
	w.addresses()
	test.stderr.Await(t, "no coordinator answers", 1)
	name(a.ip)
	test.exits(0)

	// Nothing could leave the namespace if these were not refused.
	b.start("graphspace", "worker", "--join", a.ip+":7461").refuses(2, "secret new")
	b.start("graphspace", "workers", "--coordinator", a.ip+":7460").refuses(2, "secret new")
	b.start("graphspace", "coordinator", "--listen", ":7460").refuses(2, "secret new")
}

func TestFaultThirtyTwoWorkers(t *testing.T) {
	t.Parallel()
	job, c := newLongJob(t), startProcessCluster(t, "--secret-file", newSecretFile(t))
	for range 32 {
		c.workers = append(c.workers, startProcess(t, append([]string{"worker", "--join", c.gossip, "--threads", "1"}, c.flags...)...))
	}
	c.stderr.Await(t, `"worker ready"`, 32)
	wantSameOutput(t, c.ask(job.args...), job.want)
	if listed := c.ask("workers").exits(0); strings.Count(listed, " ready\n") != 32 {
		t.Errorf("the workers are\n%s", listed)
	}
	for _, w := range c.workers {
		w.stderr.Await(t, "input received", 1)
	}
}

func TestFaultOutsideClientsOverTLS(t *testing.T) {
	t.Parallel()
	c, pems := startProcessCluster(t, "--secret-file", newSecretFile(t)), t.TempDir()
	c.grow(2)
	startProcess(t, append([]string{"secret", "export", "-o", pems}, c.flags...)...).exits(0)
	// A result and then a graph over 4 MiB. Every node has an edge, or a local run would not count it.
	for _, size := range []struct{ nodes, pairs, samples int }{{10, 20, 600_000}, {100_000, 900_000, 99}} {
		edges := writeRandomEdges(t, size.nodes, size.pairs, func() int { return 1 })
		samples := fmt.Sprint("--samples=", size.samples)
		var got, want pb.TestResult
		decode(t, startJSONTest(t, edges, "--directed --simple --no-loops --model er --stat edev,reciprocity "+samples).exits(0), &want)
		decode(t, startProgram(t, "python3", "-B", "../../examples/python/run_test.py", edges, "--directed", "--stat=edev,reciprocity", samples,
			"--coordinator", c.listen, "--tls", pems).exits(0), &got)
		want.Graph.Notes = nil
		if !proto.Equal(&got, &want) {
			t.Errorf("%v: Python got another result than a local run", size)
		}
	}

	trusting := []string{"-cacert", pems + "/ca.pem", "-authority", "graphspace"}
	grpcurl := func(method, request string) *process {
		return startProgram(t, "grpcurl", append(slices.Clone(trusting), "-cert", pems+"/client.pem", "-key", pems+"/client-key.pem",
			"-d", request, c.listen, "graphspace.v1.CoordinatorService/"+method)...)
	}
	var submitted struct{ Job struct{ ID string } }
	if err := json.Unmarshal([]byte(grpcurl("SubmitJob", `{"settings": {"model": "er", "statistics": ["edev"], "samples": 600000},
		"input": {"graph": {"multi": true, "sources": [0, 1, 1], "targets": [1, 2, 2]}}}`).exits(0)), &submitted); err != nil {
		t.Fatal(err)
	}
	events := grpcurl("WatchJob", `{"id": "`+submitted.Job.ID+`"}`).exits(0)
	if !strings.Contains(events, `"result": {`) || strings.Count(events, "\n") < 600_000 {
		t.Errorf("grpcurl printed\n%.2000s", events)
	}
	startProgram(t, "grpcurl", append(trusting, "-connect-timeout", "2", c.listen, "list")...).exits(1)
}

func decode(t *testing.T, text string, into proto.Message) {
	t.Helper()
	if err := protojson.Unmarshal([]byte(text), into); err != nil {
		t.Fatal(err)
	}
}
