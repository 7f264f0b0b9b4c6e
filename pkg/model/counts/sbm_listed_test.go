package counts

import (
	"testing"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
)

func TestListedNodesMatchEnumeration(t *testing.T) {
	for _, space := range graph.Spaces() {
		for _, c := range []struct {
			edges  string
			blocks []uint32
		}{{"01 02 03 04", []uint32{0, 0, 0, 0, 0}}, {"01 02 13 34", []uint32{1, 0, 1, 0, 0}}} {
			g := parse(t, len(c.blocks), space, c.edges)
			law := enumerate(g, false, c.blocks)
			for x := range law {
				if x.graph(t, g.Nodes(), space).Isolated() > 0 {
					delete(law, x)
				}
			}
			whole := mustNew(t, mustFit(t, "sbm", g, nil, c.blocks)).(*blockModel)
			for name, sampler := range map[string]ensemble.Sampler{"walk": newListedWalk(whole, whole.expectedIsolated()).From(g), "redraws": redrawing{whole}.Sampler()} {
				t.Run(spaceName(space)+"/"+c.edges+"/"+name, func(t *testing.T) {
					sample := new(graph.Graph)
					stattest.Follows(t, law.byKey(), 8000, func(i int) string {
						rng := random.For(1, random.Samples, i)
						sampler.Sample(sample, &rng)
						return tinyOf(sample).key()
					})
				})
			}
		}
	}
}

// The heavy block's edges are too many to move one by one.
func TestOnlyEdgesOfSparseBlocksWalk(t *testing.T) {
	edges, blocks := []graph.Edge{{From: 0, To: 1, Weight: 1e12}}, make([]uint32, 40)
	for u := uint32(2); u < 40; u++ {
		edges, blocks[u] = append(edges, graph.Edge{From: u % 2, To: u, Weight: 1}), 1
	}
	g := mustGraph(t, 40, graph.Space{Multi: true}, edges)
	spec := mustFit(t, "sbm", g, nil, blocks)
	sample, rng := new(graph.Graph), random.For(1, random.Samples, 0)
	spec.WithoutIsolatedNodes(mustNew(t, spec)).Walk.From(g).Sample(sample, &rng)
	if err := sample.Check(); err != nil || !spec.Contains(spec.Frame, sample) || sample.Isolated() > 0 {
		t.Errorf("the sample is %v (%v)", sample, err)
	}
}

func TestADenseModelNeedsNoCondition(t *testing.T) {
	spec := &fixed{ensemble.Frame{Name: "er", Nodes: 100}, Estimate{BlockEdges: []graph.Edge{{Weight: 400}}}}
	if spec.WithoutIsolatedNodes(mustNew(t, spec)).KeepsNodes {
		t.Error("a model with 0.02 isolated nodes has a condition")
	}
}
