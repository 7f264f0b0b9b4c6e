package mdl

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/internal/planted"
)

func search(t rapid.TB, p Problem) []uint32 {
	t.Helper()
	blocks, err := Search(context.Background(), p)
	if err != nil {
		t.Fatal(err)
	}
	return graph.Classes(blocks)
}

func countOf(blocks []uint32) int { return int(slices.Max(blocks)) + 1 }

// anyProblem has few nodes, of which some may be isolated, and weights up to the heaviest.
func anyProblem(t *rapid.T, nodes int, heaviest int64) Problem {
	n := rapid.IntRange(2, nodes).Draw(t, "nodes")
	p := Problem{DegreeCorrected: rapid.Bool().Draw(t, "corrected"), Seed: rapid.Uint64().Draw(t, "seed"), Threads: 1}
	if rapid.Bool().Draw(t, "bipartite") {
		p.Sides = append([]uint8{1, 0}, rapid.SliceOfN(rapid.Uint8Max(1), n-2, n-2).Draw(t, "sides")...)
	}
	edges := []graph.Edge{edge(0, 1, 1)}
	for range rapid.IntRange(0, 4*n).Draw(t, "edges") {
		e := edge(rapid.IntRange(0, n-1).Draw(t, "from"), rapid.IntRange(0, n-1).Draw(t, "to"), rapid.Int64Range(1, heaviest).Draw(t, "weight"))
		if p.Sides == nil || p.Sides[e.From] != p.Sides[e.To] {
			edges = append(edges, e)
		}
	}
	p.Graph, _ = graph.New(n, rapid.SampledFrom([]graph.Space{directed, undirected}).Draw(t, "space"), edges)
	return p
}

// coarsest is one block, or one for each side.
func coarsest(p Problem) []uint32 {
	blocks := make([]uint32, p.Graph.Nodes())
	for u, side := range p.Sides {
		blocks[u] = uint32(side)
	}
	return blocks
}

func TestMovesAndMergersKeepTheLength(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyProblem(t, 12, 2) // light enough for every q to be exact
		c, start := newSearcher(context.Background(), p), Length(p.Graph, coarsest(p), p.DegreeCorrected)
		for range 20 {
			switch u, r := c.someone(c.order), c.someone(c.used); c.rng.Below(6) {
			case 0:
				c.move(u, c.vacancy())
			case 1:
				c.shrink(len(c.used)-1, math.Inf(1))
			case 2:
				c.trial()
			case 3:
				c.regroup()
			default:
				if c.blocks[r].side == c.side(u) {
					c.move(u, r)
				}
			}
			if want := Length(p.Graph, c.blockOf, p.DegreeCorrected); math.Abs(start+c.length-want) > 1e-4 {
				t.Fatalf("%v has length %g, not %g", c.blockOf, want, start+c.length)
			}
		}
	})
}

func TestSearchKeepsItsPromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyProblem(t, 12, rapid.SampledFrom([]int64{1, 1000, graph.MaxEdges / 50}).Draw(t, "heaviest"))
		if rapid.Bool().Draw(t, "fixed") {
			p.Count = rapid.IntRange(countOf(coarsest(p)), p.Graph.Nodes()).Draw(t, "count")
		}
		blocks := search(t, p)
		if p.Count > 0 && countOf(blocks) != p.Count {
			t.Fatalf("%v is not %d blocks", blocks, p.Count)
		}
		if got, limit := Length(p.Graph, blocks, p.DegreeCorrected), Length(p.Graph, coarsest(p), p.DegreeCorrected); p.Count == 0 && !(got <= limit) {
			t.Fatalf("%v has length %g, and no blocks %g", blocks, got, limit)
		}
		for u, side := range p.Sides {
			if p.Sides[slices.Index(blocks, blocks[u])] != side {
				t.Fatalf("%v mixes the sides %v", blocks, p.Sides)
			}
		}
	})
}

func TestSearchFindsPlantedBlocks(t *testing.T) {
	for name, c := range map[string]struct {
		space     graph.Space
		sizes     []int
		means     [][]float64
		corrected bool // whether the degrees leave something to explain
	}{
		"assortative":       {graph.Space{}, []int{20, 30, 40, 30}, planted.Means(4, 0.5, 0.02), true},
		"disassortative":    {graph.Space{}, []int{30, 30, 30}, planted.Means(3, 0.02, 0.4), true},
		"hub and periphery": {graph.Space{}, []int{15, 80}, [][]float64{{0.9, 0.4}, {0.4, 0.02}}, false},
		"cycle":             {graph.Space{Directed: true}, []int{30, 30, 30}, [][]float64{{0.2, 0.38, 0.02}, {0.02, 0.2, 0.38}, {0.38, 0.02, 0.2}}, true},
		"heavy":             {directed, []int{10, 10, 10}, planted.Means(3, 1.01e6, 1e6), true},
		"none":              {graph.Space{}, []int{100}, planted.Means(1, 0.1, 0), true},
	} {
		g, want := planted.Graph(c.space, c.sizes, c.means, 1)
		for _, corrected := range slices.Compact([]bool{false, c.corrected}) {
			for _, count := range []int{0, len(c.sizes)} {
				if got := search(t, Problem{Graph: g, DegreeCorrected: corrected, Count: count, Seed: 1, Threads: 2}); planted.NMI(got, want) < 0.99 {
					t.Errorf("%s, corrected %t, count %d: %d blocks with NMI %.3f", name, corrected, count, countOf(got), planted.NMI(got, want))
				}
			}
		}
	}
}

func TestSearchStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g, _ := planted.Graph(graph.Space{}, []int{20, 20}, planted.Means(2, 0.5, 0.1), 1)
	for _, count := range []int{0, 7} {
		if _, err := Search(ctx, Problem{Graph: g, Count: count, Threads: 1}); !errors.Is(err, context.Canceled) {
			t.Errorf("count %d: got %v", count, err)
		}
	}
}
