package coordinator_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/pkg/cluster/clustertest"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/shard"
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
			opts.Given, err = model.Fit(name, net.Graph, net.Sides, blocks)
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
			if slices.Reverse(g.Row(u)); g.Weights != nil {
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
	tr := smallTrial(t)
	var jobs []*running
	for i := range 33 {
		want := "no workers"
		if i == 32 {
			want = "as many tests as it can"
		}
		jobs = append(jobs, c.start(t.Context(), tr))
		jobs[i].notices.Await(t, want, 1)
	}
	c.addWorker(2)
	for _, r := range jobs {
		check(t, <-r.done)
	}
}
