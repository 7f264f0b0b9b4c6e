package coordinator_test

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/internal/cluster/clustertest"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

func TestEverySpaceGivesTheLocalResultWithAllJobsAtOnce(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	logs := []*clustertest.Log{c.addWorker(1), c.addWorker(2)}
	var jobs []*running
	for _, space := range graph.Spaces() {
		net := randomNetwork(t, 20, 60, space)
		for _, name := range []string{"er", "configuration"} {
			jobs = append(jobs, c.start(t.Context(), newTrial(t, net, gof.Options{Model: name, Samples: 99})))
		}
	}
	for _, r := range jobs {
		check(t, <-r.done)
	}
	for _, log := range logs {
		if got := strings.Count(log.String(), "input received"); got > len(graph.Spaces()) {
			t.Errorf("a worker received 8 graphs %d times", got)
		}
	}
}

func TestBlocksSidesAndGivenModelsGiveTheLocalResult(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	c.addWorker(2)
	const nodes = 24
	blocks, sides := make([]uint32, nodes), make([]uint8, nodes)
	var across []graph.Edge
	for u := range uint32(nodes) {
		blocks[u], sides[u] = 7-u%3, uint8(u%2)
		across = append(across, graph.Edge{From: u, To: (u*u + u + 1 + u%2) % nodes, Weight: int64(1 + u%3)})
	}
	g, err := graph.New(nodes, graph.Space{Directed: true, Multi: true}, across)
	check(t, err)
	for _, net := range []*graph.Network{
		randomNetwork(t, nodes, 90, multigraph), randomNetwork(t, nodes, 60, graph.Space{}), {Graph: g, Sides: sides},
	} {
		for _, name := range []string{"er", "configuration", "sbm"} {
			opts := gof.Options{Model: name, Blocks: blocks, Samples: 99, Tail: gof.Less, Alpha: 0.05}
			check(t, c.run(newTrial(t, net, opts)))
			family, _ := model.Lookup(name)
			opts.Given, err = model.Fit(context.Background(), family, model.Task{Network: net, Blocks: blocks})
			check(t, err)
			opts.Model, opts.Method = "", shard.MonteCarlo
			check(t, c.run(newTrial(t, net, opts)))
		}
	}
}

func TestOrderWithinRowsDoesNotMatter(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	c.addWorker(2)
	for _, space := range []graph.Space{multigraph, {}} {
		net := randomNetwork(t, 30, 200, space)
		g, sorted := net.Graph, newTrial(t, net, gof.Options{Model: "configuration", Samples: 99})
		for u := range g.Nodes() {
			slices.Reverse(g.Row(u))
			if g.Weights != nil {
				slices.Reverse(g.Weights[g.Offsets[u]:g.Offsets[u+1]])
			}
		}
		sorted.request.Input.Graph = g
		check(t, c.run(sorted))
	}
}

func TestResultOverTheMessageLimit(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	c.addWorker(2)
	opts := gof.Options{Model: "er", Statistics: []string{"edev"}, Samples: 600_000}
	check(t, c.run(newTrial(t, randomNetwork(t, 3, 5, multigraph), opts)))
}

func TestJobsBeyondTheLimitWaitTheirTurn(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	tr := newTrial(t, randomNetwork(t, 5, 8, multigraph), gof.Options{Model: "er", Samples: 3, Alpha: 0.25})
	var jobs []*running
	for i := range 129 {
		want := "no workers"
		if i == 128 {
			want = "as many jobs as it can"
		}
		jobs = append(jobs, c.start(t.Context(), tr))
		jobs[i].states.Await(t, want, 1)
	}
	c.addWorker(2)
	for _, r := range jobs {
		check(t, <-r.done)
	}
}

// It runs alone, since it looks at the whole process.
func TestManyClientsLeakNothing(t *testing.T) {
	c := startAlone(t, coordinator.Config{})
	c.addWorker(1)
	c.addWorker(1)
	const clients, nodes = 20, 20_000
	rounds := 10
	if testing.Short() {
		rounds = 2
	}
	// Each job holds at least 80 kB of graph, on the coordinator and on each worker.
	g, err := graph.New(nodes, multigraph, slices.Collect(randomNetwork(t, 30, 200, multigraph).Graph.All()))
	check(t, err)
	trials := make([]trial, clients*rounds)
	for i := range trials {
		trials[i] = newTrial(t, &graph.Network{Graph: g}, gof.Options{Model: "configuration", Statistics: []string{"edev"}, Samples: 9, Alpha: 0.1, Seed: uint64(i)})
	}
	check(t, c.run(trials[0]))
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools of buffers
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, goroutines := heap(), goleak.IgnoreCurrent()
	var running sync.WaitGroup
	for own := range slices.Chunk(trials, rounds) {
		api := c.newClient()
		running.Go(func() {
			defer func() { _ = api.Close() }()
			for _, tr := range own {
				if err := tr.compare(api.Test(t.Context(), tr.request, nil)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
	// One search waits only half a second for goroutines that are ending.
	var leak error
	for range 100 {
		leak = goleak.Find(goroutines, goleak.IgnoreAnyFunction(gossipProbe))
		if leak == nil {
			break
		}
	}
	check(t, leak)
	grown := heap() - before
	t.Logf("the heap grew by %d bytes over %d jobs", grown, len(trials))
	if grown > int64(len(trials))*nodes {
		t.Error("that is more than the jobs' records take")
	}
	runtime.KeepAlive(trials)
}
