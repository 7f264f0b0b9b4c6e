package model

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// stubTables lets a sample be scored as a shuffled array, with no graph built.
//
// A stub holds its target's label. Labels are given by in-degree class, each
// class starting a new word of 64, so a stub's class is found in a table small
// enough to stay in the cache. Rows follow each other by out-degree class, which keeps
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
	// counters find repeats. A label is counted in the one that its low bits
	// choose, upwards from a floor that rises with each row, so none is ever cleared.
	counters []uint32
	suspects []uint32
	lots     []random.Lot
	list     graph.EdgeList
}

func (m *configuration) newShuffler() *shuffler {
	t := m.stubs()
	counters := min(len(t.node), max(1<<16, 16*int(slices.Max(m.out.degree))))
	return &shuffler{
		configuration: m, tables: t, memo: newMemo(m.lawCount(), m.law),
		shuffled: make([]uint32, m.edges), counters: make([]uint32, 1<<bits.Len(uint(counters-1))),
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
	clear(s.counters)
	present, width := s.tables.present(), s.in.blocks()
	var total sum
	start := 0
	for class, degree := range s.out.degree {
		end := start + int(degree)*int(s.out.size(uint32(class)))
		present := present[class*width:][:width]
		// Score every stub as an edge alone on its pair, and then mend the repeats.
		for stubs := range slices.Chunk(s.shuffled[start:end], 512) {
			total.add(sumByClass(stubs, s.tables.wordClass, present))
		}
		for ; degree > 1 && start < end; start += int(degree) {
			var mend float64
			for _, repeat := range s.repeats(start, int(degree)) {
				in := s.tables.wordClass[repeat.Label/64]
				mend += s.memo.expectedMin(int64(class*width+int(in)), repeat.Count) - float64(repeat.Count)*present[in]
			}
			if mend != 0 {
				total.add(mend)
			}
		}
		start = end
	}
	return total.value
}

func sumByClass(stubs []uint32, wordClass []uint16, values []float64) float64 {
	var a, b float64 // two sums, since each addition waits for the last
	for ; len(stubs) >= 2; stubs = stubs[2:] {
		a += values[wordClass[stubs[0]/64]]
		b += values[wordClass[stubs[1]/64]]
	}
	for _, label := range stubs {
		a += values[wordClass[label/64]]
	}
	return a + b
}

// repeats returns the labels that the row starting at the given stub has more than once.
func (s *shuffler) repeats(start, degree int) []random.Lot {
	row, floor, counters := s.shuffled[start:][:degree], uint32(start), s.counters
	mask, lots := uint32(len(counters)-1), s.lots[:0]
	for _, label := range row {
		count := max(counters[label&mask], floor) + 1
		counters[label&mask] = count
		if count == floor+2 {
			lots = append(lots, random.Lot{Label: label})
		}
	}
	if len(lots) == 0 {
		return nil
	}
	if s.lots = lots; len(counters) >= len(s.tables.node) {
		for i, lot := range lots {
			lots[i].Count = int64(counters[lot.Label] - floor)
		}
		return lots
	}
	// Different labels may have shared a counter.
	s.suspects, lots = s.suspects[:0], lots[:0]
	for _, label := range row {
		if counters[label&mask] > floor+1 {
			s.suspects = append(s.suspects, label)
		}
	}
	slices.Sort(s.suspects)
	for rest := s.suspects; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n] == rest[0] {
			n++
		}
		if n > 1 {
			lots = append(lots, random.Lot{Label: rest[0], Count: int64(n)})
		}
		rest = rest[n:]
	}
	s.lots = lots
	return lots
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
