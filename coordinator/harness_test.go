package coordinator_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/pkg/client"
	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/pkg/cluster/clustertest"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
	"github.com/graphspace/graphspace/worker"
)

func TestMain(m *testing.M) {
	// A probe under way outlives memberlist's Shutdown, until it times out.
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/hashicorp/memberlist.(*Memberlist).probeNode"))
}

// testCluster is a coordinator in this process, with a client.
type testCluster struct {
	t *testing.T
	*coordinator.Coordinator
	log    *clustertest.Log
	client *client.Client
	stop   func()
}

func startCluster(t *testing.T, cfg coordinator.Config) *testCluster {
	t.Helper()
	t.Parallel()
	c := &testCluster{t: t, log: new(clustertest.Log)}
	cfg.Listen, cfg.Gossip, cfg.Log = "127.0.0.1:0", "127.0.0.1:0", c.log.Logger()
	var err error
	c.Coordinator, err = coordinator.Listen(t.Context(), cfg)
	check(t, err)
	c.stop = background(t, c.Serve)
	c.client, err = client.Dial(c.Addr().String())
	check(t, err)
	t.Cleanup(func() {
		check(t, c.client.Close())
		if t.Failed() {
			t.Log(c.log)
		}
	})
	return c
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
	log := new(clustertest.Log)
	w, err := worker.Listen(c.t.Context(), worker.Config{Join: c.GossipAddr().String(), Threads: threads, Log: log.Logger()})
	check(c.t, err)
	background(c.t, w.Serve)
	c.log.Await(c.t, `"worker ready".* gossip=`+w.GossipAddr().String()+`\b`, 1)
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
	node, err := cluster.Listen(c.t.Context(), cluster.Config{
		Role: cluster.Worker, Listen: "127.0.0.1:0", Gossip: "127.0.0.1:0", Slots: 1, Version: version,
		Log: new(clustertest.Log).Logger(),
	})
	check(c.t, err)
	pb.RegisterWorkerServiceServer(node, fakeWorker{compute: compute})
	stop = background(c.t, func(ctx context.Context) error {
		var joining sync.WaitGroup
		defer joining.Wait()
		joining.Go(func() { node.KeepJoined(ctx, c.GossipAddr()) })
		return node.Serve(ctx)
	})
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
	return &graph.Network{Graph: g, Notes: []string{"read from caf\xe9.csv"}}
}

// running is a trial under way on the cluster.
type running struct {
	notices clustertest.Log
	done    chan error // nil if the result is the local one
}

func (c *testCluster) start(ctx context.Context, tr trial) *running {
	r := &running{done: make(chan error, 1)}
	go func() {
		var last, whole int64
		ordered := true
		got, err := c.client.Test(ctx, tr.request, client.Observer{
			Notice:   func(text string) { fmt.Fprintln(&r.notices, text) },
			Progress: func(done, total int64) { ordered, last, whole = ordered && done >= last, done, total },
		})
		if err == nil && (!ordered || last != whole || whole == 0) {
			err = fmt.Errorf("progress went backwards, or ended at %d of %d", last, whole)
		}
		if err == nil && exactly(got) != exactly(tr.want) {
			err = fmt.Errorf("the cluster gave\n%.3000s\nand a local run\n%.3000s", exactly(got), exactly(tr.want))
		}
		r.done <- err
	}()
	return r
}

func (c *testCluster) run(tr trial) error { return <-c.start(c.t.Context(), tr).done }

// exactly prints every bit of a result. DeepEqual would take NaN to differ from itself.
func exactly(r *gof.Result) string {
	flat := *r
	flat.Mixing = nil
	return fmt.Sprintf("%+v %+v", flat, r.Mixing)
}
