package counts

import (
	"cmp"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// urnSweeper runs loopless legs on weighted pairs, at a cost that follows their number.
type urnSweeper struct {
	*ends
	list     graph.EdgeList
	table    table
	sweeps   int
	start    *graph.Graph
	picks    picks
	crossing [2][]graph.Edge // those whose picked end leaves, and those whose picked end enters
	weight   []int64         // by node; all zero between uses
	from, to []random.Lot
	triangle []uint32 // nil, or the nodes that circulate turns round
}

func newUrnSweeper(e *ends, g *graph.Graph, sweeps int) *urnSweeper {
	n := e.spec.Nodes
	s := &urnSweeper{
		ends: e, sweeps: sweeps, start: g, picks: newPicks(n),
		weight: make([]int64, n),
	}
	if e.spec.Space.Directed && n >= 3 {
		through := func(u uint32) int64 { return min(e.spec.OutDegrees[u], e.spec.InDegrees[u]) }
		busiest := slices.SortedStableFunc(newPartition(n, nil).nodes(0), func(u, v uint32) int { return cmp.Compare(through(v), through(u)) })
		s.triangle = slices.Clone(busiest[:3])
	}
	return s
}

func (s *urnSweeper) Sample(dst *graph.Graph, rng *random.Stream) {
	s.list.Weighted = slices.AppendSeq(s.list.Weighted[:0], s.start.All())
	s.circulate(rng)
	for range s.sweeps {
		s.sweep(rng)
		s.circulate(rng)
	}
	s.list.Place(dst, s.spec.Nodes, s.spec.Space)
}

func (s *urnSweeper) sweep(rng *random.Stream) {
	s.picks.draw(rng)
	staying := s.list.Weighted[:0]
	for _, e := range s.list.Weighted {
		class := 0
		switch picked := s.picks.has(e.From); {
		case picked == s.picks.has(e.To):
			staying = append(staying, e)
			continue
		case picked == 0:
			class = s.entering(0)
			if !s.spec.Space.Directed {
				e.From, e.To = e.To, e.From
			}
		}
		s.crossing[class] = append(s.crossing[class], e)
	}
	s.list.Weighted = staying
	for class, edges := range s.crossing {
		s.from, s.to = s.from[:0], s.to[:0]
		for _, e := range edges { // no node is both a source and a target here
			s.from, s.to = s.tally(s.from, e.From, e.Weight), s.tally(s.to, e.To, e.Weight)
		}
		for _, lots := range [2][]random.Lot{s.from, s.to} {
			for i, lot := range lots {
				lots[i].Count, s.weight[lot.Label] = s.weight[lot.Label], 0
			}
		}
		s.list.Weighted = s.table.draw(s.list.Weighted, s.from, s.to, rng)
		s.crossing[class] = edges[:0]
	}
}

func (s *urnSweeper) tally(lots []random.Lot, u uint32, weight int64) []random.Lot {
	if s.weight[u] == 0 {
		lots = append(lots, random.Lot{Label: u})
	}
	s.weight[u] += weight
	return lots
}

// circulate moves weight from one way round the three busiest nodes to the
// other, by a Gibbs step. Sweeps can do that only through a fourth node, which
// may be light or missing.
func (s *urnSweeper) circulate(rng *random.Stream) {
	if s.triangle == nil {
		return
	}
	var w [2][3]int64 // w[way][i] leaves node i for the node way+1 places on
	s.list.Weighted = slices.DeleteFunc(s.list.Weighted, func(e graph.Edge) bool {
		i := slices.Index(s.triangle, e.From)
		if i < 0 || !slices.Contains(s.triangle, e.To) {
			return false
		}
		w[(slices.Index(s.triangle, e.To)-i+2)%3][i] = e.Weight
		return true
	})
	shift := rng.Shift(w[0], w[1])
	for i := range 3 {
		w[0][i] += shift
		w[1][i] -= shift
	}
	for way, weights := range w {
		for i, weight := range weights {
			if weight > 0 {
				s.list.Weighted = append(s.list.Weighted, graph.Edge{From: s.triangle[i], To: s.triangle[(i+way+1)%3], Weight: weight})
			}
		}
	}
}
