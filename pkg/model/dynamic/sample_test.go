package dynamic

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
)

func draws(full int) int {
	if testing.Short() {
		return full / 10
	}
	return full
}

// pairsOf lists the pairs that can hold an edge, each with its mean.
func pairsOf(e *Estimate, f ensemble.Frame, blocks []uint32) (pairs []graph.Edge, means []float64) {
	for u, r := range blocks {
		for v, s := range blocks {
			if u/f.Nodes != v/f.Nodes || r == ensemble.Absent || s == ensemble.Absent || u > v && !f.Space.Directed || u == v && !f.Space.Loops {
				continue
			}
			mean := e.Connectivity.at(u / f.Nodes)[r][s]
			if u == v && f.Space.Multi && !f.Space.Directed {
				mean /= 2
			}
			pairs, means = append(pairs, graph.Edge{From: uint32(u), To: uint32(v)}), append(means, mean)
		}
	}
	return pairs, means
}

// enumerate visits every graph with at most so many edges, and its probability under independent pairs.
func enumerate(e *Estimate, f ensemble.Frame, blocks []uint32, most int64, visit func(edges []graph.Edge, p float64)) {
	pairs, means := pairsOf(e, f, blocks)
	var extend func(i int, left int64, edges []graph.Edge, p float64)
	extend = func(i int, left int64, edges []graph.Edge, p float64) {
		if i == len(pairs) {
			visit(edges, p)
			return
		}
		law := distuv.Bernoulli{P: means[i]}.Prob
		if f.Space.Multi {
			law = distuv.Poisson{Lambda: means[i]}.Prob
		}
		extend(i+1, left, edges, p*law(0))
		for w := int64(1); w <= left && law(float64(w)) > 0; w++ {
			extend(i+1, left-w, append(edges, graph.Edge{From: pairs[i].From, To: pairs[i].To, Weight: w}), p*law(float64(w)))
		}
	}
	extend(0, most, nil, 1)
}

// follows checks the samples against a law, where all graphs of over most edges are one outcome.
func follows(t *testing.T, m ensemble.Model, law map[string]float64, most int64) {
	t.Helper()
	s, g := m.Sampler(), new(graph.Graph)
	stattest.Follows(t, law, draws(10_000), func(i int) string {
		rng := random.For(1, random.Samples, i)
		s.Sample(g, &rng)
		g.Sort()
		if g.Edges() > most {
			return "larger"
		}
		return fmt.Sprint(slices.Collect(g.All()))
	})
}

func withRest(law map[string]float64) map[string]float64 {
	rest := 1.0
	for _, key := range slices.Sorted(maps.Keys(law)) {
		rest -= law[key]
	}
	law["larger"] = max(rest, 0)
	return law
}

func tiny(space graph.Space) (*Estimate, ensemble.Frame) {
	e := &Estimate{
		Paths:        [][]int32{{0, 1}, {0, absent}, {1, 0}, {absent, 0}},
		Connectivity: Connectivity{{{0.3, 0.1}, {0.1, 0.2}}, {{0.3, 0.3}, {0.3, 0.2}}},
	}
	if space.Directed {
		e.Connectivity[1][1][0] = 0.05
	}
	return e, frame(space, 4, 2)
}

func TestSamplesOnGivenPathsFollowTheLaw(t *testing.T) {
	for _, space := range graph.Spaces() {
		e, f := tiny(space)
		law := make(map[string]float64)
		enumerate(e, f, stacked(e.Paths), 3, func(edges []graph.Edge, p float64) { law[fmt.Sprint(edges)] = p })
		follows(t, build(t, e, f), withRest(law), 3)
	}
}

func TestFixedEdgesConditionTheLaw(t *testing.T) {
	for _, space := range graph.Spaces() {
		e, f := tiny(space)
		blocks, edges := stacked(e.Paths), []graph.Edge{{From: 0, To: 1, Weight: 1}, {From: 1, To: 2, Weight: 1}, {From: 4, To: 6, Weight: 1}}
		if space.Multi {
			edges[0].Weight = 2
		}
		counts := func(edges []graph.Edge) (counts [3][2][2]int64) {
			for _, edge := range edges {
				snapshot, r, s := edge.From/4, blocks[edge.From], blocks[edge.To]
				if r == s {
					snapshot = 2
				} else if !space.Directed {
					r, s = 0, 1
				}
				counts[snapshot][r][s] += edge.Weight
			}
			return counts
		}
		var graphs [][]graph.Edge
		var odds []float64
		var sum float64
		enumerate(e, f, blocks, edges[0].Weight+2, func(other []graph.Edge, p float64) {
			if counts(other) == counts(edges) {
				graphs, odds, sum = append(graphs, slices.Clone(other)), append(odds, p), sum+p
			}
		})
		law, overlap := make(map[string]float64), 0.0
		for i, other := range graphs {
			odds[i] /= sum
			law[fmt.Sprint(other)] = odds[i]
			for _, a := range edges {
				for _, b := range other {
					if a.From == b.From && a.To == b.To {
						overlap += odds[i] * float64(min(a.Weight, b.Weight))
					}
				}
			}
		}
		g, _ := graph.New(8, space, edges)
		e.Connectivity, e.FixedEdges = connectivityOf(g, f, 2, blocks), true
		m := build(t, e, f).(ensemble.Solved)
		follows(t, m, law, 4)
		if got := m.Scorer().Overlap(g); math.Abs(got-overlap) > 1e-12 {
			t.Errorf("%v: overlap %v, want %v", space, got, overlap)
		}
		if got, want := m.Entropy(), stat.Entropy(odds); math.Abs(got-want) > 1e-9 {
			t.Errorf("%v: entropy %v, want %v", space, got, want)
		}
	}
}

