package blocks_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/blocks"
	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

func spectralBlocks(t rapid.TB, p blocks.Problem) (found []uint32, count int) {
	t.Helper()
	method, _ := blocks.Lookup("spectral")
	partition, err := method.Infer(context.Background(), p)
	if err != nil {
		t.Fatal(err)
	}
	for _, score := range partition.Scores {
		if math.IsNaN(score.Value) || math.IsInf(score.Value, 0) {
			t.Fatalf("%s is %v", score.Name, score.Value)
		}
	}
	return partition.Blocks, int(slices.Max(partition.Blocks)) + 1
}

type spectralCase struct {
	name   string
	space  graph.Space
	sizes  []int
	means  [][]float64
	first  int                        // the blocks on the first side, if it is bipartite
	weight func(*random.Stream) int64 // if set, it gives every pair's weight
}

func (c spectralCase) draw(seed uint64) (p blocks.Problem, truth []uint32) {
	p.Graph, truth = planted.Graph(c.space, c.sizes, c.means, seed)
	rng := random.For(seed, random.Samples, 0)
	for i := 0; c.weight != nil && i < p.Graph.Pairs(); i++ {
		p.Graph.Space.Multi, p.Graph.Weights = true, append(p.Graph.Weights, c.weight(&rng))
	}
	for u := 0; c.first > 0 && u < len(truth); u++ {
		p.Sides = append(p.Sides, uint8(min(int(truth[u])/c.first, 1)))
	}
	p.Seed = seed
	return p, truth
}

func spectralCases() []spectralCase {
	directed, multi := graph.Space{Directed: true}, graph.Space{Multi: true, Loops: true}
	heavyTail := func(rng *random.Stream) int64 { return int64(1 / rng.Float64()) }
	one := func(mean float64) [][]float64 { return [][]float64{{mean}} }
	return []spectralCase{
		{name: "assortative", sizes: []int{50, 50, 50, 50}, means: planted.Means(4, 0.3, 0.02)},
		{name: "directed", space: directed, sizes: []int{50, 50, 50}, means: planted.Means(3, 0.2, 0.03)},
		{name: "two by three", first: 2, sizes: []int{40, 40, 30, 30, 30}, means: [][]float64{
			{0, 0, .6, .05, .5}, {0, 0, .05, .6, .5}, {.6, .05, 0, 0, 0}, {.05, .6, 0, 0, 0}, {.5, .5, 0, 0, 0}}},
		{name: "no structure", sizes: []int{200}, means: one(0.05)},
		{name: "unequal", sizes: []int{120, 50, 25}, means: [][]float64{{.2, .02, .02}, {.02, .4, .02}, {.02, .02, .7}}},
		{name: "disassortative", sizes: []int{50, 50, 50}, means: planted.Means(3, 0.02, 0.3)},
		{name: "repeated eigenvalues", sizes: slices.Repeat([]int{8}, 20), means: planted.Means(20, 1, 0)},
		{name: "clique beside a sparser part", sizes: []int{100, 60}, means: [][]float64{{1, 0}, {0, .4}}},
		{name: "dense", sizes: []int{40, 40}, means: planted.Means(2, 0.9, 0.5)},
		{name: "weights alone", space: multi, sizes: []int{30, 30, 30}, means: planted.Means(3, 24, 18)},
		{name: "heavy-tailed weights", sizes: []int{60, 60}, means: planted.Means(2, 0.3, 0.03), weight: heavyTail},
		{name: "direction alone", space: directed, sizes: []int{50, 50, 50}, means: [][]float64{{.2, .39, .01}, {.01, .2, .39}, {.39, .01, .2}}},
		{name: "cycle", space: directed, sizes: []int{40, 40, 40, 40}, means: [][]float64{
			{.01, .3, .01, .01}, {.01, .01, .3, .01}, {.01, .01, .01, .3}, {.3, .01, .01, .01}}},
		{name: "no structure, sparse", sizes: []int{400}, means: one(0.006)},
		{name: "no structure, dense", sizes: []int{60}, means: one(0.6)},
		{name: "no structure, directed", space: directed, sizes: []int{150}, means: one(0.05)},
		{name: "no structure, Poisson", space: multi, sizes: []int{60}, means: one(50)},
		{name: "no structure, heavy-tailed", sizes: []int{200}, means: one(0.05), weight: heavyTail},
		{name: "no structure, bipartite", first: 1, sizes: []int{200, 40}, means: planted.Means(2, 0, 0.1)},
	}
}

