package measure

import (
	"math"
	"math/big"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
)

func checkStatistics(t *testing.T, v *View, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		checkStatistic(t, v, name, value)
	}
}

// The values are those of python-igraph 1.0.0.
func TestStatisticsAgreeWithIgraph(t *testing.T) {
	var edges []graph.Edge
	for _, e := range [][3]uint32{
		{0, 1, 2}, {1, 0, 1}, {0, 2, 1}, {1, 2, 3}, {2, 3, 1}, {3, 0, 1}, {3, 3, 2}, {3, 4, 1}, {4, 5, 1}, {5, 4, 1},
		{5, 6, 1}, {6, 4, 1}, {6, 5, 1}, {1, 4, 1}, {2, 7, 1}, {7, 2, 1}, {7, 1, 1}, {8, 9, 4}, {0, 6, 1},
	} {
		edges = append(edges, graph.Edge{From: e[0], To: e[1], Weight: int64(e[2])})
	}
	blocks := []uint32{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2}
	undirected := viewOf(graphOfEdges(t, 11, graph.Space{Multi: true, Loops: true}, edges), blocks)
	directed := viewOf(graphOfEdges(t, 11, graph.Space{Directed: true, Multi: true, Loops: true}, edges), blocks)
	for _, v := range []*View{undirected, directed} {
		checkStatistics(t, v, map[string]float64{
			"degree-variance": 4.561983471074381, "max-degree": 8, "transitivity": 0.375, "triangles": 4,
			"clustering": 0.5, "clustering-zero": 0.36363636363636365, "components": 3, "largest-component": 8,
			"closeness-centralisation": 0.8537205387205387, "four-cycles": 6,
		})
	}
	checkStatistics(t, undirected, map[string]float64{
		"reciprocity": 1, "assortativity": 0.30000000000000115, "strong-components": 3,
		"mean-distance": 1.6206896551724137, "modularity": 0.36094674556213013,
	})
	checkStatistics(t, directed, map[string]float64{
		"reciprocity": 0.4444444444444444, "assortativity": 0.28135456556854616, "strong-components": 5,
		"mean-distance": 1.6904761904761905, "modularity": 0.36390532544378695,
	})
	census := []float64{67, 51, 23, 3, 3, 5, 6, 3, 0, 1, 0, 0, 1, 1, 1, 0}
	for i, name := range Expand("triads") {
		checkStatistic(t, directed, name, census[i])
	}
}

func TestStatisticsOfEdgelessGraphs(t *testing.T) {
	for _, space := range graph.Spaces() {
		graphs := []*graph.Graph{{Space: space}}
		for n := range 5 {
			graphs = append(graphs, graphOfEdges(t, n, space, nil))
		}
		for _, g := range graphs {
			blocks := blocksInTurn(g.Nodes(), 2)
			v, want := viewOf(g, blocks), definedValues(g, blocks)
			for _, s := range Statistics() {
				checkStatistic(t, v, s.Name, want[s.Name])
			}
		}
	}
}

func TestModularityNeedsBlocks(t *testing.T) {
	checkStatistic(t, viewOf(skewedGraph(10, 20, graph.Space{}), nil), "modularity", math.NaN())
}

// edgesBy returns the single edges that ends gives for 0 to count−1.
func edgesBy(count int, ends func(i int) (from, to int)) []graph.Edge {
	edges := make([]graph.Edge, count)
	for i := range edges {
		from, to := ends(i)
		edges[i] = graph.Edge{From: uint32(from), To: uint32(to), Weight: 1}
	}
	return edges
}

