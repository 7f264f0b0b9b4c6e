package blocks_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/blocks"
	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
	"github.com/graphspace/graphspace/pkg/measure"
)

type leidenT interface{ Fatal(...any) }

func leiden(t leidenT, p blocks.Problem) (found []uint32, modularity float64) {
	method, _ := blocks.Lookup("modularity")
	partition, err := method.Infer(context.Background(), p)
	if err != nil {
		t.Fatal(err)
	}
	return partition.Blocks, partition.Scores[0].Value
}

func leidenStatistic(name string, g *graph.Graph, found []uint32) float64 {
	statistic, _ := measure.Lookup(name)
	view := measure.NewView(found)
	view.Reset(g)
	return statistic.Of(view)
}

func TestLeidenRecoversPlantedBlocks(t *testing.T) {
	for i, space := range graph.Spaces() {
		g, want := planted.Graph(space, []int{30, 30, 40, 40}, planted.Means(4, 0.35, 0.02), uint64(i))
		for _, count := range []int{0, 4} {
			if found, _ := leiden(t, blocks.Problem{Graph: g, Count: count}); planted.NMI(found, want) < 0.97 {
				t.Errorf("%v, count %d: NMI %g", space, count, planted.NMI(found, want))
			}
		}
	}
}

// In a graph this large, the plain algorithm fuses some of the blocks for good.
func TestLeidenPartsLargeBlocks(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for a short run")
	}
	const edges = 400_000
	found, _ := leiden(t, blocks.Problem{Graph: workload.Graph(workload.Planted(edges), graph.Space{})})
	if nmi := planted.NMI(found, workload.Blocks(edges)); nmi < 0.98 {
		t.Errorf("%d communities of 10, NMI %g", slices.Max(found)+1, nmi)
	}
}

// Modularity prefers pairs of cliques on a long ring, so the count has to undo that.
func TestLeidenCountPassesTheResolutionLimit(t *testing.T) {
	const cliques, size = 30, 4
	var edges []graph.Edge
	var want []uint32
	for u := range uint32(cliques * size) {
		want = append(want, u/size)
		for v := u + 1; v%size > 0 || v == u+1; v++ {
			edges = append(edges, graph.Edge{From: u, To: v % (cliques * size), Weight: 1})
			if v%size == 0 {
				break
			}
		}
	}
	g, _ := graph.New(cliques*size, graph.Space{}, edges)
	if found, _ := leiden(t, blocks.Problem{Graph: g}); slices.Max(found) >= 20 {
		t.Errorf("%d communities, where the optimum has 15", slices.Max(found)+1)
	}
	if found, _ := leiden(t, blocks.Problem{Graph: g, Count: cliques}); !slices.Equal(found, want) {
		t.Errorf("got %v, want the cliques", found)
	}
}

func TestLeidenSplitsCommunitiesBySide(t *testing.T) {
	g, want := planted.Graph(graph.Space{}, []int{20, 25, 30, 20},
		[][]float64{{0, 0.5, 0, 0.02}, {0.5, 0, 0.02, 0}, {0, 0.02, 0, 0.5}, {0.02, 0, 0.5, 0}}, 1)
	var sides []uint8
	for _, block := range want {
		sides = append(sides, uint8(block%2))
	}
	for _, count := range []int{0, 4} {
		if found, _ := leiden(t, blocks.Problem{Graph: g, Sides: sides, Count: count}); !slices.Equal(found, graph.Classes(want)) {
			t.Errorf("count %d: NMI %g", count, planted.NMI(found, want))
		}
	}
}

func leidenProblem(t *rapid.T) blocks.Problem {
	n := rapid.IntRange(2, 14).Draw(t, "nodes")
	space := rapid.SampledFrom(graph.Spaces()).Draw(t, "space")
	p := blocks.Problem{Seed: rapid.Uint64().Draw(t, "seed")}
	if rapid.Bool().Draw(t, "bipartite") {
		p.Sides = append([]uint8{0, 1}, rapid.SliceOfN(rapid.Uint8Range(0, 1), n-2, n-2).Draw(t, "sides")...)
	}
	list, node := graph.EdgeList{Singles: []graph.Pair{graph.PairOf(0, 1)}}, rapid.Uint32Range(0, uint32(n-1))
	for range rapid.IntRange(0, 25).Draw(t, "edges") {
		if u, v := node.Draw(t, "from"), node.Draw(t, "to"); (u != v || space.Loops) && (p.Sides == nil || p.Sides[u] != p.Sides[v]) {
			list.Add(u, v, rapid.SampledFrom([]int64{1, 1, 3, 1e13}).Draw(t, "weight"))
		}
	}
	p.Graph = new(graph.Graph)
	list.Build(p.Graph, n, space)
	if !space.Multi {
		p.Graph.Weights = nil
	}
	p.Graph.Sort()
	return p
}

func TestLeidenKeepsItsPromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := leidenProblem(t)
		g := p.Graph
		for p.Count = 0; p.Count <= g.Nodes(); p.Count++ {
			if p.Count == 1 && p.Sides != nil {
				continue
			}
			found, score := leiden(t, p)
			if p.Count > 0 && int(slices.Max(found))+1 != p.Count {
				t.Fatalf("asked for %d blocks, got %v", p.Count, found)
			}
			for u, side := range p.Sides {
				if p.Sides[slices.Index(found, found[u])] != side {
					t.Fatalf("a block of %v has both sides", found)
				}
			}
			if want := leidenStatistic("modularity", g, found); p.Sides == nil && !(math.Abs(score-want) < 1e-12) {
				t.Fatalf("the score is %g, and the statistic %g", score, want)
			}
		}
	})
}

// Without the edges between communities, each is one component. The isolated nodes share a block.
func TestLeidenCommunitiesAreConnected(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := leidenProblem(t)
		p.Sides = nil
		found, _ := leiden(t, p)
		g, want := p.Graph, float64(slices.Max(found)+1)
		out, in := g.Degrees()
		for u := range out {
			if out[u]+in[u] == 0 && slices.Index(found, found[u]) < u {
				want++
			}
		}
		within, _ := graph.New(g.Nodes(), g.Space,
			slices.DeleteFunc(slices.Collect(g.All()), func(e graph.Edge) bool { return found[e.From] != found[e.To] }))
		if got := leidenStatistic("components", within, nil); got != want {
			t.Fatalf("%v has %g components, want %g", found, got, want)
		}
	})
}

func TestLeidenGivesIsolatedNodesOneBlock(t *testing.T) {
	g, _ := graph.New(7, graph.Space{Multi: true}, []graph.Edge{{From: 0, To: 1, Weight: 5}, {From: 3, To: 4, Weight: 1}})
	for count, want := range map[int][]uint32{0: {0, 0, 1, 2, 2, 1, 1}, 2: {0, 0, 1, 1, 1, 1, 1}} {
		if found, _ := leiden(t, blocks.Problem{Graph: g, Count: count}); !slices.Equal(found, want) {
			t.Errorf("count %d: got %v, want %v", count, found, want)
		}
	}
}

func TestLeidenHeedsTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g, _ := planted.Graph(graph.Space{}, []int{20}, planted.Means(1, 0.3, 0), 1)
	method, _ := blocks.Lookup("leiden")
	for _, count := range []int{0, 3} {
		if _, err := method.Infer(ctx, blocks.Problem{Graph: g, Count: count}); !errors.Is(err, context.Canceled) {
			t.Errorf("count %d: %v", count, err)
		}
	}
}

// The values are the best of ten runs of igraph's Leiden, each until it converged.
func TestLeidenOnPublishedNetworks(t *testing.T) {
	const dir = "../../../shared/data"
	if _, err := os.Stat(dir); err != nil || testing.Short() {
		t.Skip("the published networks are not here, or the run is short")
	}
	for file, want := range map[string]float64{
		"karate.gml": 0.419790, "dolphins.gml": 0.527610, "football.gml": 0.604570, "polbooks.gml": 0.527237,
		"netscience.gml": 0.959900, "CA-GrQc.txt": 0.868088, "email-Eu-core.txt": 0.417482,
	} {
		net, err := graphio.ReadFile(filepath.Join(dir, file), graphio.Options{Directed: graphio.No, Multi: graphio.No, Loops: graphio.No})
		if err != nil {
			t.Fatal(err)
		}
		if _, got := leiden(t, blocks.Problem{Graph: net.Graph, Seed: 1}); got < want-5e-4 {
			t.Errorf("%s: modularity %.6f, igraph has %.6f", file, got, want)
		}
	}
}

func BenchmarkLeiden(b *testing.B) {
	for name, pairs := range map[string]func(int) []graph.Pair{"planted": workload.Planted, "skewed": workload.Skewed} {
		b.Run(name, func(b *testing.B) {
			p := blocks.Problem{Graph: workload.Graph(pairs(1_000_000), graph.Space{})}
			for b.Loop() {
				_, modularity := leiden(b, p)
				b.ReportMetric(modularity, "modularity")
			}
		})
	}
}