func TestFreshPathsFollowTheChain(t *testing.T) {
	e := &Estimate{
		Initial: []float64{0.7, 0.3}, Transitions: [][]float64{{0.9, 0.1}, {0.4, 0.6}},
		Connectivity: Connectivity{{{0.8, 0.1}, {0.1, 0.3}}}, Presence: []float64{1, 0, 0.8},
	}
	f, law, edges := frame(graph.Space{Loops: true}, 2, 3), make(map[string]float64), 0.0
	for paths := range 64 {
		blocks, p := slices.Repeat([]uint32{ensemble.Absent}, 6), 1.0
		for u := range 2 {
			first, last, present := paths>>(3*u)&1, paths>>(3*u+1)&1, paths>>(3*u+2)&1
			blocks[u] = uint32(first)
			if present == 1 {
				blocks[4+u] = uint32(last)
			}
			p *= e.Initial[first] * e.Transitions[first][last] * [2]float64{0.2, 0.8}[present]
		}
		enumerate(e, f, blocks, 6, func(list []graph.Edge, given float64) {
			law[fmt.Sprint(list)] += p * given
			edges += p * given * float64(len(list))
		})
	}
	follows(t, build(t, e, f), law, 6)
	if got := e.Traits(f).Edges; math.Abs(got-edges) > 1e-12 {
		t.Errorf("expects %v edges, want %v", got, edges)
	}
}

func TestIndependentPairsHaveTheirLaws(t *testing.T) {
	for _, space := range graph.Spaces() {
		e, f := tiny(space)
		m := build(t, e, f).(ensemble.Solved)
		pairs, means := pairsOf(e, f, stacked(e.Paths))
		var entropy, edges float64
		for i, pair := range pairs {
			law, atLeastOne := distuv.Bernoulli{P: means[i]}.Prob, means[i]
			if space.Multi {
				law, atLeastOne = distuv.Poisson{Lambda: means[i]}.Prob, -math.Expm1(-means[i])
			}
			for w := 0.0; w < 30 && law(w) > 0; w++ {
				entropy -= law(w) * math.Log(law(w))
			}
			edges += means[i]
			if math.Abs(m.PairLaw(pair.From, pair.To).ExpectedMin(1)-atLeastOne) > 1e-12 {
				t.Errorf("%v: pair %v has the wrong law", space, pair)
			}
		}
		if math.Abs(m.Entropy()-entropy) > 1e-9 || math.Abs(e.Traits(f).Edges-edges) > 1e-12 || m.PairLaw(0, 3).Mean()+m.PairLaw(0, 4).Mean() != 0 {
			t.Errorf("%v: entropy %v and %v edges, want %v and %v", space, m.Entropy(), e.Traits(f).Edges, entropy, edges)
		}
	}
}

func TestHeavyCountsArePoisson(t *testing.T) {
	const mean = 1e9
	s, g := build(t, chain(1, [][]float64{{mean}}), frame(graph.Space{Multi: true}, 4, 2)).Sampler(), new(graph.Graph)
	var weights []float64
	for i := range 500 {
		rng := random.For(1, random.Samples, i)
		s.Sample(g, &rng)
		for e := range g.All() {
			weights = append(weights, (float64(e.Weight)-mean)/math.Sqrt(mean))
		}
	}
	if centre, spread := stat.MeanStdDev(weights, nil); len(weights) != 6000 || math.Abs(centre) > 0.06 || math.Abs(spread-1) > 0.05 {
		t.Errorf("%d standardised weights have mean %v and s.d. %v", len(weights), centre, spread)
	}
}

func TestSamplingDoesNotAllocate(t *testing.T) {
	for _, space := range []graph.Space{{}, {Multi: true}} {
		s, g := build(t, chain(0.8, three), frame(space, 30, 4)).Sampler(), new(graph.Graph)
		var rng random.Stream
		sample := func() {
			rng = random.For(1, random.Samples, 0)
			s.Sample(g, &rng)
		}
		if allocations := testing.AllocsPerRun(3, sample); allocations != 0 {
			t.Errorf("%v: %v allocations", space, allocations)
		}
	}
}
