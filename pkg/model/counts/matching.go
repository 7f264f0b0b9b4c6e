package counts

import (
	"context"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// matching is the model that joins ends freely, loops and all. Its draws are exact.
type matching struct {
	*ends
	members    [][]random.Lot
	newMatcher func() endMatcher
}

// endMatcher joins the given ends of each class at random, into as many edges
// between each pair of blocks as its model has, and adds those to the list.
type endMatcher interface {
	match(list *graph.EdgeList, members [][]random.Lot, rng *random.Stream)
}

func newMatching(e *ends) *matching { return &matching{e, e.lots(), matcherFor(e, e.heavy())} }

func matcherFor(e *ends, heavy bool) func() endMatcher {
	if heavy {
		return func() endMatcher { return &urnMatcher{ends: e, urns: make([]random.Urn, len(e.totals))} }
	}
	return func() endMatcher { return newStubMatcher(e) }
}

func (m *matching) Sampler() ensemble.Sampler { return m.newSampler() }

func (m *matching) EstimateLogNormaliser(context.Context, *graph.Graph, uint64) (logZ, standardError float64, err error) {
	return m.logNormaliser(), 0, nil
}

func (m *matching) newSampler() *matchingSampler {
	return &matchingSampler{matching: m, matcher: m.newMatcher()}
}

type matchingSampler struct {
	*matching
	matcher endMatcher
	list    graph.EdgeList
}

func (s *matchingSampler) Sample(dst *graph.Graph, rng *random.Stream) {
	s.match(rng)
	s.list.Build(dst, s.spec.Nodes, s.spec.Space)
}

func (s *matchingSampler) match(rng *random.Stream) {
	s.list.Reset()
	s.matcher.match(&s.list, s.members, rng)
}

// stubMatcher takes O(n + m) time. It has a slot for every end, class after
// class, and shuffles each class; which slots are joined never changes.
type stubMatcher struct {
	totals        []int64
	slots, sorted []uint32
	runs          []run // one for each pair of blocks
}

// run joins the slots from+i and to+i, for each i below edges.
type run struct{ from, to, edges int }

func newStubMatcher(e *ends) *stubMatcher {
	m := &stubMatcher{totals: e.totals, slots: array.Make[uint32](int(2 * e.spec.edges())), sorted: array.Make[uint32](int(slices.Max(e.totals)))}
	next := make([]int, len(e.totals))
	for class := range next[1:] {
		next[class+1] = next[class] + int(e.totals[class])
	}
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

func (m *stubMatcher) match(list *graph.EdgeList, members [][]random.Lot, rng *random.Stream) {
	rest := m.slots
	for class, lots := range members {
		sorted := m.sorted[:m.totals[class]]
		expand(sorted, lots)
		rng.ShuffleInto(rest[:len(sorted)], sorted)
		rest = rest[len(sorted):]
	}
	pairs := slices.Grow(list.Singles, len(m.slots)/2)
	for _, r := range m.runs {
		to := m.slots[r.to:][:r.edges]
		for i, from := range m.slots[r.from:][:r.edges] {
			pairs = append(pairs, graph.PairOf(from, to[i]))
		}
	}
	list.Singles = pairs
}

// expand fills ends with the lots, none of them empty. It adds up the steps from
// label to label, since a loop for each lot could not be predicted.
func expand(ends []uint32, lots []random.Lot) {
	clear(ends)
	var at int64
	var label uint32
	for _, lot := range lots {
		ends[at], label, at = lot.Label-label, lot.Label, at+lot.Count
	}
	label = 0
	for i, step := range ends {
		label += step
		ends[i] = label
	}
}

// urnMatcher has the same law, at a cost that follows the pairs and not their weights.
type urnMatcher struct {
	*ends
	urns     []random.Urn
	from, to []random.Lot
	table    table
}

func (m *urnMatcher) match(list *graph.EdgeList, members [][]random.Lot, rng *random.Stream) {
	for class, lots := range members {
		m.urns[class].Fill(lots)
	}
	for _, group := range m.spec.BlockEdges {
		m.from = m.urns[group.From].Draw(m.from[:0], group.Weight, rng)
		m.to = m.urns[m.entering(group.To)].Draw(m.to[:0], group.Weight, rng)
		list.Weighted = m.table.draw(list.Weighted, m.from, m.to, rng)
	}
}

// table pairs two equally large sets of ends at random: a contingency table
// with the given margins, row by row.
type table struct {
	urn random.Urn
	row []random.Lot
}

func (t *table) draw(dst []graph.Edge, from, to []random.Lot, rng *random.Stream) []graph.Edge {
	t.urn.Fill(to)
	for _, source := range from {
		t.row = t.urn.Draw(t.row[:0], source.Count, rng)
		for _, target := range t.row {
			dst = append(dst, graph.Edge{From: source.Label, To: target.Label, Weight: target.Count})
		}
	}
	return dst
}
