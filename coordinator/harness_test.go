package coordinator_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/cluster/clustertest"
	"github.com/graphspace/graphspace/pkg/client"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
	"github.com/graphspace/graphspace/worker"
)

// A probe under way outlives memberlist's Shutdown, until it times out.
const gossipProbe = "github.com/hashicorp/memberlist.(*Memberlist).probeNode"

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction(gossipProbe)) }

// testCluster is a coordinator in this process, with a client.
type testCluster struct {
	t *testing.T
	*coordinator.Coordinator
	cfg     coordinator.Config
	address string
	log     *clustertest.Log
	client  *client.Client
	stop    func()
}

func startCluster(t *testing.T, cfg coordinator.Config) *testCluster {
	t.Helper()
	t.Parallel()
	return startAlone(t, cfg)
}

func startAlone(t *testing.T, cfg coordinator.Config) *testCluster {
	t.Helper()
	c := &testCluster{t: t, log: new(clustertest.Log), cfg: cfg}
	c.cfg.Listen, c.cfg.Gossip, c.cfg.Log = "127.0.0.1:0", "127.0.0.1:0", c.log.Logger()
	c.address = filepath.Join(t.TempDir(), "addresses")
	c.boot()
	c.client = c.newClient()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(c.log)
		}
	})
	return c
}

// boot starts the coordinator, at new ports each time.
func (c *testCluster) boot() {
	c.t.Helper()
	var err error
	c.Coordinator, err = coordinator.Listen(c.t.Context(), c.cfg)
	check(c.t, err)
	c.stop = background(c.t, c.Serve)
	text, err := json.Marshal(c.Addresses())
	check(c.t, errors.Join(err, os.WriteFile(c.address, text, 0o600)))
}

func (c *testCluster) newClient() *client.Client {
	api, err := client.New(client.Config{Address: "@" + c.address, Secret: c.cfg.Secret})
	check(c.t, err)
	c.t.Cleanup(func() { _ = api.Close() })
	return api
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// background runs serve until stop is called or the test ends.
func background(t *testing.T, serve func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- serve(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return stop
}

func (c *testCluster) addWorker(threads int) *clustertest.Log {
	c.t.Helper()
	return c.addWorkerWith(worker.Config{Threads: threads})
}

func (c *testCluster) addWorkerWith(cfg worker.Config) *clustertest.Log {
	c.t.Helper()
	log := new(clustertest.Log)
	cfg.Join, cfg.Secret, cfg.Log = "@"+c.address, c.cfg.Secret, log.Logger()
	w, err := worker.Listen(c.t.Context(), cfg)
	check(c.t, err)
	background(c.t, w.Serve)
	c.log.Await(c.t, `"worker ready".* gossip=`+w.Addresses().Gossip.String()+`\b`, 1)
	return log
}

// fakeWorker answers each task with a function.
type fakeWorker struct {
	pb.UnimplementedWorkerServiceServer
	compute func(pb.WorkerService_ComputeServer) error
}

func (f fakeWorker) Compute(stream pb.WorkerService_ComputeServer) error { return f.compute(stream) }

func (c *testCluster) addFake(version int, compute func(pb.WorkerService_ComputeServer) error) (stop func()) {
	c.t.Helper()
	node, err := cluster.Listen(c.t.Context(), cluster.Config{Role: cluster.Worker, Join: "@" + c.address, Slots: 1, Memory: 1 << 30, Version: version})
	check(c.t, err)
	pb.RegisterWorkerServiceServer(node, fakeWorker{compute: compute})
	stop = background(c.t, func(ctx context.Context) error { return node.Serve(ctx, func() {}) })
	c.log.Await(c.t, `"worker (ready|refused).* worker=`+node.Self().Name, 1)
	return stop
}

// trial is a test, and the result that it has locally.
type trial struct {
	request *gof.Request
	want    *gof.Result
}

func newTrial(t *testing.T, net *graph.Network, opts gof.Options) trial {
	t.Helper()
	request, err := gof.NewRequest(net, opts)
	check(t, err)
	want, err := gof.Test(t.Context(), net, opts)
	check(t, err)
	return trial{request, want}
}

var multigraph = graph.Space{Directed: true, Multi: true, Loops: true}

func smallTrial(t *testing.T) trial {
	return newTrial(t, randomNetwork(t, 30, 200, multigraph), gof.Options{Model: "configuration", Samples: 199, Seed: 5})
}

func randomNetwork(t *testing.T, nodes, edges int, space graph.Space) *graph.Network {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	var list []graph.Edge
	for seen := make(map[graph.Pair]bool); len(list) < edges; {
		u, v := uint32(rng.IntN(nodes)), uint32(rng.IntN(nodes))
		pair := graph.PairOf(min(u, v), max(u, v))
		if (space.Loops || u != v) && (space.Multi || !seen[pair]) {
			list, seen[pair] = append(list, graph.Edge{From: u, To: v, Weight: 1}), true
		}
	}
	g, err := graph.New(nodes, space, list)
	check(t, err)
	return &graph.Network{Graph: g, Notes: []string{"read from café.csv"}}
}

// running is a trial under way on the cluster.
type running struct {
	states clustertest.Log // a line for each: the job's id, its progress and its reason
	done   chan error      // nil if the result is the local one
}

func (r *running) id(t *testing.T) string { return r.states.Await(t, `^\w+`, 1)[0] }

func (c *testCluster) start(ctx context.Context, tr trial) *running {
	r := &running{done: make(chan error, 1)}
	go func() {
		r.done <- tr.compare(c.client.Test(ctx, tr.request, func(job *pb.Job) {
			fmt.Fprintln(&r.states, job.GetId(), job.GetProgress(), job.GetReason())
		}))
	}()
	return r
}

func (c *testCluster) run(tr trial) error { return <-c.start(c.t.Context(), tr).done }

func (tr trial) compare(got *gof.Result, err error) error {
	if err == nil && exactly(got) != exactly(tr.want) {
		return fmt.Errorf("the cluster gave\n%.3000s\nand a local run\n%.3000s", exactly(got), exactly(tr.want))
	}
	return err
}

// exactly prints every bit of a result. DeepEqual would take NaN to differ from itself.
func exactly(r *gof.Result) string {
	flat := *r
	flat.Mixing = nil
	return fmt.Sprintf("%+v %+v", flat, r.Mixing)
}