func TestSpectralRecoversPlantedBlocks(t *testing.T) {
	cases := spectralCases()
	if testing.Short() {
		cases = cases[:4]
	}
	for _, c := range cases {
		for _, asked := range []int{0, len(c.sizes)} {
			p, truth := c.draw(1)
			p.Count = asked
			found, count := spectralBlocks(t, p)
			if nmi := planted.NMI(found, truth); count != len(c.sizes) || nmi < 0.85 {
				t.Errorf("%s, asked for %d: %d blocks of %d, with NMI %.3f", c.name, asked, count, len(c.sizes), nmi)
			}
		}
	}
}

func TestSpectralGivesIsolatedNodesNoBlockOfTheirOwn(t *testing.T) {
	g, truth := planted.Graph(graph.Space{}, []int{40, 30, 50}, [][]float64{{.4, .02, 0}, {.02, .5, 0}, {0, 0, 0}}, 1)
	for u := range truth {
		truth[u] %= 2
	}
	if found, _ := spectralBlocks(t, blocks.Problem{Graph: g}); !slices.Equal(found, graph.Classes(truth)) {
		t.Errorf("found %v, want %v", found, graph.Classes(truth))
	}
}

func TestSpectralGivesTheBlocksAskedForOnAnyGraph(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, space := rapid.IntRange(2, 24).Draw(t, "n"), rapid.SampledFrom(graph.Spaces()).Draw(t, "space")
		bipartite := rapid.Bool().Draw(t, "bipartite")
		var list graph.EdgeList
		list.Add(0, 1, 1)
		for _, pair := range rapid.SliceOfNDistinct(rapid.IntRange(2, n*n-1), 0, n*n/3, rapid.ID).Draw(t, "pairs") {
			u, v, weight := uint32(pair/n), uint32(pair%n), int64(1)
			if space.Multi {
				weight = rapid.Int64Range(1, 1e12).Draw(t, "weight")
			}
			if (u < v || u > v && space.Directed || u == v && space.Loops) && (!bipartite || u%2 != v%2) {
				list.Add(u, v, weight)
			}
		}
		p := blocks.Problem{Graph: new(graph.Graph), Count: rapid.IntRange(0, n).Draw(t, "count")}
		list.Build(p.Graph, n, space)
		p.Graph.Sort()
		for u := 0; bipartite && u < n; u++ {
			p.Sides = append(p.Sides, uint8(u%2))
			if p.Count == 1 {
				p.Count = 2
			}
		}
		found, count := spectralBlocks(t, p)
		if p.Count > 0 && count != p.Count {
			t.Fatalf("%d blocks, want %d", count, p.Count)
		}
		for u := 0; bipartite && u < n; u++ {
			if slices.Index(found, found[u])%2 != u%2 {
				t.Fatalf("node %d shares a block with the other side: %v", u, found)
			}
		}
	})
}

func TestSpectralIgnoresThreadsAndHeedsTheContext(t *testing.T) {
	p, _ := spectralCases()[0].draw(2)
	p.Count = 9 // more than there are, so that the last bit matters
	alone, _ := spectralBlocks(t, p)
	p.Threads = 3
	if together, _ := spectralBlocks(t, p); !slices.Equal(alone, together) {
		t.Error("three threads found other blocks than one")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	method, _ := blocks.Lookup("spectral")
	if _, err := method.Infer(ctx, p); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Each hub gives a singular value as large as the length of its row. Only the largest few may draw a block.
func TestSpectralTakesFewHubsForBlocks(t *testing.T) {
	const nodes = 5000
	rng := random.For(1, random.Output, 0)
	end := func() uint32 { return uint32(nodes * math.Pow(0.4+0.6*rng.Float64(), 10)) } // node i has weight about i^−0.9
	var list graph.EdgeList
	for range 10 * nodes {
		if u, v := end(), end(); u != v {
			list.Add(u, v, 1)
		}
	}
	g := new(graph.Graph)
	list.Build(g, nodes, graph.Space{})
	g.Weights = nil
	g.Sort()
	method, _ := blocks.Lookup("spectral")
	found, err := method.Infer(t.Context(), blocks.Problem{Graph: g, Seed: 1, Threads: 1})
	if count := slices.Max(found.Blocks) + 1; err != nil || count > 16 {
		t.Errorf("found %d blocks (%v)", count, err)
	}
}
