package spatial

import (
	"math"
	"math/bits"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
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
		s.propose(p, rng.Poisson(p.proposal), rng)
		s.drawDense(p, rng)
	}
	s.list.Build(dst, s.frame.Nodes, s.frame.Space)
	if s.link.simple() {
		dst.Weights = dst.Weights[:0]
	}
}

// placeEdges tries edges on the dense pairs and the patches, a few more than should
// be enough, and drops those left over at random. That needs no sum over all pairs.
func (s *fieldSampler) placeEdges(p *plan, rng *random.Stream) {
	var dense int64
	left := s.edges
	for left > 0 {
		rejected := float64(left) * (1 - p.accepted) * p.proposal / (p.accepted*p.proposal + p.denseRate)
		tries := left + int64(1.01*rejected+2*math.Sqrt(rejected))
		proposals := rng.Binomial(tries, p.proposal/(p.proposal+p.denseRate))
		dense += tries - proposals
		left -= tries - proposals + s.propose(p, proposals, rng)
	}
	singles := rng.Hypergeometric(s.edges-left, int64(len(s.list.Singles)), -left)
	for range singles {
		_, s.list.Singles = random.Take(rng, s.list.Singles)
	}
	dense -= -left - singles
	for _, b := range p.dense {
		edges := rng.Binomial(dense, b.share)
		s.list.Add(b.pair.From(), b.pair.To(), edges)
		dense -= edges
	}
}

func (s *fieldSampler) drawDense(p *plan, rng *random.Stream) {
	if s.link == poisson {
		for _, b := range p.dense {
			s.list.Add(b.pair.From(), b.pair.To(), rng.Poisson(b.share))
		}
		return
	}
	kept, stream := len(s.list.Singles), *rng
	singles := slices.Grow(s.list.Singles, len(p.dense))[:kept+len(p.dense)]
	for _, b := range p.dense {
		singles[kept] = b.pair
		kept += below(stream.Float64(), b.share)
	}
	s.list.Singles, *rng = singles[:kept], stream
}

// below is 1 if x < y and otherwise 0, without a branch.
func below(x, y float64) int { return int(math.Float64bits(x-y) >> 63) }

// propose makes so many proposals, and returns how many of them became edges.
func (s *fieldSampler) propose(p *plan, proposals int64, rng *random.Stream) int64 {
	before, filled := len(s.list.Singles), 0
	for i, share := range p.shares {
		first, left := uint32(i*groupSize), rng.Binomial(proposals, share)
		patches := min(groupSize, uint32(len(p.patches))-first)
		for proposals -= left; left > 0; {
			chosen, stream := s.from[filled:min(int64(filled)+left, batch)], *rng
			for j := range chosen {
				chosen[j] = drawAlias(p.which, first, patches, stream.Uint64())
			}
			*rng, filled, left = stream, filled+len(chosen), left-int64(len(chosen))
			if filled == batch {
				s.acceptOrReject(p, batch, rng)
				filled = 0
			}
		}
	}
	s.acceptOrReject(p, filled, rng)
	return int64(len(s.list.Singles) - before)
}

// acceptOrReject turns n chosen patches into pairs, and keeps those that it accepts.
func (s *fieldSampler) acceptOrReject(p *plan, n int, rng *random.Stream) {
	s.pickPairs(p, n, rng)
	from, to, levels, fadings := s.from[:n], s.to[:n], s.levels[:n], s.fadings[:n]
	s.fadingsOf(fadings, from, to)
	for i := 0; i < n && s.link.simple(); i++ {
		if rate := s.out[from[i]] * fadings[i] * s.in[to[i]]; math.Abs(levels[i]-fadings[i]) < rate*fadings[i] {
			fadings[i] *= s.link.hazardFactor(rate)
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

// pickPairs sets the slots of n proposals, and the fading that each needs to be accepted.
func (s *fieldSampler) pickPairs(p *plan, n int, rng *random.Stream) {
	from, to, levels, stream := s.from[:n], s.to[:n], s.levels[:n], *rng
	for i, at := range from {
		levels[i] = p.patches[at].envelope * stream.Float64()
	}
	if p.members == nil {
		for i, at := range from {
			patch := &p.patches[at]
			u, rest := bits.Mul64(stream.Uint64(), uint64(patch.fromCount))
			v, _ := bits.Mul64(rest, uint64(patch.toCount))
			from[i], to[i] = patch.from+uint32(u), patch.to+uint32(v)
		}
	} else {
		for i, at := range from {
			patch := &p.patches[at]
			from[i] = drawAlias(p.members, patch.from, patch.fromCount, stream.Uint64())
			to[i] = drawAlias(p.members, patch.to, patch.toCount, stream.Uint64())
		}
	}
	*rng = stream
}

func (s *fieldSampler) SampleOverlap(dst *graph.Graph, rng *random.Stream) float64 {
	if dst == nil {
		dst = &s.scratch
	}
	s.Sample(dst, rng)
	return s.overlap(dst)
}

func (s *fieldSampler) Overlap(g *graph.Graph) float64 {
	var possible graph.EdgeList // a model file may have other sides than the graph
	for e := range g.All() {
		if s.possible(e.From, e.To) {
			possible.Add(e.From, e.To, e.Weight)
		}
	}
	possible.Place(&s.scratch, g.Nodes(), g.Space)
	return s.overlap(&s.scratch)
}

func (s *fieldSampler) overlap(g *graph.Graph) (overlap float64) {
	trials, unit := s.trials()
	row, slot, out, in := 0, s.slot, s.out, s.in
	for first := 0; first < g.Pairs(); first += batch {
		targets := g.Targets[first:min(first+batch, g.Pairs())]
		from, to, means := s.from[:len(targets)], s.to[:len(targets)], s.fadings[:len(targets)]
		// Marking where rows start spares a loop for each row, whose end could not be predicted.
		clear(from)
		for from[0] = uint32(row); int(g.Offsets[row+1]) < first+len(targets); row++ {
			from[int(g.Offsets[row+1])-first] = uint32(row + 1)
		}
		node := uint32(0)
		for i, target := range targets {
			node = max(node, from[i])
			from[i], to[i] = slot[node], slot[target]
		}
		s.fadingsOf(means, from, to)
		for i := range means {
			means[i] = out[from[i]] * means[i] * in[to[i]]
		}
		var part float64
		for i, rate := range means {
			if s.link.simple() {
				part += s.link.mean(rate)
			} else {
				part += countLaw(trials, rate*unit).QuickExpectedMin(g.Weight(uint32(first + i)))
			}
		}
		overlap += part
	}
	return overlap
}
