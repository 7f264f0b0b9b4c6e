package model

import (
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// stubModel matches ends exactly, in O(n + m), by shuffling each class. An
// arrangement is a slot for every end, class after class; which slots are joined
// never changes.
type stubModel struct {
	*ends
	sorted []uint32 // one arrangement
	bounds []int    // class c has the slots bounds[c]:bounds[c+1]
	runs   []run    // one for each of spec.BlockEdges
}

// run joins the slots from+i and to+i, for each i below edges.
type run struct{ from, to, edges int }

func newStubModel(e *ends) *stubModel {
	m := &stubModel{ends: e, sorted: make([]uint32, 0, 2*e.spec.Edges()), bounds: []int{0}}
	for class := range e.totals {
		for u, k := range e.members(class) {
			for range k {
				m.sorted = append(m.sorted, u)
			}
		}
		m.bounds = append(m.bounds, len(m.sorted))
	}
	next := slices.Clone(m.bounds)
	take := func(class, edges int) int {
		next[class] += edges
		return next[class] - edges
	}
	for _, group := range e.spec.BlockEdges {
		edges := int(group.Weight)
		m.runs = append(m.runs, run{take(int(group.From), edges), take(e.entering(group.To), edges), edges})
	}
	return m
}

func (m *stubModel) Sampler() Sampler { return m.newSampler() }

func (m *stubModel) newSampler() *stubSampler {
	return &stubSampler{stubModel: m, slots: graph.Make[uint32](len(m.sorted))}
}

type stubSampler struct {
	*stubModel
	slots []uint32
	list  graph.EdgeList
}

func (s *stubSampler) Sample(dst *graph.Graph, rng *random.Stream) {
	for class, end := range s.bounds[1:] {
		rng.ShuffleInto(s.slots[s.bounds[class]:end], s.sorted[s.bounds[class]:end])
	}
	s.join(dst)
}

func (s *stubSampler) join(dst *graph.Graph) {
	pairs := graph.Resize(s.list.Singles, len(s.slots)/2)[:0]
	for _, r := range s.runs {
		to := s.slots[r.to:][:r.edges]
		for i, u := range s.slots[r.from:][:r.edges] {
			pairs = append(pairs, graph.PairOf(u, to[i]))
		}
	}
	s.list.Singles = pairs
	s.list.Build(dst, s.spec.Nodes, s.spec.Space)
}

// urnModel has the same law as stubModel, at a cost that follows the pairs and
// not their weights.
type urnModel struct {
	*ends
	members [][]random.Lot
}

func (m *urnModel) Sampler() Sampler {
	return &urnSampler{urnModel: m, urns: make([]random.Urn, len(m.members))}
}

type urnSampler struct {
	*urnModel
	urns     []random.Urn
	from, to []random.Lot
	matcher
}

func (s *urnSampler) Sample(dst *graph.Graph, rng *random.Stream) {
	for class, lots := range s.members {
		s.urns[class].Fill(lots)
	}
	s.list.Reset()
	for _, group := range s.spec.BlockEdges {
		s.from = s.urns[group.From].Draw(s.from[:0], group.Weight, rng)
		s.to = s.urns[s.entering(group.To)].Draw(s.to[:0], group.Weight, rng)
		s.match(s.from, s.to, rng)
	}
	s.list.Build(dst, s.spec.Nodes, s.spec.Space)
}

// matcher pairs two equally large sets of ends at random: a contingency table
// with the given margins, row by row.
type matcher struct {
	urn  random.Urn
	row  []random.Lot
	list graph.EdgeList
}

// match appends the edges to list.Weighted, whatever their weight.
func (m *matcher) match(from, to []random.Lot, rng *random.Stream) {
	m.urn.Fill(to)
	for _, source := range from {
		m.row = m.urn.Draw(m.row[:0], source.Count, rng)
		for _, target := range m.row {
			m.list.Weighted = append(m.list.Weighted, graph.Edge{From: source.Label, To: target.Label, Weight: target.Count})
		}
	}
}
