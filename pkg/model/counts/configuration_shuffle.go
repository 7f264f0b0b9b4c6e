package counts

import (
	"math"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// stubTables lets a sample be scored as a shuffled array, with no graph built.
//
// Targets are ranked by in-degree class. A segment is a run of ranks with one
// class and the same high 16 bits, and a stub is its target's segment and low 16
// bits, so it finds its law without a look-up by node. There are under 2^16
// segments, since m edges allow at most √2m + 1 different degrees.
//
// Rows follow each other by out-degree class, which keeps their lengths
// predictable and their part of the table in the cache.
type stubTables struct {
	stubs    []uint32
	segments []segment
	// present returns P(X ≥ 1) for each out-degree class and segment.
	present func() []float64
}

type segment struct{ class, high uint32 }

func (t *stubTables) rank(stub uint32) uint32 { return t.segments[stub>>16].high | stub&0xffff }

func (m *configuration) newStubTables() *stubTables {
	t := &stubTables{stubs: array.Make[uint32](int(m.stubCount))[:0]}
	for class, degree := range m.in.degree {
		for rank := m.in.starts[class]; rank < m.in.starts[class+1] && degree > 0; rank++ {
			if rank == m.in.starts[class] || uint16(rank) == 0 {
				t.segments = append(t.segments, segment{uint32(class), rank &^ 0xffff})
			}
			for range degree {
				t.stubs = append(t.stubs, uint32(len(t.segments)-1)<<16|rank&0xffff)
			}
		}
	}
	t.present = sync.OnceValue(func() (present []float64) {
		for out := range int64(m.out.blocks()) {
			for _, in := range t.segments {
				present = append(present, m.law(out*int64(m.in.blocks())+int64(in.class)).ExpectedMin(1))
			}
		}
		return present
	})
	return t
}

// shuffler draws exactly, by shuffling the in-stubs against the out-stubs, in O(n + m).
type shuffler struct {
	*configuration
	tables   *stubTables
	shuffled []uint32
	list     graph.EdgeList
}

func (m *configuration) newShuffler() *shuffler {
	return &shuffler{configuration: m, tables: m.stubs(), shuffled: array.Make[uint32](int(m.stubCount))}
}

func (s *shuffler) Sample(dst *graph.Graph, rng *random.Stream) {
	rng.ShuffleInto(s.shuffled, s.tables.stubs)
	s.join(dst)
}

// join turns the shuffled stubs into a graph.
func (s *shuffler) join(dst *graph.Graph) {
	offsets, targets := array.Resize(dst.Offsets, s.spec.Nodes+1), array.Resize(dst.Targets, len(s.shuffled))
	offsets[0] = 0
	for u, degree := range s.spec.OutDegrees {
		offsets[u+1] = offsets[u] + uint32(degree)
	}
	rest := s.shuffled
	for rank := range uint32(s.spec.Nodes) {
		u := s.out.node(rank)
		row := targets[offsets[u]:offsets[u+1]]
		for i, stub := range rest[:len(row)] {
			row[i] = s.in.node(s.tables.rank(stub))
		}
		rest = rest[len(row):]
	}
	*dst = graph.Graph{Space: s.spec.Space, Offsets: offsets, Targets: targets, Weights: dst.Weights[:0]}
	s.list.Merge(dst)
}

// stubScorer scores the shuffled stubs.
type stubScorer struct {
	*shuffler
	memo       *pairlaw.Memo
	seen       *lastSeen
	candidates []uint32
	weights    []uint32 // by rank; all zero between rows
}

func (s *stubScorer) Overlap(g *graph.Graph) float64 { return s.overlap(g, s.memo) }

func (s *stubScorer) SampleOverlap(dst *graph.Graph, rng *random.Stream) float64 {
	rng.ShuffleInto(s.shuffled, s.tables.stubs)
	if dst != nil {
		s.join(dst)
	}
	table, width, rest := s.tables.present(), len(s.tables.segments), s.shuffled
	var total pairlaw.Sum
	for class, degree := range s.out.degree {
		rows, present := rest[:degree*int64(s.out.size(uint32(class)))], table[class*width:][:width]
		rest = rest[len(rows):]
		// Score every stub as an edge alone on its pair, and then correct the repeats.
		for stubs := range slices.Chunk(rows, 1024) {
			total.Add(sumBySegment(stubs, present))
		}
		for degree > 1 {
			rows = s.seen.skipDistinct(rows, int(degree))
			if len(rows) == 0 {
				break
			}
			total.Add(s.correctRepeats(rows[:degree], int64(class*s.in.blocks()), present))
			rows = rows[degree:]
		}
	}
	return total.Value
}

func sumBySegment(stubs []uint32, values []float64) float64 {
	var a, b, c, d float64 // several sums, since each addition waits for the last
	i := 0
	for ; i < len(stubs)-3; i += 4 {
		a += values[stubs[i]>>16]
		b += values[stubs[i+1]>>16]
		c += values[stubs[i+2]>>16]
		d += values[stubs[i+3]>>16]
	}
	for _, stub := range stubs[i:] {
		a += values[stub>>16]
	}
	return a + b + c + d
}

// lastSeen has, for each value of a stub's low bits, the last row that had it.
type lastSeen struct {
	rows [1 << 16]uint16
	row  uint16
}

func (s *lastSeen) nextRow() uint16 {
	s.row++
	if s.row == 0 {
		clear(s.rows[:])
		s.row = 1
	}
	return s.row
}

// skipDistinct drops rows until one has two stubs with the same low bits.
// Inlined, its loop would run short of registers.
//
//go:noinline
func (s *lastSeen) skipDistinct(rows []uint32, degree int) []uint32 {
	for ; len(rows) > 0; rows = rows[degree:] {
		row := s.nextRow()
		for _, stub := range rows[:degree] {
			if s.rows[uint16(stub)] == row {
				return rows
			}
			s.rows[uint16(stub)] = row
		}
	}
	return nil
}

// repeats writes to dst the stubs whose low bits came before. It has no branch on
// that, which could not be predicted.
func (s *lastSeen) repeats(dst, stubs []uint32) []uint32 {
	row, n := s.nextRow(), 0
	dst = dst[:len(stubs)]
	for _, stub := range stubs {
		var seen int
		if s.rows[uint16(stub)] == row {
			seen = 1
		}
		s.rows[uint16(stub)], dst[n] = row, stub
		n += seen
	}
	return dst[:n]
}

// alike replaces the candidates by all the stubs that share their low bits.
func (s *lastSeen) alike(candidates, stubs []uint32) []uint32 {
	row := s.nextRow()
	for _, stub := range candidates {
		s.rows[uint16(stub)] = row
	}
	candidates = candidates[:0]
	for _, stub := range stubs {
		if s.rows[uint16(stub)] == row {
			candidates = append(candidates, stub)
		}
	}
	return candidates
}

// correctRepeats returns what the row's repeats change in its overlap.
func (s *stubScorer) correctRepeats(row []uint32, firstLaw int64, present []float64) (change float64) {
	candidates, uncounted := s.seen.repeats(s.candidates, row), uint32(1) // the first of a repeat is no candidate
	if s.spec.Nodes > math.MaxUint16 {                                    // different targets can share their low bits
		candidates, uncounted = s.seen.alike(candidates, row), 0
	}
	for _, stub := range candidates {
		s.weights[s.tables.rank(stub)]++
	}
	for _, stub := range candidates {
		counted := &s.weights[s.tables.rank(stub)]
		if weight := int64(*counted + uncounted); weight > 1 {
			change += s.memo.ExpectedMin(firstLaw+int64(s.tables.segments[stub>>16].class), weight) - float64(weight)*present[stub>>16]
		}
		*counted = 0
	}
	return change
}