func TestClosedForms(t *testing.T) {
	const (
		exact   = 1000
		sampled = ExactDistanceNodes + 1
		huge    = 100_000 // too many neighbours to try in pairs
	)
	directed, nan := graph.Space{Directed: true}, math.NaN()
	ring := edgesBy(sampled, func(i int) (int, int) { return i, (i + 1) % sampled })
	for _, c := range []struct {
		name  string
		nodes int
		space graph.Space
		edges []graph.Edge
		want  map[string]float64
	}{
		{
			"path", exact, graph.Space{}, edgesBy(exact-1, func(i int) (int, int) { return i, i + 1 }),
			map[string]float64{"mean-distance": (exact + 1) / 3.0, "assortativity": -1.0 / (exact - 2), "components": 1},
		},
		{
			"ring", sampled, graph.Space{}, ring,
			map[string]float64{"mean-distance": (sampled + 1) / 4.0, "assortativity": nan, "degree-variance": 0, "transitivity": 0},
		},
		{
			"one-way ring", sampled, directed, ring,
			map[string]float64{"mean-distance": sampled / 2.0, "strong-components": 1, "reciprocity": 0, "triad-021C": sampled},
		},
		{
			"star", exact, graph.Space{}, edgesBy(exact-1, func(i int) (int, int) { return i, exact - 1 }),
			map[string]float64{"degree-centralisation": 1, "closeness-centralisation": 1, "assortativity": -1, "clustering": 0},
		},
		{
			"complete", 300, directed, edgesBy(300*299, func(i int) (int, int) { return i % 300, (i%300 + i/300 + 1) % 300 }),
			map[string]float64{
				"triangles": 300 * 299 * 298 / 6, "triad-300": 300 * 299 * 298 / 6, "four-cycles": 300 * 299 * 298 * 297 / 8,
				"transitivity": 1, "clustering": 1, "reciprocity": 1, "assortativity": nan, "closeness-centralisation": 0,
			},
		},
		{
			"two joined hubs", huge + 2, directed, edgesBy(2*huge+1, func(i int) (int, int) { return huge + 1 - i%2, i / 2 }),
			map[string]float64{
				"triangles": huge, "four-cycles": huge * (huge - 1) / 2, "triad-030T": huge, "triad-021D": huge * (huge - 1),
				"triad-003": huge * (huge - 1) * (huge - 2) / 6, "transitivity": 3.0 / (huge + 2), "strong-components": huge + 2,
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			checkStatistics(t, viewOf(graphOfEdges(t, c.nodes, c.space, c.edges), nil), c.want)
		})
	}
}

func TestHeaviestGraphDoesNotOverflow(t *testing.T) {
	const n, m = 100_000, graph.MaxEdges
	space := graph.Space{Multi: true, Loops: true}
	loop := graphOfEdges(t, n, space, []graph.Edge{{Weight: m}})
	checkStatistics(t, viewOf(loop, blocksInTurn(n, 2)), map[string]float64{
		"degree-variance": 4.0 * m * m * (n - 1) / n / n, "max-degree": 2 * m, "degree-centralisation": 1, "modularity": 0,
	})
	// Degrees of 5·10¹⁴ that differ by 1 vanish in a floating-point variance.
	even := graphOfEdges(t, 4, space, []graph.Edge{{From: 0, To: 1, Weight: m / 2}, {From: 2, To: 3, Weight: m/2 - 1}})
	checkStatistic(t, viewOf(even, nil), "degree-variance", 0.25)
}

func TestEmptyTriadsPass64Bits(t *testing.T) {
	for n := int64(graph.MaxNodes - 2); n <= graph.MaxNodes; n++ {
		want, _ := new(big.Int).Binomial(n, 3).Float64()
		if got := choose3(int(n)).float(); math.Abs(got-want) > 1e-15*want {
			t.Errorf("choose3(%d) = %v, want %v", n, got, want)
		}
	}
}

func TestSourcesAreDistinctNodes(t *testing.T) {
	for _, n := range []int{1, 65, ExactDistanceNodes, ExactDistanceNodes + 1, 1 << 16, graph.MaxNodes} {
		last := -1
		for i := range sourceCount(n) {
			u := int(source(i, n))
			if u <= last || u >= n {
				t.Fatalf("source %d of %d nodes is %d, after %d", i, n, u, last)
			}
			last = u
		}
	}
}

func TestSampledCloseness(t *testing.T) {
	// On a comb, the path between two teeth runs along the spine.
	const spine = ExactDistanceNodes/2 + 1
	g := graphOfEdges(t, 2*spine, graph.Space{}, edgesBy(2*spine-1, func(i int) (int, int) { return i - i%2, i + 1 }))
	for _, got := range viewOf(g, nil).TopCloseness(50) {
		u := int(got.Node)
		var paths, length float64
		for i := range SampledSources {
			if w := int(source(i, g.Nodes())); w != u {
				paths++
				length += math.Abs(float64(u/2-w/2)) + float64(u%2+w%2)
			}
		}
		if got.Value != paths/length {
			t.Errorf("node %d has closeness %v, want %v", u, got.Value, paths/length)
		}
	}
}
