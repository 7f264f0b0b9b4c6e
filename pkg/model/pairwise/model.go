package pairwise

import (
	"iter"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

func (t *table) MaxPairs() int64 {
	return min(int64(t.pairs+4*math.Sqrt(t.pairs)+4), countPairs(t.frame))
}

func (t *table) Memory() int64 { return 17*countPairs(t.frame) + 4*t.MaxPairs() }

func (t *table) PairLaw(u, v uint32) Law {
	if u > v && !t.frame.Space.Directed {
		u, v = v, u
	}
	if sides := t.frame.Sides; sides != nil && sides[u] == sides[v] {
		return Bernoulli(0)
	}
	r := &t.rows[u]
	return r.law(t.rank[v] - t.rank[r.targets[0]])
}

func (t *table) Classes() iter.Seq[ensemble.PairClass] {
	return func(yield func(ensemble.PairClass) bool) {
		for _, r := range t.rows {
			for i, mean := range r.means {
				if mean > 0 && !yield(ensemble.PairClass{Law: r.law(i), Pairs: 1}) {
					return
				}
			}
		}
	}
}

func (t *table) Entropy() float64 { return pairlaw.Entropy(t.Classes()) }

func (t *table) Scorer() ensemble.Scorer { return pairlaw.NewScorer(t.Sampler(), t.overlap) }

func (t *table) overlap(g *graph.Graph) float64 {
	var overlap pairlaw.Sum
	for e := range g.All() {
		if law := t.PairLaw(e.From, e.To); law.IsPoisson() {
			overlap.Add(law.QuickExpectedMin(e.Weight))
		} else {
			overlap.Add(law.Mean())
		}
	}
	return overlap.Value
}

func (t *table) Sampler() ensemble.Sampler { return &sampler{table: t} }

type sampler struct {
	*table
	list graph.EdgeList
}

// Sample draws exactly, in O(n + P log n) time for a sample with P distinct pairs.
func (s *sampler) Sample(dst *graph.Graph, rng *random.Stream) {
	s.list.Reset()
	for u := range uint32(len(s.rows)) {
		r := &s.rows[u]
		for _, i := range r.dense {
			if r.poisson[i] {
				s.list.Add(u, r.targets[i], rng.Poisson(r.means[i]))
			} else if rng.Float64() < r.means[i] {
				s.list.Add(u, r.targets[i], 1)
			}
		}
		// Each sparse pair has an interval as long as its hazard, and a Poisson process runs
		// along them. A Poisson pair takes all of its events, and a Bernoulli pair the first.
		for time := rng.Exponential(); ; time += rng.Exponential() {
			i, _ := slices.BinarySearch(r.hazards, math.Nextafter(time, math.Inf(1)))
			if i == len(r.hazards) {
				break
			}
			s.list.Add(u, r.targets[i], 1)
			if !r.poisson[i] {
				time = r.hazards[i]
			}
		}
	}
	s.list.Build(dst, s.frame.Nodes, s.frame.Space)
}
