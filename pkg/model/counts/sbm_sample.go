package counts

import (
	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// blockSampler draws exactly, in two steps. It first counts how many pairs of
// each group hold 1, 2, 3 … edges, which settles the overlap and costs next to
// nothing on a sparse graph. It places them on pairs only if asked for the graph.
type blockSampler struct {
	*blockModel
	memo      *pairlaw.Memo // nil unless it scores
	overlap   pairlaw.Sum
	counts    []int64 // what count drew for each region, in the order that place reads it
	occupancy random.Occupancy
	subsets   random.Subsets
	list      graph.EdgeList
}

func (m *blockModel) Sampler() ensemble.Sampler { return &blockSampler{blockModel: m} }

func (m *blockModel) Scorer() ensemble.Scorer {
	return &blockSampler{blockModel: m, memo: pairlaw.NewMemo(int64(len(m.laws)), func(i int64) random.Law { return m.laws[i] })}
}

// crowded reports whether it is cheaper to draw the weights cell by cell.
func crowded(edges, cells int64) bool { return edges/random.MaxLoad >= cells }

func (s *blockSampler) Overlap(g *graph.Graph) float64 {
	var total pairlaw.Sum
	for e := range s.edges(g) {
		total.Add(s.memo.ExpectedMin(s.lawOf(e.from, e.to, e.From == e.To), e.Weight))
	}
	return total.Value
}

func (s *blockSampler) Sample(dst *graph.Graph, rng *random.Stream) { s.SampleOverlap(dst, rng) }

func (s *blockSampler) SampleOverlap(dst *graph.Graph, rng *random.Stream) float64 {
	if dst != nil && s.list.Singles == nil {
		s.reserve()
	}
	s.count(rng, dst != nil)
	if dst != nil {
		s.place(rng)
		s.list.Place(dst, s.spec.Nodes, s.spec.Space)
	}
	return s.overlap.Value
}

// reserve makes room for a whole graph at once, since growing would leave several times as much behind.
func (s *blockSampler) reserve() {
	var singles, weighted int64
	for _, g := range s.groups {
		if cells := g.cells + g.loops().cells; crowded(g.edges, cells) {
			weighted += cells
		} else {
			singles += min(g.edges, cells)
		}
	}
	s.list = graph.EdgeList{Singles: array.Make[graph.Pair](random.SubsetCapacity(int(singles))), Weighted: array.Make[graph.Edge](int(weighted))}
	s.counts = make([]int64, int(weighted)+4*len(s.groups))
}

func (s *blockSampler) count(rng *random.Stream, placing bool) {
	s.counts, s.overlap = s.counts[:0], pairlaw.Sum{}
	for i := range s.groups {
		switch g := &s.groups[i]; {
		case g.occupancy != nil:
			s.countLevels(g.occupancy, g.law, rng)
		case g.halved:
			loops := rng.Binomial(g.edges, 1/float64(g.width))
			s.counts = append(s.counts, loops)
			s.countRegion(loops, int64(g.width), g.loopLaw, rng, placing)
			s.countRegion(g.edges-loops, g.cells, g.law, rng, placing)
		case s.spec.Space.Multi:
			s.countRegion(g.edges, g.cells, g.law, rng, placing)
		default:
			s.counts = append(s.counts, g.edges, 0)
			s.overlap.Add(float64(g.edges) * s.laws[g.law].Mean())
		}
	}
}

// countRegion appends each cell's weight if the region is crowded, and else its occupancy.
func (s *blockSampler) countRegion(edges, cells, law int64, rng *random.Stream, placing bool) {
	if !crowded(edges, cells) {
		s.occupancy.Reset(edges, cells)
		s.countLevels(&s.occupancy, law, rng)
		return
	}
	for ; cells > 0; cells-- {
		w := rng.Binomial(edges, 1/float64(cells))
		edges -= w
		if placing {
			s.counts = append(s.counts, w)
		}
		if s.memo != nil && w > 0 {
			s.overlap.Add(s.memo.ExpectedMin(law, w))
		}
	}
}

func (s *blockSampler) countLevels(occupancy *random.Occupancy, law int64, rng *random.Stream) {
	start := len(s.counts)
	s.counts = occupancy.Draw(s.counts, rng)
	if s.memo == nil {
		return
	}
	var overlap float64
	for w, levels := 1, s.counts[start:]; w < len(levels); w++ {
		overlap += float64(levels[w-1]-levels[w]) * s.memo.ExpectedMin(law, int64(w))
	}
	s.overlap.Add(overlap)
}

// place fills the list with what count drew.
func (s *blockSampler) place(rng *random.Stream) {
	s.list.Reset()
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
}

// placeRegion reads the region's part of counts, and returns the rest.
func (s *blockSampler) placeRegion(r *region, edges int64, counts []int64, rng *random.Stream) []int64 {
	if crowded(edges, r.cells) {
		for cell, w := range counts[:r.cells] {
			pair := [1]graph.Pair{graph.Pair(cell)}
			r.decode(pair[:])
			s.list.Add(pair[0].From(), pair[0].To(), w)
		}
		return counts[r.cells:]
	}
	start := len(s.list.Singles)
	all := random.AppendSubset(&s.subsets, s.list.Singles, rng, int(counts[0]), uint64(r.cells))
	singles, w := all[start:], 1
	for r.decode(singles); counts[w-1] > 0; w++ {
		for n := counts[w-1] - counts[w]; w > 1 && n > 0; n-- {
			var pair graph.Pair
			pair, singles = random.Take(rng, singles)
			s.list.Weighted = append(s.list.Weighted, graph.Edge{From: pair.From(), To: pair.To(), Weight: int64(w)})
		}
	}
	s.list.Singles = all[:start+len(singles)]
	return counts[w:]
}
