package mdl

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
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
		s, start := newSearcher(context.Background(), p, false), Length(p.Graph, coarsest(p), p.DegreeCorrected)
		for range 20 {
			switch u, r := s.pick(s.order), s.pick(s.used); s.rng.Below(6) {
			case 0:
				s.move(u, s.emptyBlock())
			case 1:
				s.shrink(len(s.used)-1, math.Inf(1))
			case 2:
				s.splitMergeTrial()
			case 3:
				s.moveClusters()
			default:
				if s.blocks[r].side == s.side(u) {
					s.move(u, r)
				}
			}
			if want := Length(p.Graph, s.blockOf, p.DegreeCorrected); math.Abs(start+s.length-want) > 1e-4 {
				t.Fatalf("%v has length %g, not %g", s.blockOf, want, start+s.length)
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

// shortest tries every partition that keeps the blocks so far.
func shortest(p Problem, blocks []uint32, count int) float64 {
	least := math.Inf(1)
	if len(blocks) == p.Graph.Nodes() {
		if p.Count == 0 || p.Count == count {
			return Length(p.Graph, blocks, p.DegreeCorrected)
		}
		return least
	}
	for r := range count + 1 {
		if p.Sides == nil || r == count || p.Sides[slices.Index(blocks, uint32(r))] == p.Sides[len(blocks)] {
			least = min(least, shortest(p, append(blocks, uint32(r)), max(count, r+1)))
		}
	}
	return least
}

func TestSearchFindsTheMinimumOfTinyGraphs(t *testing.T) {
	if testing.Short() {
		t.Skip("it tries every partition")
	}
	rapid.Check(t, func(t *rapid.T) {
		p := anyProblem(t, 7, 4)
		if rapid.Bool().Draw(t, "fixed") {
			p.Count = rapid.IntRange(2, p.Graph.Nodes()).Draw(t, "count")
		}
		if got, want := Length(p.Graph, search(t, p), p.DegreeCorrected), shortest(p, nil, 0); got > want+2*sameLength {
			t.Fatalf("got %g, and the minimum is %g", got, want)
		}
	})
}

// No node would leave its clique alone.
func TestSearchSortsCliquesBySize(t *testing.T) {
	var edges []graph.Edge
	var bySize []uint32
	for i := range 40 {
		for first, size := len(bySize), 4+3*(i%2); len(bySize) < first+size; bySize = append(bySize, uint32(size)) {
			for u := first; u < len(bySize); u++ {
				edges = append(edges, edge(u, len(bySize), 1))
			}
		}
	}
	g := build(t, len(bySize), graph.Space{}, edges)
	blocks := search(t, Problem{Graph: g, DegreeCorrected: true, Seed: 1})
	for e := range g.All() {
		if blocks[e.From] != blocks[e.To] || bySize[slices.Index(blocks, blocks[e.From])] != bySize[e.From] {
			t.Fatalf("%v cuts a clique, or mixes sizes", blocks)
		}
	}
}

// ringOfBlocks joins each node to the next, and to random ones of its own block, which is its number modulo blocks.
func ringOfBlocks(t *testing.T, nodes, blocks int, weight func(*random.Stream) int64) (*graph.Graph, []uint32) {
	rng, truth := random.For(1, random.Output, 0), make([]uint32, nodes)
	var edges []graph.Edge
	for u := range truth {
		truth[u] = uint32(u % blocks)
		edges = append(edges, edge(u, (u+1)%nodes, weight(&rng)))
		for range 4 {
			edges = append(edges, edge(u, int(rng.Below(uint64(nodes/blocks)))*blocks+u%blocks, weight(&rng)))
		}
	}
	return build(t, nodes, undirected, edges), truth
}

func single(*random.Stream) int64 { return 1 }

func TestManyBlocksOnAnyThreads(t *testing.T) {
	if testing.Short() {
		t.Skip("threads start only on large graphs")
	}
	g, truth := ringOfBlocks(t, 9000, 150, single)
	blocks := search(t, Problem{Graph: g, Seed: 1, Threads: 1})
	if got, want := Length(g, blocks, false), Length(g, truth, false); got > want {
		t.Errorf("%d blocks have length %g, and those planted %g", countOf(blocks), got, want)
	}
	if !slices.Equal(blocks, search(t, Problem{Graph: g, Seed: 1, Threads: 3})) {
		t.Error("the blocks depend on the threads")
	}
}

func TestHeavyWeightsGiveEachNodeABlock(t *testing.T) {
	g, _ := ringOfBlocks(t, 150, 1, func(rng *random.Stream) int64 { return int64(rng.Below(1e12)) })
	if got := countOf(search(t, Problem{Graph: g, DegreeCorrected: true, Seed: 1})); got != 150 {
		t.Errorf("got %d blocks", got)
	}
}

func TestCountBeyondTheSearch(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes thousands of blocks")
	}
	g, _ := ringOfBlocks(t, maxBlocks+20, 1, single)
	if got := countOf(search(t, Problem{Graph: g, Count: maxBlocks + 10, Seed: 1})); got != maxBlocks+10 {
		t.Errorf("got %d blocks", got)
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

// In a sparse periphery, blocks that fit only noise make a deep local minimum.
func TestASparsePeripheryStaysWhole(t *testing.T) {
	if testing.Short() {
		t.Skip("one thread of arithmetic")
	}
	for seed := range uint64(8) {
		g, _ := planted.Graph(graph.Space{}, []int{500, 1500}, [][]float64{{0.0275, 0.005}, {0.005, 0.0025}}, seed)
		if found, err := Search(t.Context(), Problem{Graph: g, Seed: seed, Threads: 1}); err != nil || slices.Max(graph.Classes(found)) != 1 {
			t.Errorf("seed %d: found %d blocks (%v), want 2", seed, slices.Max(graph.Classes(found))+1, err)
		}
	}
}

// Blocks in a line are found one by one, long after the first descent.
func TestSearchGoesOnWhileItFindsRanks(t *testing.T) {
	if testing.Short() {
		t.Skip("one thread of arithmetic")
	}
	means := planted.Means(6, 0.0003, 0.0003)
	for r := range means {
		for s := range r {
			means[s][r] = 0.007
		}
	}
	g, truth := planted.Graph(graph.Space{Directed: true}, slices.Repeat([]int{400}, 6), means, 1)
	for seed := range uint64(2) {
		if got, want := Length(g, search(t, Problem{Graph: g, DegreeCorrected: true, Seed: seed}), true), Length(g, truth, true); got > want {
			t.Errorf("seed %d: got length %g, and the planted blocks have %g", seed, got, want)
		}
	}
}
