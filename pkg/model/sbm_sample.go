package model

import (
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// blockSampler draws exactly, in two steps. It first counts how many pairs of
// each group hold 1, 2, 3 … edges, which settles the overlap and costs next to
// nothing on a sparse graph. It places them on pairs only if asked for the graph.
type blockSampler struct {
	*blockModel
	maxPairs  int
	memo      memo
	overlap   sum
	counts    []int64 // what count drew for each region, in the order that place reads it
	occupancy random.Occupancy
	subsets   random.Subsets
	list      graph.EdgeList
}

func (m *blockModel) newSampler() *blockSampler {
	return &blockSampler{blockModel: m, maxPairs: int(m.MaxPairs()), memo: newMemo(int64(len(m.laws)), func(i int64) random.Law { return m.laws[i] })}
}

// crowded reports whether it is cheaper to draw the weights cell by cell.
func crowded(edges, cells int64) bool { return edges/random.MaxLoad >= cells }

func (s *blockSampler) Overlap(g *graph.Graph) float64 {
	var total sum
	for e := range s.edges(g) {
		total.add(s.memo.expectedMin(s.lawOf(e.from, e.to, e.From == e.To), e.Weight))
	}
	return total.value
}

func (s *blockSampler) Sample(dst *graph.Graph, rng *random.Stream) {
	s.count(rng, false)
	s.place(dst, rng)
}

func (s *blockSampler) SampleOverlap(dst *graph.Graph, rng *random.Stream) float64 {
	s.count(rng, true)
	if dst != nil {
		s.place(dst, rng)
	}
	return s.overlap.value
}

func (s *blockSampler) count(rng *random.Stream, score bool) {
	s.counts, s.overlap = s.counts[:0], sum{}
	for i := range s.groups {
		switch g := &s.groups[i]; {
		case g.halved:
			loops := rng.Binomial(g.edges, 1/float64(g.width))
			s.counts = append(s.counts, loops)
			s.countRegion(loops, int64(g.width), nil, g.loopLaw, rng, score)
			s.countRegion(g.edges-loops, g.cells, nil, g.law, rng, score)
		case s.spec.Space.Multi:
			s.countRegion(g.edges, g.cells, g.occupancy, g.law, rng, score)
		default:
			s.counts = append(s.counts, g.edges, 0)
			s.overlap.add(float64(g.edges) * s.laws[g.law].Mean())
		}
	}
}

// countRegion appends each cell's weight if the region is crowded, and else
// its occupancy. The occupancy law may be nil.
func (s *blockSampler) countRegion(edges, cells int64, occupancy *random.Occupancy, law int64, rng *random.Stream, score bool) {
	if occupancy == nil && crowded(edges, cells) {
		for ; cells > 0; cells-- {
			w := rng.Binomial(edges, 1/float64(cells))
			edges -= w
			if s.counts = append(s.counts, w); score && w > 0 {
				s.overlap.add(s.memo.expectedMin(law, w))
			}
		}
		return
	}
	if occupancy == nil {
		occupancy = &s.occupancy
		occupancy.Reset(edges, cells)
	}
	start := len(s.counts)
	s.counts = occupancy.Draw(s.counts, rng)
	if score {
		var overlap float64
		for w, levels := 1, s.counts[start:]; w < len(levels); w++ {
			overlap += float64(levels[w-1]-levels[w]) * s.memo.expectedMin(law, int64(w))
		}
		s.overlap.add(overlap)
	}
}

func (s *blockSampler) place(dst *graph.Graph, rng *random.Stream) {
	s.list.Reset()
	s.list.Singles = graph.Resize(s.list.Singles, s.maxPairs)[:0]
	counts := s.counts
	for i := range s.groups {
		g := &s.groups[i]
		edges := g.edges
		if g.halved {
			loops := g.loops()
			edges -= counts[0]
			counts = s.placeRegion(&loops, counts[0], counts[1:], rng)
		}
		counts = s.placeRegion(&g.region, edges, counts, rng)
	}
	if s.order != nil {
		s.list.Relabel(s.order)
	}
	s.list.Place(dst, s.spec.Nodes, s.spec.Space)
}

// placeRegion reads the region's part of counts, and returns the rest.
func (s *blockSampler) placeRegion(r *region, edges int64, counts []int64, rng *random.Stream) []int64 {
	start := len(s.list.Singles)
	if crowded(edges, r.cells) {
		for cell, w := range counts[:r.cells] {
			pair := r.appendPairs(s.list.Singles, []int64{int64(cell)})
			s.list.Singles = pair[:start]
			s.list.Add(pair[start].From(), pair[start].To(), w)
			start = len(s.list.Singles)
		}
		return counts[r.cells:]
	}
	s.list.Singles = r.appendPairs(s.list.Singles, s.subsets.Draw(rng, int(counts[0]), uint64(r.cells)))
	singles, w := s.list.Singles[start:], 1
	for ; counts[w-1] > 0; w++ {
		for n := counts[w-1] - counts[w]; n > 0 && w > 1; n-- {
			var pair graph.Pair
			pair, singles = random.Take(rng, singles)
			s.list.Weighted = append(s.list.Weighted, graph.Edge{From: pair.From(), To: pair.To(), Weight: int64(w)})
		}
	}
	s.list.Singles = s.list.Singles[:start+len(singles)]
	return counts[w:]
}
