package spatial

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// tieBits are dropped from a key, so that distances which agree to nine digits
// are equal, however their coordinates were rounded. A slot fits in their place.
const tieBits = 22

func tied(key float64) float64 {
	return math.Float64frombits((math.Float64bits(key) + 1<<(tieBits-1)) >> tieBits << tieBits)
}

// neighbour is a tied key and a slot in one word, which sorts by distance.
type neighbour uint64

func (n neighbour) slot() uint32 { return uint32(n & (1<<tieBits - 1)) }
func (n neighbour) key() float64 { return math.Float64frombits(uint64(n >> tieBits << tieBits)) }

// shell is the destinations at one distance from an origin.
type shell struct {
	key          float64
	inside, mass float64 // of the nearer destinations, and of these
	within       int     // about how many destinations are no farther
	first, end   int     // its place among the search's neighbours
}

// search finds the mass around origins. It is not for concurrent use.
type search struct {
	*flux
	neighbours, spare []neighbour
	stack             []uint32
}

// scanned is the size of the cells whose nodes are measured one by one.
const scanned = 24

// ring sets the neighbours to the origin's destinations with mass whose keys are
// from lo to hi, and returns the mass and rough number of those nearer.
func (s *search) ring(o *origin, lo, hi float64) (inside float64, nearer int) {
	p, found, stack := &s.points[o.slot], s.neighbours[:0], append(s.stack[:0], o.root)
	var keys [scanned]float64
	for len(stack) > 0 {
		at := stack[len(stack)-1]
		c, near, far := &s.cells[at], 0.0, math.Inf(1)
		if stack = stack[:len(stack)-1]; s.table == nil {
			near, far = c.spanFrom(p)
		}
		switch {
		case tied(near) > hi:
		case tied(far) < lo && (o.slot < c.lo || o.slot >= c.hi):
			inside, nearer = inside+s.weights[at].total, nearer+int(c.size())
		case c.size() > scanned:
			stack = append(stack, c.left+1, c.left)
		default:
			s.keys(keys[:c.size()], o.slot, c.lo)
			for i, mass := range s.masses[c.lo:c.hi] {
				key, v := tied(keys[i]), c.lo+uint32(i)
				if v == o.slot || key > hi || mass == 0 {
					continue
				} else if key < lo {
					inside, nearer = inside+mass, nearer+1
				} else {
					found = append(found, neighbour(math.Float64bits(key))|neighbour(v))
				}
			}
		}
	}
	s.neighbours, s.stack = found, stack
	return inside, nearer
}

// sort orders the neighbours. Many are first dealt into buckets of equal area.
func (s *search) sort() {
	n := len(s.neighbours)
	if n < 64 {
		slices.Sort(s.neighbours)
		return
	}
	least := slices.Min(s.neighbours).key()
	scale := float64(n-1) / max(slices.Max(s.neighbours).key()-least, 1e-290)
	s.stack, s.spare = graph.Resize(s.stack, n+1), graph.Resize(s.spare, n)
	ends := s.stack
	clear(ends)
	for _, x := range s.neighbours {
		ends[int((x.key()-least)*scale)+1]++
	}
	for i := range n {
		ends[i+1] += ends[i]
	}
	for _, x := range s.neighbours {
		end := &ends[int((x.key()-least)*scale)]
		s.spare[*end] = x
		*end++
	}
	s.neighbours, s.spare = s.spare, s.neighbours
	for i, start := 0, uint32(0); i < n; i, start = i+1, ends[i] {
		if ends[i] > start+1 {
			slices.Sort(s.neighbours[start:ends[i]])
		}
	}
}

// next returns the shell that follows, among the sorted neighbours.
func (s *search) next(at shell) shell {
	at.key, at.inside, at.mass, at.first = s.neighbours[at.end].key(), at.inside+at.mass, 0, at.end
	for ; at.end < len(s.neighbours) && s.neighbours[at.end].key() == at.key; at.end++ {
		at.mass, at.within = at.mass+s.masses[s.neighbours[at.end].slot()], at.within+1
	}
	return at
}

// eachNearest passes on the destinations with mass up to a key, nearest first.
func (s *search) eachNearest(o *origin, reach float64, use func(v uint32, at shell)) {
	s.ring(o, 0, reach)
	s.sort()
	for at := (shell{}); at.end < len(s.neighbours); {
		at = s.next(at)
		for _, n := range s.neighbours[at.first:at.end] {
			use(n.slot(), at)
		}
	}
}

