package measure

import (
	"math/bits"

	"github.com/graphspace/graphspace/internal/array"
)

// fourCycles counts the cycles of length 4, with or without chords.
func fourCycles(v *View) float64 {
	if v.nearlyComplete() {
		return float64(v.fourCyclesByComplement())
	}
	// The matrix compares all pairs of rows, word by word. The ranked graph walks the paths of two edges.
	n, pairs := float64(v.graph.Nodes()), float64(v.graph.Pairs())
	if v.dense() && n*n*float64(stripCount(v.graph.Nodes())+2) < 4*pairs*pairs/n {
		return float64(v.symmetricMatrix().countFourCycles())
	}
	return float64(v.ranked().countFourCycles())
}

// countFourCycles finds each twice, as two common neighbours of a pair of opposite nodes.
func (m *bitMatrix) countFourCycles() uint64 {
	var twice uint64
	for u := range m.nodes {
		common := m.neighbours[:u]
		clear(common)
		for k := range m.strips {
			strip := m.strip(k)
			if own := strip[u]; own != 0 {
				for w, word := range strip[:len(common)] {
					common[w] += uint32(bits.OnesCount64(own & word))
				}
			}
		}
		for _, c := range common {
			twice += choose2(c)
		}
	}
	return twice / 2
}

// countFourCycles finds each as two paths from its highest node to the opposite one.
// Nodes are inserted in their lower neighbours' rows from the lowest up, so a row
// holds just the nodes below the current top.
func (s *rankedGraph) countFourCycles() uint64 {
	s.clearHigher()
	s.paths = array.Zeroed(s.paths, len(s.starts))
	paths, links := s.paths, s.links
	var cycles uint64
	for top := range s.starts {
		walked := 0
		for _, middle := range s.lower(top) {
			row := s.rowSoFar(middle.node())
			walked += len(row)
			for _, l := range row {
				cycles += uint64(paths[l.node()])
				paths[l.node()]++
			}
		}
		// Clearing in bulk is many times faster per entry than walking again.
		bulk := top <= 32*walked
		if bulk {
			clear(paths[:top])
		}
		for _, middle := range s.lower(top) {
			if !bulk {
				for _, l := range s.rowSoFar(middle.node()) {
					paths[l.node()] = 0
				}
			}
			row := &s.higher[middle.node()]
			links[row.end] = linkTo(uint32(top), 0)
			row.end++
		}
	}
	return cycles
}

func (s *rankedGraph) rowSoFar(u uint32) []link { return s.links[s.starts[u]:s.higher[u].end] }
