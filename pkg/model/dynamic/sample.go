package dynamic

import (
	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// sampler draws exactly: the paths unless they are given, then the number of edges
// between each two blocks, then their pairs. That takes O(m + T·(n + Q²)) time, and
// fresh paths O(T·n·Q) at most.
type sampler struct {
	model   // a copy, for the sake of its layout
	subsets random.Subsets
	list    graph.EdgeList
}

func (m *model) Sampler() ensemble.Sampler { return &sampler{model: *m} }

func (s *sampler) Sample(dst *graph.Graph, rng *random.Stream) {
	if s.Paths == nil {
		s.drawPaths(rng)
	}
	s.list.Reset()
	for r, b := range s.blockPairs() {
		// What a block has yet to share out among its snapshots.
		left, _ := s.fixedEdges(0, r, r)
		slotsLeft := s.slotsWithin[r]
		for t := range s.Timeline.Len() {
			var edges int64
			slots, mean := s.slots(t, r, b), s.Connectivity.at(t)[r][b]
			switch {
			case slots == 0 || mean == 0:
				continue
			case !s.FixedEdges && s.Space.Multi:
				edges = rng.Poisson(min(mean*s.pairCount(t, r, b), graph.MaxEdges))
			case !s.FixedEdges:
				edges = rng.Binomial(slots, mean)
			case r != b:
				edges, _ = s.fixedEdges(t, r, b)
			case s.Space.Multi:
				edges = rng.Binomial(left, float64(slots)/float64(slotsLeft))
			default:
				edges = rng.Hypergeometric(slotsLeft, slots, left)
			}
			left, slotsLeft = left-edges, slotsLeft-slots
			s.place(s.slotPairs(t, r, b), edges, slots, rng)
		}
	}
	s.list.Place(dst, len(s.blocks), s.Space)
	if s.Space.Multi {
		s.list.Merge(dst)
	}
}

func (s *sampler) place(pairs slotPairs, edges, slots int64, rng *random.Stream) {
	switch {
	case edges == 0:
	case !s.Space.Multi:
		for _, slot := range s.subsets.Draw(rng, int(edges), uint64(slots)) {
			s.list.Singles = append(s.list.Singles, pairs.at(uint64(slot)))
		}
	case edges/4 < slots:
		for range edges {
			s.list.Singles = append(s.list.Singles, pairs.at(rng.Below(uint64(slots))))
		}
	default:
		for slot := range slots {
			weight, pair := rng.Binomial(edges, 1/float64(slots-slot)), pairs.at(uint64(slot))
			s.list.Add(pair.From(), pair.To(), weight)
			edges -= weight
		}
	}
}

func (s *sampler) drawPaths(rng *random.Stream) {
	blocks := array.Resize(s.blocks, s.Nodes*s.Timeline.Len())
	for u := range s.Nodes {
		weights, side := s.Initial, sideOf(s.Frame, u)
		for t := range s.Timeline.Len() {
			blocks[t*s.Nodes+u] = ensemble.Absent
			if presence := s.presence(t); presence > 0 {
				r := s.choose(weights, side, rng)
				weights = s.Transitions[r]
				if presence == 1 || rng.Float64() < presence {
					blocks[t*s.Nodes+u] = uint32(r)
				}
			}
		}
	}
	s.arrange(blocks)
}

// choose draws one of the side's blocks, in proportion to its weight.
func (s *sampler) choose(weights []float64, side int, rng *random.Stream) (block int) {
	x := rng.Float64() * s.bySide(weights)[side]
	for r, weight := range weights {
		if weight > 0 && s.sideOf(r) == side {
			block, x = r, x-weight
			if x < 0 {
				break
			}
		}
	}
	return block
}
