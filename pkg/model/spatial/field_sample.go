package spatial

import (
	"math"
	"math/bits"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// batch is how many proposals go through each step together, so that their cache misses overlap.
const batch = 256

type fieldSampler struct {
	*field
	list    graph.EdgeList
	scratch graph.Graph

	from, to        [batch]uint32
	levels, fadings [batch]float64
}

// Sample draws exactly from the field's law, at a cost that follows the pairs that get an edge.
func (s *fieldSampler) Sample(dst *graph.Graph, rng *random.Stream) {
	p := s.plan()
	s.list.Reset()
	if s.link == multinomial {
		s.placeEdges(p, rng)
	} else {
		s.propose(p, drawPoisson(rng, p.proposal), rng)
		s.drawBusy(p, rng)
	}
	if s.list.Build(dst, s.frame.Nodes, s.frame.Space); s.link.simple() {
		dst.Weights = dst.Weights[:0]
	}
}

// placeEdges tries every edge on the busy pairs or the patches, and again if it is
// refused. That needs no sum over all pairs.
func (s *fieldSampler) placeEdges(p *plan, rng *random.Stream) {
	var busy int64
	for left := s.edges; left > 0; {
		proposals := rng.Binomial(left, p.proposal/(p.proposal+p.busyRate))
		busy += left - proposals
		left = proposals - s.propose(p, proposals, rng)
	}
	for _, b := range p.busy {
		edges := rng.Binomial(busy, b.share)
		s.list.Add(b.pair.From(), b.pair.To(), edges)
		busy -= edges
	}
}

func (s *fieldSampler) drawBusy(p *plan, rng *random.Stream) {
	if s.link == poisson {
		for _, b := range p.busy {
			s.list.Add(b.pair.From(), b.pair.To(), drawPoisson(rng, b.share))
		}
		return
	}
	kept, stream := len(s.list.Singles), *rng
	singles := slices.Grow(s.list.Singles, len(p.busy))[:kept+len(p.busy)]
	for _, b := range p.busy {
		singles[kept] = b.pair
		kept += below(stream.Float64(), b.share)
	}
	s.list.Singles, *rng = singles[:kept], stream
}

// below is 1 if x < y and otherwise 0, without a branch.
func below(x, y float64) int { return int(math.Float64bits(x-y) >> 63) }

// propose makes so many proposals, and returns how many of them became edges.
func (s *fieldSampler) propose(p *plan, proposals int64, rng *random.Stream) int64 {
	before := len(s.list.Singles)
	for ; proposals > 0; proposals -= batch {
		n := int(min(proposals, batch))
		s.pickPairs(p, n, rng)
		from, to, levels, fadings := s.from[:n], s.to[:n], s.levels[:n], s.fadings[:n]
		for i := range fadings {
			fadings[i] = s.key(from[i], to[i])
		}
		s.curve.fill(fadings, fadings)
		for i := 0; i < n && s.link.simple(); i++ {
			if rate := s.out[from[i]] * fadings[i] * s.in[to[i]]; math.Abs(levels[i]-fadings[i]) < rate*fadings[i] {
				fadings[i] *= s.link.boost(rate)
			}
		}
		kept, node := len(s.list.Singles), s.node
		singles := slices.Grow(s.list.Singles, n)[:kept+n]
		for i, level := range levels {
			singles[kept] = graph.PairOf(node[from[i]], node[to[i]])
			kept += below(level, fadings[i])
		}
		s.list.Singles = singles[:kept]
	}
	return int64(len(s.list.Singles) - before)
}

// pickPairs sets the slots of n proposals, and the fading that each needs to be accepted.
func (s *fieldSampler) pickPairs(p *plan, n int, rng *random.Stream) {
	from, to, levels, stream := s.from[:n], s.to[:n], s.levels[:n], *rng
	for i := range from {
		from[i] = choose(p.which, 0, uint32(len(p.which)), stream.Uint64())
	}
	for i, at := range from {
		levels[i] = p.patches[at].ceiling * stream.Float64()
	}
	if p.members == nil {
		for i, at := range from {
			patch := &p.patches[at]
			u, rest := bits.Mul64(stream.Uint64(), uint64(patch.froms))
			v, _ := bits.Mul64(rest, uint64(patch.tos))
			from[i], to[i] = patch.from+uint32(u), patch.to+uint32(v)
		}
	} else {
		for i, at := range from {
			patch := &p.patches[at]
			from[i] = choose(p.members, patch.from, patch.froms, stream.Uint64())
			to[i] = choose(p.members, patch.to, patch.tos, stream.Uint64())
		}
	}
	*rng = stream
}

func (s *fieldSampler) SampleOverlap(dst *graph.Graph, rng *random.Stream) float64 {
	if dst == nil {
		dst = &s.scratch
	}
	s.Sample(dst, rng)
	return s.Overlap(dst)
}

func (s *fieldSampler) Overlap(g *graph.Graph) (overlap float64) {
	trials, unit := s.trials()
	row := uint32(0)
	for first := uint32(0); int(first) < g.Pairs(); first += batch {
		targets := g.Targets[first:min(int(first)+batch, g.Pairs())]
		factors, fadings := s.levels[:len(targets)], s.fadings[:len(targets)]
		for i := 0; i < len(targets); {
			for g.Offsets[row+1] <= first+uint32(i) {
				row++
			}
			end := min(int(g.Offsets[row+1]-first), len(targets))
			s.measureRow(row, targets[i:end], factors[i:end], fadings[i:end])
			i = end
		}
		s.curve.fill(fadings, fadings)
		var part float64
		for i, factor := range factors {
			if mean := s.link.mean(factor * fadings[i]); s.link.simple() {
				part += mean
			} else {
				part += expectedMin(trials, min(mean*unit, 1), g.Weight(first+uint32(i)))
			}
		}
		overlap += part
	}
	return overlap
}

// measureRow sets the keys of a node's pairs, and the rest of their rates.
func (s *fieldSampler) measureRow(node uint32, targets []uint32, factors, keys []float64) {
	u, slot, in := s.slot[node], s.slot, s.in
	out := s.out[u]
	for i, target := range targets {
		if factors[i], keys[i] = 0, 1; s.possible(node, target) {
			v := slot[target]
			factors[i], keys[i] = out*in[v], s.key(u, v)
		}
	}
}
