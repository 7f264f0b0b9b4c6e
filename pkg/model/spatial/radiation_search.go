package spatial

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// tieBits are dropped from a key, so that distances which agree to nine digits
// are equal, however their coordinates were rounded. A slot fits in their place.
const tieBits = 22

func roundKey(key float64) float64 {
	return math.Float64frombits((math.Float64bits(key) + 1<<(tieBits-1)) >> tieBits << tieBits)
}

// neighbour is a rounded key and a slot in one word, which sorts by distance.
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
	*radiationModel
	neighbours, spare []neighbour
	stack             []uint32
}

// leafSize is the size of the cells whose nodes are measured one by one.
const leafSize = 40

// collect sets the neighbours to the origin's destinations with mass whose keys are
// from lo to hi, and returns the mass and rough number of those nearer.
func (s *search) collect(o *origin, lo, hi float64) (inside float64, nearer int) {
	p, found, stack := &s.points[o.slot], s.neighbours[:0], s.stack[:0]
	stack = append(stack, o.root)
	first, last := int64(math.Float64bits(lo)), int64(math.Float64bits(hi))
	var keys [leafSize]float64
	for len(stack) > 0 {
		at := stack[len(stack)-1]
		c, near, far := &s.cells[at], 0.0, math.Inf(1)
		stack = stack[:len(stack)-1]
		if s.table == nil {
			near, far = c.spanFrom(p)
		}
		switch {
		case roundKey(near) > hi:
		case roundKey(far) < lo && (o.slot < c.lo || o.slot >= c.hi):
			inside, nearer = inside+s.weights[at].total, nearer+int(c.size())
		case c.size() > leafSize:
			stack = append(stack, c.left+1, c.left)
		default:
			s.keys(keys[:c.size()], o.slot, c.lo)
			if own := o.slot - c.lo; own < c.size() {
				keys[own] = math.NaN() // whose bits are above those of any key
			}
			kept := len(found)
			found = slices.Grow(found, leafSize)[:kept+leafSize]
			// Arithmetic on the bits, since a ring cuts these cells where no branch could predict.
			for i, mass := range s.masses[c.lo:c.hi] {
				key, massBits := int64(math.Float64bits(roundKey(keys[i]))), int64(math.Float64bits(mass))
				under, over := (key-first)>>63, (last-key)>>63|(massBits-1)>>63
				inside, nearer = inside+math.Float64frombits(uint64(massBits&under)), nearer-int(under)
				found[kept] = neighbour(key) | neighbour(c.lo+uint32(i))
				kept += int(1 + (under | over))
			}
			found = found[:kept]
		}
	}
	s.neighbours, s.stack = found, stack
	return inside, nearer
}

// sort orders the neighbours. Many are first split into buckets of equal area.
func (s *search) sort() {
	n := len(s.neighbours)
	if n < 64 {
		slices.Sort(s.neighbours)
		return
	}
	least := slices.Min(s.neighbours).key()
	scale := float64(n-1) / max(slices.Max(s.neighbours).key()-least, 1e-290)
	bucket := func(x neighbour) uint32 { return uint32(int((x.key() - least) * scale)) }
	buckets, sorted := array.NewRows(s.stack, n), array.Resize(s.spare, n)
	for _, x := range s.neighbours {
		buckets.Count(bucket(x))
	}
	buckets.Allot()
	for _, x := range s.neighbours {
		sorted[buckets.Place(bucket(x))] = x
	}
	for i, starts := 0, buckets.Starts(); i < n; i++ {
		if starts[i+1] > starts[i]+1 {
			slices.Sort(sorted[starts[i]:starts[i+1]])
		}
	}
	s.neighbours, s.spare, s.stack = sorted, s.neighbours, buckets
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
	s.collect(o, 0, reach)
	s.sort()
	for at := (shell{}); at.end < len(s.neighbours); {
		at = s.next(at)
		for _, n := range s.neighbours[at.first:at.end] {
			use(n.slot(), at)
		}
	}
}

func (s *search) listNearest(o *origin, reach float64) (l nearestList) {
	var last shell
	s.eachNearest(o, reach, func(v uint32, at shell) {
		if l.nodes == nil {
			l.nodes, l.survival = make([]uint32, 0, len(s.neighbours)), make([]float64, len(s.neighbours)+1)
		}
		l.survival[len(l.nodes)], l.nodes, last = o.chance(s.masses[v], at), append(l.nodes, s.node[v]), at
	})
	// Summing from the far end keeps small chances accurate.
	l.slope = last.inside / last.key
	if last.inside+last.mass < o.rest*(1-1e-13) {
		l.survival[len(l.nodes)] = o.survival(last.inside + last.mass)
	}
	for i := len(l.nodes) - 1; i >= 0; i-- {
		l.survival[i] += l.survival[i+1]
	}
	return l
}

// shellAfter returns the shell at which the mass around the origin first exceeds the
// given one, or the last. Mass grows about evenly with the key, so the secant method
// soon finds a narrow ring that holds it. The slope is a guess at that growth, or 0.
func (s *search) shellAfter(o *origin, passed, slope float64) shell {
	_, top := s.cells[o.root].spanFrom(&s.points[o.slot])
	top = roundKey(top)
	each := o.rest / float64(s.cells[o.root].size())
	margin := each * (24 + 1.5*math.Sqrt(passed/each))
	lo, hi, key, mass := 0.0, top, 0.0, 0.0
	if !(slope > 0) {
		slope = 2 * o.rest / top
	}
	for round := 0; round < 24 && top > 0; round++ { // a table has no top
		guess, width := key+(passed-mass)/slope, margin/slope
		if !(guess > lo && guess < hi && slope > 0) || round > 3 && round%2 == 0 {
			guess, width = (lo+hi)/2, (hi-lo)/64
		}
		from, to := roundKey(max(guess-width, lo)), roundKey(min(guess+width, hi))
		inside, nearer := s.collect(o, from, to)
		upTo := inside
		for _, n := range s.neighbours {
			upTo += s.masses[n.slot()]
		}
		switch {
		case inside > passed:
			hi, key, mass, slope = from, from, inside, (inside-mass)/(from-key)
		case upTo <= passed:
			lo, key, mass, slope = to, to, upTo, (upTo-mass)/(to-key)
		default:
			return s.shellAmong(shell{inside: inside, within: nearer}, passed)
		}
	}
	s.collect(o, 0, math.Inf(1))
	return s.shellAmong(shell{}, passed)
}

func (s *search) shellAmong(at shell, passed float64) shell {
	s.sort()
	for at = s.next(at); at.inside+at.mass <= passed && at.end < len(s.neighbours); {
		at = s.next(at)
	}
	return at
}

// member draws one of a shell that was just found, by mass.
func (s *search) member(at shell, rng *random.Stream) uint32 {
	members, level := s.neighbours[at.first:at.end], rng.Float64()*at.mass
	for _, n := range members[1:] {
		level -= s.masses[n.slot()]
		if level < 0 {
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
	key := roundKey(s.key(o.slot, v))
	inside, _ := s.collect(o, key, key)
	return o.chance(s.masses[v], s.next(shell{inside: inside}))
}

// eachChance passes on the weight and the chance of each pair in a node's row.
func (s *search) eachChance(g *graph.Graph, node uint32, use func(weight int64, chance float64)) {
	o := &s.origins[node]
	for i, target := range g.Row(int(node)) {
		if o.outflow > 0 && s.possible(node, target) {
			use(g.Weight(g.Offsets[node]+uint32(i)), s.chanceOf(o, s.slot[target]))
		}
	}
}
