package spatial

import (
	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

type radiationSampler struct {
	search
	scratch graph.Graph
	at      []uint32  // by node: one past its position among the sample's targets
	chances []float64 // of the current row's pairs
}

func (s *radiationSampler) Overlap(g *graph.Graph) (overlap float64) {
	for u := range uint32(g.Nodes()) {
		outflow := s.origins[u].outflow
		s.eachChance(g, u, func(weight int64, chance float64) {
			overlap += random.BinomialLaw(outflow, chance).QuickExpectedMin(weight)
		})
	}
	return overlap
}

// Sample draws one multinomial for each origin, exactly, at a cost that follows the pairs that get an edge.
func (s *radiationSampler) Sample(dst *graph.Graph, rng *random.Stream) { s.draw(dst, rng, false) }

func (s *radiationSampler) SampleOverlap(dst *graph.Graph, rng *random.Stream) float64 {
	if dst == nil {
		dst = &s.scratch
	}
	return s.draw(dst, rng, true)
}

func (s *radiationSampler) draw(dst *graph.Graph, rng *random.Stream, score bool) (overlap float64) {
	lists, n := s.lists(), s.frame.Nodes
	s.at = array.Zeroed(s.at, n)
	*dst = graph.Graph{Space: s.frame.Space, Offsets: array.Resize(dst.Offsets, n+1), Targets: dst.Targets[:0], Weights: dst.Weights[:0]}
	dst.Offsets[0] = 0
	for node := range n {
		o, start := &s.origins[node], dst.Offsets[node]
		s.chances = s.chances[:0]
		s.drawRow(dst, start, o, &lists[node], rng)
		dst.Offsets[node+1] = uint32(len(dst.Targets))
		for i := 0; score && i < len(s.chances); i++ {
			overlap += countLaw(o.outflow, s.chances[i]).QuickExpectedMin(dst.Weights[int(start)+i])
		}
	}
	return overlap
}

func (s *radiationSampler) drawRow(dst *graph.Graph, start uint32, o *origin, l *nearestList, rng *random.Stream) {
	add := func(node uint32, edges int64, chance float64) {
		if at := s.at[node]; at > start {
			dst.Weights[at-1] += edges
			return
		}
		dst.Targets, dst.Weights, s.chances = append(dst.Targets, node), append(dst.Weights, edges), append(s.chances, chance)
		s.at[node] = uint32(len(dst.Targets))
	}
	left, next := o.outflow, 0
	// The edges that pass i destinations spread over about as many again, so
	// binomials pay while they are several times more than that.
	for ; left > 3*int64(next)+12 && next < len(l.nodes); next++ {
		chance := l.survival[next] - l.survival[next+1]
		if edges := rng.Binomial(left, chance/l.survival[next]); edges > 0 {
			add(l.nodes[next], edges, chance)
			left -= edges
		}
	}
	for ; left > 0; left-- {
		level := rng.Float64() * l.survival[next]
		if level < l.survival[len(l.nodes)] {
			at := s.shellAfter(o, o.massAtSurvival(level), l.slope)
			v := s.member(at, rng)
			add(s.node[v], 1, o.chance(s.masses[v], at))
			continue
		}
		i := l.find(next, level)
		add(l.nodes[i], 1, l.survival[i]-l.survival[i+1])
	}
}

// find returns the destination, from the given one on, at which the chance of getting further falls to the level.
func (l *nearestList) find(from int, level float64) int {
	survival, width := l.survival, 8
	for from+width < len(l.nodes) && survival[from+width] > level {
		from, width = from+width, 4*width
	}
	for width = min(width, len(l.nodes)-from); width > 1; {
		half := width / 2
		from, width = from+half&-below(level, survival[from+half]), width-half
	}
	return from
}
