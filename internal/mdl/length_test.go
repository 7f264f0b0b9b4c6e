package mdl

import (
	"math"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
)

var (
	undirected = graph.Space{Multi: true, Loops: true}
	directed   = graph.Space{Directed: true, Multi: true, Loops: true}
)

func build(t testing.TB, nodes int, space graph.Space, edges []graph.Edge) *graph.Graph {
	t.Helper()
	g, err := graph.New(nodes, space, edges)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func edge(from, to int, weight int64) graph.Edge {
	return graph.Edge{From: uint32(from), To: uint32(to), Weight: weight}
}

// The figures are graph-tool 2.98's.
func TestLengthOfTwoTriangles(t *testing.T) {
	plain := []graph.Edge{edge(0, 1, 1), edge(1, 2, 1), edge(2, 0, 1), edge(3, 4, 1), edge(4, 5, 1), edge(5, 3, 1), edge(2, 3, 1)}
	light := []graph.Edge{edge(0, 0, 3), edge(1, 0, 4), edge(4, 4, 1), edge(5, 1, 2)}
	heavy := []graph.Edge{edge(0, 0, 30000), edge(1, 0, 4), edge(4, 4, 1), edge(5, 1, 2000)}
	for _, c := range []struct {
		space            graph.Space
		more             []graph.Edge
		plain, corrected float64
	}{
		{graph.Space{}, nil, 17.618618613, 19.288369294},
		{undirected, light, 29.158111741, 30.071145513},
		{undirected, heavy, 70278.917739989, 8908.285137946},
		{directed, light, 37.475877907, 39.799335712},
		{directed, heavy, 70301.116523750, 7603.079434931},
	} {
		g, blocks := build(t, 6, c.space, append(c.more, plain...)), []uint32{9, 9, 9, 4, 4, 4}
		if a, b := Length(g, blocks, false), Length(g, blocks, true); math.Abs(a-c.plain) > 1e-8 || math.Abs(b-c.corrected) > 1e-8 {
			t.Errorf("%v: got %.9f and %.9f, want %.9f and %.9f", c.space, a, b, c.plain, c.corrected)
		}
	}
}

// With a block each, two nodes leave only the E edges to spread on 4 pairs of blocks.
func TestLengthKeepsItsDigitsUnderHeavyWeights(t *testing.T) {
	g := build(t, 2, directed, []graph.Edge{edge(0, 1, 7e14), edge(1, 1, 3e14)})
	for _, corrected := range []bool{false, true} {
		if got, want := Length(g, []uint32{0, 1}, corrected), math.Log(4*1e45/6); math.Abs(got-want) > 1e-6 {
			t.Errorf("corrected %t: got %.7f, want %.7f", corrected, got, want)
		}
	}
}
