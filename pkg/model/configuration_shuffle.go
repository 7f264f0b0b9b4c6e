package model

import (
	"sync"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// stubTables lets a sample be scored as a shuffled array, with no graph built.
//
// A stub holds its target's label. Labels are given by in-degree class, each
// class starting a new word of 64, so one index finds both a stub's class and
// its bit in a set. Rows follow each other by out-degree class, which keeps
// their lengths predictable and their part of the table in the cache.
type stubTables struct {
	stubs     []uint32
	node      []uint32 // of each label
	wordClass []uint16 // m edges have under √2m + 1 distinct degrees
	// present returns P(X ≥ 1) for every law.
	present func() []float64
}

func (m *configuration) newStubTables() *stubTables {
	t := &stubTables{stubs: make([]uint32, 0, m.edges)}
	for class, degree := range m.in.degree {
		if degree == 0 {
			continue
		}
		for v := range m.in.nodes(class) {
			if len(t.node)%64 == 0 {
				t.wordClass = append(t.wordClass, uint16(class))
			}
			for range degree {
				t.stubs = append(t.stubs, uint32(len(t.node)))
			}
			t.node = append(t.node, v)
		}
		t.node = append(t.node, make([]uint32, 64*len(t.wordClass)-len(t.node))...)
	}
	t.present = sync.OnceValue(func() []float64 {
		present := make([]float64, m.lawCount())
		for number := range present {
			present[number] = m.law(int64(number)).ExpectedMin(1)
		}
		return present
	})
	return t
}

// shuffler draws exactly, by shuffling the in-stubs against the out-stubs, in O(n + m).
type shuffler struct {
	*configuration
	tables   *stubTables
	memo     memo
	shuffled []uint32
	seen     []uint64 // the labels in the current row
	extra    []uint32 // by label: its stubs in the current row, beyond the first
	repeated []uint32 // the labels with extra stubs
	hits     []uint32 // by in-degree class: its stubs in the current out-degree class
	list     graph.EdgeList
}

func (m *configuration) newShuffler() *shuffler {
	t := m.stubs()
	return &shuffler{
		configuration: m, tables: t, memo: newMemo(m.lawCount(), m.law),
		shuffled: make([]uint32, m.edges), seen: make([]uint64, len(t.wordClass)),
		extra: make([]uint32, len(t.node)), hits: make([]uint32, m.in.blocks()),
	}
}

func (s *shuffler) Overlap(g *graph.Graph) float64 {
	present := s.tables.present()
	var total sum
	for e := range g.All() {
		if law := s.lawOf(e.From, e.To); e.Weight == 1 {
			total.add(present[law])
		} else {
			total.add(s.memo.expectedMin(law, e.Weight))
		}
	}
	return total.value
}

func (s *shuffler) Sample(dst *graph.Graph, rng *random.Stream) {
	rng.ShuffleInto(s.shuffled, s.tables.stubs)
	s.join(dst)
}

func (s *shuffler) SampleOverlap(dst *graph.Graph, rng *random.Stream) float64 {
	rng.ShuffleInto(s.shuffled, s.tables.stubs)
	if dst != nil {
		s.join(dst)
	}
	present, rest := s.tables.present(), s.shuffled
	var total sum
	for class, degree := range s.out.degree {
		firstLaw := int64(class) * int64(len(s.hits))
		rows := rest[:degree*int64(s.out.size(uint32(class)))]
		for rest = rest[len(rows):]; len(rows) > 0; rows = rows[degree:] {
			for _, label := range s.scan(rows[:degree]) {
				in := s.tables.wordClass[label/64]
				weight := s.extra[label] + 1
				s.extra[label] = 0
				s.hits[in] -= weight
				total.add(s.memo.expectedMin(firstLaw+int64(in), int64(weight)))
			}
		}
		var singles float64
		for in, p := range present[firstLaw:][:len(s.hits)] {
			singles += p * float64(s.hits[in])
		}
		total.add(singles)
		clear(s.hits)
	}
	return total.value
}

// scan counts a row's stubs by class, and returns the labels that it repeats.
func (s *shuffler) scan(row []uint32) []uint32 {
	seen, hits, repeated := s.seen, s.hits, s.repeated[:0]
	wordClass := s.tables.wordClass[:len(seen)]
	for _, label := range row {
		word, bit := label/64, uint64(1)<<(label%64)
		if seen[word]&bit != 0 {
			if s.extra[label]++; s.extra[label] == 1 {
				repeated = append(repeated, label)
			}
		}
		seen[word] |= bit
		hits[wordClass[word]]++
	}
	if len(seen) <= 4*len(row) {
		clear(seen)
	} else {
		for _, label := range row {
			seen[label/64] = 0
		}
	}
	s.repeated = repeated
	return repeated
}

// join turns the shuffled stubs into a graph.
func (s *shuffler) join(dst *graph.Graph) {
	offsets, targets := graph.Resize(dst.Offsets, s.spec.Nodes+1), graph.Resize(dst.Targets, len(s.shuffled))
	offsets[0] = 0
	for u, degree := range s.spec.OutDegrees {
		offsets[u+1] = offsets[u] + uint32(degree)
	}
	rest, node := s.shuffled, s.tables.node
	for rank := range uint32(s.spec.Nodes) {
		u := s.out.node(rank)
		row := targets[offsets[u]:offsets[u+1]]
		for i, label := range rest[:len(row)] {
			row[i] = node[label]
		}
		rest = rest[len(row):]
	}
	*dst = graph.Graph{Space: s.spec.Space, Offsets: offsets, Targets: targets, Weights: dst.Weights[:0]}
	s.list.Merge(dst)
}
