package dynamic

import (
	"math"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

type scorer struct {
	solved
	sampler ensemble.Sampler
	drawn   graph.Graph
	memos   []memo // by snapshot and pair of blocks
}

// memo is what a scorer remembers of one law.
type memo struct {
	minima    []float64         // E[min(w, X)] for light weights
	expansion *random.Expansion // for heavy ones, if the law is wide
}

func (m solved) Scorer() ensemble.Scorer {
	return &scorer{solved: m, sampler: m.Sampler(), memos: make([]memo, m.Timeline.Len()*m.q*m.q)}
}

func (s *scorer) SampleOverlap(dst *graph.Graph, rng *random.Stream) float64 {
	if dst == nil {
		dst = &s.drawn
	}
	s.sampler.Sample(dst, rng)
	return s.Overlap(dst)
}

// Overlap adds whole numbers, so that the order of the edges cannot matter.
func (s *scorer) Overlap(g *graph.Graph) float64 {
	const unit = 1 << 32
	var whole, coarse, fine int64
	for e := range g.All() {
		if !s.joinable(e.From, e.To) {
			continue
		}
		x := s.expectedMin(e)
		w := math.Floor(x)
		x = (x - w) * unit
		c := math.Floor(x)
		whole, coarse, fine = whole+int64(w), coarse+int64(c), fine+int64((x-c)*unit)
	}
	return float64(whole) + (float64(coarse)+float64(fine)/unit)/unit
}

// light is the heaviest weight that a memo lists. Above it, nearly all that can be drawn come from wide laws.
const light = 256

func (s *scorer) expectedMin(e graph.Edge) float64 {
	t, r, b := s.cellOf(e.From, e.To)
	known := &s.memos[(t*s.q+r)*s.q+b]
	switch {
	case e.From == e.To && s.halved():
		return s.law(t, r, b, true).ExpectedMin(e.Weight)
	case e.Weight <= light:
		if short := int(e.Weight) - len(known.minima); short > 0 {
			known.minima = append(known.minima, make([]float64, short)...)
		}
		if known.minima[e.Weight-1] == 0 {
			known.minima[e.Weight-1] = s.law(t, r, b, false).ExpectedMin(e.Weight)
		}
		return known.minima[e.Weight-1]
	case known.expansion == nil:
		var expansion random.Expansion
		law := s.law(t, r, b, false)
		if !law.Expand(&expansion) {
			return law.ExpectedMin(e.Weight)
		}
		known.expansion = new(expansion)
	}
	return known.expansion.ExpectedMin(e.Weight)
}
