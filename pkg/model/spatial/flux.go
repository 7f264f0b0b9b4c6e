package spatial

import (
	"iter"
	"math"
	"sync"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// flux is the radiation model. It is ensemble.Solved. Each origin lists its nearest
// destinations, which take nearly all its flow, and searches the tree for the rest.
type flux struct {
	*geometry
	origins  []origin  // by node
	masses   []float64 // by slot
	weights  []weight  // by cell
	crowding int64     // the pairs at one position
	lists    func() []list
	classes  func() *classTable
}

type origin struct {
	slot, root uint32  // the root is the cell of its destinations
	own, rest  float64 // its mass, and theirs
	outflow    int64
}

// beyond is the chance that an edge gets past nodes of so much mass.
func (o *origin) beyond(passed float64) float64 {
	if passed == 0 {
		return 1
	}
	return o.own / (o.own + passed) * max(o.rest-passed, 0) / o.rest
}

// passing is the inverse of beyond.
func (o *origin) passing(chance float64) float64 {
	return o.own * o.rest * (1 - chance) / (o.own + chance*o.rest)
}

// chance is that of stopping at a node of some mass, in a shell of nodes at one distance.
func (o *origin) chance(mass float64, s shell) float64 {
	reaching := 1.0
	if mass == 0 {
		return 0
	} else if s.inside > 0 {
		reaching = o.own / (o.own + s.inside)
	}
	return min(reaching*mass/(o.own+s.inside+s.mass)*(o.own+o.rest)/o.rest, 1)
}

// list is an origin's nearest destinations, in order. Edges get past the first i
// of them with the chance beyond[i].
type list struct {
	nodes  []uint32
	beyond []float64
	slope  float64 // their mass over the last one's key
}

func newFlux(g *geometry, m *Radiation) *flux {
	f := &flux{geometry: g, masses: g.bySlot(m.Masses), origins: make([]origin, len(m.Masses)), crowding: m.crowding()}
	f.weights = g.weigh(f.masses)
	// Sums from both ends, since the total less one large mass could be all rounding.
	after := make([]float64, len(f.masses)+1)
	for u := len(f.masses) - 1; u >= 0; u-- {
		after[u] = after[u+1] + f.masses[u]
	}
	before := 0.0
	for u, node := range g.node {
		o := origin{slot: uint32(u), own: f.masses[u], rest: before + after[u+1], outflow: m.Outflows[node]}
		before += o.own
		if g.frame.Sides != nil {
			o.root = g.cells[0].left + 1 - uint32(g.frame.Sides[node])
			o.rest = f.weights[o.root].total
		}
		f.origins[node] = o
	}
	f.lists, f.classes = sync.OnceValue(f.makeLists), sync.OnceValue(f.classify)
	return f
}

// spread is about how many destinations expect an edge from the origin, if their masses are even.
func (f *flux) spread(o *origin) float64 {
	if o.outflow == 0 {
		return 0
	}
	destinations := float64(f.cells[o.root].size())
	return min(math.Sqrt(float64(o.outflow)*o.own/o.rest*destinations), destinations)
}

func (f *flux) MaxPairs() int64 {
	var pairs float64
	for _, o := range f.origins {
		pairs += min(2*f.spread(&o)+2, float64(o.outflow), float64(f.cells[o.root].size()))
	}
	return int64(min(pairs, f.pairs))
}

// listRoom is about how many destinations the lists hold in all, unless heavy flows need more.
const listRoom = 32 << 20

// listing returns a list's length over its origin's spread, and the sum of the spreads.
func (f *flux) listing() (length, spread float64) {
	for _, o := range f.origins {
		spread += f.spread(&o)
	}
	return min(max(listRoom/spread, 4), 400), spread
}

// Memory estimates the bytes of the model's own tables.
func (f *flux) Memory() int64 {
	length, spread := f.listing()
	return int64(16*min(length*spread+float64(f.crowding), f.pairs)) + 512*int64(f.frame.Nodes)
}

// makeLists weighs an entry of a list against the searches that it saves.
func (f *flux) makeLists() []list {
	length, _ := f.listing()
	lists, s := make([]list, len(f.origins)), search{flux: f}
	for u := range lists {
		o := &f.origins[u]
		if o.outflow == 0 {
			continue
		}
		reach, slope := math.Inf(1), 0.0
		for left := min(1.1*f.spread(o)/length/float64(o.outflow), 0.5); f.pairs > 1<<16; left /= 2 {
			at := s.shellAfter(o, o.passing(left), slope)
			reach, slope = at.key, at.inside/at.key
			if o.beyond(at.inside+at.mass)*float64(o.outflow)*length*length <= 2*float64(at.within) || left < 1e-30 {
				break
			}
		}
		lists[u] = s.list(o, reach)
	}
	return lists
}

func (f *flux) Sampler() ensemble.Sampler { return &fluxSampler{search: search{flux: f}} }
func (f *flux) Scorer() ensemble.Scorer   { return &fluxSampler{search: search{flux: f}} }

var searches = sync.Pool{New: func() any { return new(search) }}

func (f *flux) PairLaw(u, v uint32) random.Law {
	o := &f.origins[u]
	if !f.possible(u, v) || o.outflow == 0 {
		return random.BinomialLaw(0, 0)
	}
	s := searches.Get().(*search)
	defer searches.Put(s)
	s.flux = f
	chance := s.chanceOf(o, f.slot[v])
	s.flux = nil
	return random.BinomialLaw(o.outflow, chance)
}

func (f *flux) classify() *classTable {
	var most int64
	for _, o := range f.origins {
		most = max(most, o.outflow)
	}
	c, s := newClassTable(f.pairs, most), search{flux: f}
	for u := range f.origins {
		if o := &f.origins[u]; o.outflow > 0 {
			s.eachNearest(o, math.Inf(1), func(v uint32, at shell) { c.add(o.outflow, o.chance(f.masses[v], at)) })
		}
	}
	return c
}

func (f *flux) Classes() iter.Seq[ensemble.PairClass] { return f.classes().all }

func (f *flux) Entropy() float64 {
	entropy := pairlaw.LogFactorialExcess(f.Classes())
	for _, o := range f.origins {
		entropy -= random.LogFactorialRemainder(float64(o.outflow))
	}
	return max(entropy, 0)
}

type fluxSampler struct {
	search
	scratch graph.Graph
	at      []uint32  // by node: one past its position among the sample's targets
	chances []float64 // of the current row's pairs
}

func (s *fluxSampler) Overlap(g *graph.Graph) (overlap float64) {
	for u := range uint32(g.Nodes()) {
		outflow := s.origins[u].outflow
		s.eachChance(g, u, func(weight int64, chance float64) {
			overlap += random.BinomialLaw(outflow, chance).QuickExpectedMin(weight)
		})
	}
	return overlap
}

// Sample draws one multinomial for each origin, exactly, at a cost that follows the pairs that get an edge.
func (s *fluxSampler) Sample(dst *graph.Graph, rng *random.Stream) { s.draw(dst, rng, false) }

func (s *fluxSampler) SampleOverlap(dst *graph.Graph, rng *random.Stream) float64 {
	if dst == nil {
		dst = &s.scratch
	}
	return s.draw(dst, rng, true)
}

func (s *fluxSampler) draw(dst *graph.Graph, rng *random.Stream, score bool) (overlap float64) {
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

func (s *fluxSampler) drawRow(dst *graph.Graph, start uint32, o *origin, l *list, rng *random.Stream) {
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
		chance := l.beyond[next] - l.beyond[next+1]
		if edges := rng.Binomial(left, chance/l.beyond[next]); edges > 0 {
			add(l.nodes[next], edges, chance)
			left -= edges
		}
	}
	for ; left > 0; left-- {
		level := rng.Float64() * l.beyond[next]
		if level < l.beyond[len(l.nodes)] {
			at := s.shellAfter(o, o.passing(level), l.slope)
			v := s.member(at, rng)
			add(s.node[v], 1, o.chance(s.masses[v], at))
			continue
		}
		i := l.find(next, level)
		add(l.nodes[i], 1, l.beyond[i]-l.beyond[i+1])
	}
}

// find returns the destination, from the given one on, at which the chance of getting further falls to the level.
func (l *list) find(from int, level float64) int {
	beyond, width := l.beyond, 8
	for from+width < len(l.nodes) && beyond[from+width] > level {
		from, width = from+width, 4*width
	}
	for width = min(width, len(l.nodes)-from); width > 1; {
		half := width / 2
		from, width = from+half&-below(level, beyond[from+half]), width-half
	}
	return from
}
