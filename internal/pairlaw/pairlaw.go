// Package pairlaw turns the laws of a model's pairs into its overlaps, which give
// exact EDEV, and its entropy. Every model that is ensemble.Solved shares it.
package pairlaw

import (
	"iter"
	"math"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Sum adds with Kahan's compensation. Equal overlaps must come out equal in
// whatever order their terms are met, or a tie would pass for a difference.
type Sum struct {
	Value float64
	lost  float64
}

// Add adds x to the value.
func (s *Sum) Add(x float64) {
	x -= s.lost
	next := s.Value + x
	s.Value, s.lost = next, next-s.Value-x
}

// NewScorer returns the scorer of a model that must draw a whole graph to know its overlap.
func NewScorer(sampler ensemble.Sampler, overlap func(g *graph.Graph) float64) ensemble.Scorer {
	return &scorer{sampler: sampler, overlap: overlap}
}

type scorer struct {
	sampler ensemble.Sampler
	overlap func(g *graph.Graph) float64
	scratch graph.Graph
}

func (s *scorer) Overlap(g *graph.Graph) float64 { return s.overlap(g) }

func (s *scorer) SampleOverlap(dst *graph.Graph, rng *random.Stream) float64 {
	if dst == nil {
		dst = &s.scratch
	}
	s.sampler.Sample(dst, rng)
	return s.overlap(dst)
}

// Entropy returns the entropy of independent pairs, whose laws are Bernoulli's or Poisson's.
func Entropy(classes iter.Seq[ensemble.PairClass]) float64 {
	var total Sum
	for c := range classes {
		if p := c.Law.Mean(); c.Law.IsPoisson() {
			total.Add(c.Pairs * c.Law.LogFactorialExcess())
		} else if p > 0 && p < 1 {
			total.Add(-c.Pairs * (p*math.Log(p) + (1-p)*math.Log1p(-p)))
		}
	}
	return total.Value
}

// LogFactorialExcess sums that of every pair. Where the edges are one or more multinomials,
// the entropy is this less random.LogFactorialRemainder of each one's total.
func LogFactorialExcess(classes iter.Seq[ensemble.PairClass]) float64 {
	var total Sum
	for c := range classes {
		total.Add(c.Pairs * c.Law.LogFactorialExcess())
	}
	return total.Value
}
