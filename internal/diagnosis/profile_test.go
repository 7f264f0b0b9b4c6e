package diagnosis

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/pkg/graph"
)

// profileByMatrix counts by Floyd and Warshall's algorithm, and by trying every partner.
func profileByMatrix(g *graph.Graph) (linked, sharing, distances []int64) {
	n := g.Nodes()
	steps := make([][]int, n)
	for u := range steps {
		steps[u] = slices.Repeat([]int{n + 1}, n)
	}
	for e := range g.All() {
		steps[e.From][e.To], steps[e.To][e.From] = 1, 1
	}
	for w := range n {
		for u := range n {
			for v := range n {
				steps[u][v] = min(steps[u][v], steps[u][w]+steps[w][v])
			}
		}
	}
	count := func(counts *[]int64, value int, applies bool) {
		if applies {
			*counts = append(*counts, make([]int64, max(value+1-len(*counts), 0))...)
			(*counts)[value]++
		}
	}
	for pair := range n * n {
		u, v, partners := pair/n, pair%n, 0
		for w := range n {
			if w != u && w != v && steps[u][w] == 1 && steps[w][v] == 1 {
				partners++
			}
		}
		count(&linked, partners, u != v && steps[u][v] == 1)
		count(&sharing, partners, u != v && partners > 0)
		count(&distances, steps[u][v], u != v && steps[u][v] < n)
	}
	return linked, sharing, distances
}

func TestProfileMatchesTheDefinitions(t *testing.T) {
	var p Profile // one for all graphs, as in use
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 70).Draw(t, "nodes")
		mean := min(rapid.Float64Range(0.5, 8).Draw(t, "degree")/float64(n), 1)
		g, _ := planted.Graph(rapid.SampledFrom(graph.Spaces()).Draw(t, "space"), []int{n}, [][]float64{{mean}}, rapid.Uint64().Draw(t, "seed"))
		linked, sharing, distances := profileByMatrix(g)
		p.Reset(g)
		for i, got := range []Counts{p.SharedPartners(true), p.SharedPartners(false), p.Distances()} {
			if want := [][]int64{linked, sharing, distances}[i]; !slices.Equal(got.Pairs, want) || got.Sources != n {
				t.Fatalf("distribution %d is %v, want %v", i, got, want)
			}
		}
	})
}

func TestProfileOfAStarStopsEarly(t *testing.T) {
	const leaves = 20_000
	var edges []graph.Edge
	for leaf := range uint32(leaves) {
		edges = append(edges, graph.Edge{From: 0, To: leaf + 1, Weight: 1})
	}
	g, err := graph.New(leaves+1, graph.Space{}, edges)
	if err != nil {
		t.Fatal(err)
	}
	var p Profile
	p.Reset(g)
	partners, paths := p.SharedPartners(true), p.Distances()
	if partners.Sources > leaves/50 || len(partners.Pairs) != 1 {
		t.Errorf("the shared partners are %v", partners)
	}
	if paths.Sources > leaves/2 || len(paths.Pairs) != 3 || paths.Pairs[1]+paths.Pairs[2] != int64(paths.Sources)*leaves {
		t.Errorf("the distances are %v", paths)
	}
}
