package counts

import (
	"math"
	"testing"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

func checkLogNormaliser(t *testing.T, walked *chain, want, tolerance float64) {
	t.Helper()
	got, standardError, err := walked.EstimateLogNormaliser(t.Context(), walked.start, 1)
	if err != nil || !(math.Abs(got-want) <= tolerance) || standardError > tolerance {
		t.Errorf("ln Z = %.4f ± %.4f (%v), want %.4f", got, standardError, err, want)
	}
}

func TestAnnealingMatchesEnumeration(t *testing.T) {
	if testing.Short() {
		t.Skip("one thread of arithmetic")
	}
	for _, space := range graph.Spaces() {
		g := parse(t, 5, space, "01 12 20 34 03")
		blocks := map[string][]uint32{"configuration": make([]uint32, 5), "dcsbm": {0, 0, 0, 0, 1}}
		for name, of := range blocks {
			if walked, ok := mustNew(t, mustFit(t, name, g, nil, of)).(*chain); ok {
				checkLogNormaliser(t, walked, -new(ends).Surprise(g)-math.Log(enumerate(g, true, of)[tinyOf(g)]), 0.15)
			}
		}
	}
}

// Directed graphs in which every node has one arc in and one out, and no loop, are derangements.
func TestAnnealingCountsDerangements(t *testing.T) {
	const n = 500
	var cycle []graph.Edge
	for u := range uint32(n) {
		cycle = append(cycle, graph.Edge{From: u, To: (u + 1) % n, Weight: 1})
	}
	g := mustGraph(t, n, graph.Space{Directed: true, Multi: true}, cycle)
	checkLogNormaliser(t, mustNew(t, mustFit(t, "configuration", g, nil, nil)).(*chain), random.LogFactorial(n)-1, 0.4)
}

// On 20 nodes, the graphs of degree 18 are the complements of the 19!! perfect matchings.
func TestAnnealingCountsDenseGraphs(t *testing.T) {
	if testing.Short() {
		t.Skip("one thread of arithmetic")
	}
	var edges []graph.Edge
	for u := range uint32(20) {
		for v := u/2*2 + 2; v < 20; v++ {
			edges = append(edges, graph.Edge{From: u, To: v, Weight: 1})
		}
	}
	walked := mustNew(t, mustFit(t, "configuration", mustGraph(t, 20, graph.Space{}, edges), nil, nil)).(*chain)
	checkLogNormaliser(t, walked, math.Log(654729075), 1.5)
}

// A complete graph less one cycle has a graph for each derangement; a complete one has just one.
func TestNearlyCompleteGraphsAreCountedByTheirGaps(t *testing.T) {
	const n = 60
	for gaps, want := range []float64{0, random.LogFactorial(n) - 1} {
		var edges []graph.Edge
		for u := range uint32(n) {
			for step := 1 + uint32(gaps); step < n; step++ {
				edges = append(edges, graph.Edge{From: u, To: (u + step) % n, Weight: 1})
			}
		}
		g := mustGraph(t, n, graph.Space{Directed: true}, edges)
		checkLogNormaliser(t, mustNew(t, mustFit(t, "configuration", g, nil, nil)).(*chain), want, 0.2*float64(gaps))
	}
}

func TestAComplementHasAsManyGraphs(t *testing.T) {
	blocks := []uint32{0, 0, 0, 1, 1}
	for _, space := range []graph.Space{{}, {Loops: true}, {Directed: true}, {Directed: true, Loops: true}} {
		g := parse(t, 5, space, "01 12 03 14 23")
		_, rest := newEnds(mustFit(t, "dcsbm", g, nil, blocks)).complement(g)
		if got, want := len(enumerate(rest, true, blocks)), len(enumerate(g, true, blocks)); got != want || rest.Check() != nil {
			t.Errorf("%v: the complement has %d graphs, and the model %d", space, got, want)
		}
	}
}
