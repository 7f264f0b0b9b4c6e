package counts

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
)

func TestALegDissolvesADenseCoreAmongLeaves(t *testing.T) {
	const core, leaves = 80, 20_000
	var edges []graph.Edge
	for u := range uint32(core + leaves) {
		for v := u + 1; v < core || u >= core && v == u+1 && v < core+leaves; v++ {
			edges = append(edges, graph.Edge{From: u, To: v, Weight: 1})
		}
	}
	start, g, rng := mustGraph(t, core+leaves, graph.Space{}, edges), new(graph.Graph), random.For(1, random.Samples, 0)
	mustNew(t, mustFit(t, "configuration", start, nil, nil)).Sampler().Sample(g, &rng)
	within := 0
	for e := range g.All() {
		if e.To < core {
			within++
		}
	}
	// Free matching would leave (80·79)²/4m = 431 of the 3,160, and a simple graph has a few less.
	if within < 320 || within > 490 {
		t.Errorf("%d edges lie within the core", within)
	}
}

// Only a larger graph has hubs that come early in a round, and those must come late as often.
func TestARoundIsAsLikelyBackwards(t *testing.T) {
	walked := fitWorkload(t, ensemble.Family{Name: "configuration"}, 2000, graph.Space{}).(*chain)
	w, rng := walked.Sampler().(*curveballWalker), random.For(1, random.Samples, 0)
	stattest.Follows(t, map[uint32]float64{0: 1, 1: 1}, 2000, func(i int) uint32 {
		w.schedule(i%2 == 0, &rng)
		return uint32(2 * slices.IndexFunc(w.nextOrder, func(x uint32) bool { return x&^leads == 0 }) / len(w.nextOrder))
	})
}

// Batches serve only the cache.
func TestBatchesDoNotChangeALeg(t *testing.T) {
	for _, space := range []graph.Space{{}, {Loops: true}, {Directed: true}} {
		m := fitWorkload(t, ensemble.Family{Name: "dcsbm"}, 1500, space)
		var want string
		for _, batches := range []int{1, 7, maxBatches} {
			w, g, rng := m.Sampler().(*curveballWalker), new(graph.Graph), random.For(1, random.Samples, 0)
			w.trader.edgeQueue = newEdgeQueue(w.vertices, w.spec.edges(), batches)
			w.Sample(g, &rng)
			want = cmp.Or(want, fmt.Sprint(g))
			if fmt.Sprint(g) != want {
				t.Errorf("%v: %d batches give another graph than one", space, batches)
			}
		}
	}
}