func (s *search) list(o *origin, reach float64) (l list) {
	var last shell
	s.eachNearest(o, reach, func(v uint32, at shell) {
		if l.nodes == nil {
			l.nodes, l.beyond = make([]uint32, 0, len(s.neighbours)), make([]float64, len(s.neighbours)+1)
		}
		l.beyond[len(l.nodes)], l.nodes, last = o.chance(s.masses[v], at), append(l.nodes, s.node[v]), at
	})
	// Summing from the far end keeps small chances accurate.
	if last.inside+last.mass < o.rest*(1-1e-13) {
		l.beyond[len(l.nodes)] = o.beyond(last.inside + last.mass)
	}
	for i := len(l.nodes) - 1; i >= 0; i-- {
		l.beyond[i] += l.beyond[i+1]
	}
	return l
}

// shellAfter returns the shell at which the mass around the origin first exceeds
// the given one, or the last. It narrows a ring until that lies inside.
func (s *search) shellAfter(o *origin, passed float64) shell {
	lo, hi := 0.0, math.Inf(1)
	if s.table == nil {
		lo, hi = s.bracket(o, passed)
	}
	for {
		inside, nearer := s.ring(o, lo, hi)
		if inside > passed {
			lo, hi = lo/2-1e-300, lo
			continue
		}
		s.sort()
		at := shell{inside: inside, within: nearer}
		for at.end < len(s.neighbours) {
			if at = s.next(at); at.inside+at.mass > passed {
				return at
			}
		}
		switch {
		case hi < math.Inf(1):
			lo, hi = hi, math.Inf(1)
		case at.end > 0:
			return at
		default: // rounding has put the mass past the last
			lo = 0
		}
	}
}

// bracket returns keys between which the mass around the origin passes the given
// one. It halves the cells that may lie there, and narrows the keys by their masses.
func (s *search) bracket(o *origin, passed float64) (lo, hi float64) {
	const bins = 32
	p, cells := &s.points[o.slot], append(s.stack[:0], o.root)
	if _, hi = s.cells[o.root].spanFrom(p); o.root == 0 {
		passed += o.own // the cells count the origin too
	}
	for done, split := 0, true; split && hi > lo; {
		var begun, ended [bins + 1]float64
		scale, end := bins/(hi-lo), len(cells)
		if scale > 1e290 {
			break
		}
		split = false
		for _, at := range cells[done:end] {
			c, mass := &s.cells[at], s.weights[at].total
			near, far := c.spanFrom(p)
			switch {
			case near > hi || mass == 0:
			case far < lo:
				passed -= mass
			default:
				begun[int(max(near-lo, 0)*scale)] += mass
				ended[int(min((far-lo)*scale, bins))] += mass
				if c.size() > scanned/4 {
					cells, split = append(cells, c.left, c.left+1), true
				} else {
					cells = append(cells, at)
				}
			}
		}
		first, last := 0, 0
		for total := begun[0]; total <= passed && first < bins; total += begun[first] {
			first++
		}
		for total := ended[0]; total <= passed && last < bins; total += ended[last] {
			last++
		}
		lo, hi, done = lo+float64(max(first-1, 0))/scale, min(lo+float64(last+1)/scale, hi), end
	}
	s.stack = cells
	return tied(lo), tied(hi)
}

// member draws one of a shell that was just found, by mass.
func (s *search) member(at shell, rng *random.Stream) uint32 {
	members, level := s.neighbours[at.first:at.end], rng.Float64()*at.mass
	for _, n := range members[1:] {
		if level -= s.masses[n.slot()]; level < 0 {
			return n.slot()
		}
	}
	return members[0].slot()
}

// chanceOf returns the chance that an edge from the origin stops at slot v.
func (s *search) chanceOf(o *origin, v uint32) float64 {
	if s.masses[v] == 0 {
		return 0
	}
	key := tied(s.key(o.slot, v))
	inside, _ := s.ring(o, key, key)
	return o.chance(s.masses[v], s.next(shell{inside: inside}))
}

// eachChance passes on the weight and the chance of each pair in a node's row.
func (s *search) eachChance(g *graph.Graph, node uint32, use func(weight int64, chance float64)) {
	o := &s.origins[s.slot[node]]
	for i, target := range g.Row(int(node)) {
		if o.outflow > 0 && s.possible(node, target) {
			use(g.Weight(g.Offsets[node]+uint32(i)), s.chanceOf(o, s.slot[target]))
		}
	}
}
