package spatial

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/ensemble"
	"github.com/graphspace/graphspace/pkg/random"
)

// swaps is a Markov chain on the graphs with given strengths, whose law is the gravity
// model's given those: in proportion to ∏ deterrence^w / w! over the pairs.
//
// Each edge has a stub at either end. A move takes two stubs and exchanges the far ends of their
// edges, by the rule of Metropolis. The second stub is drawn near the first, so that both edges
// keep about their lengths, and few moves are refused. Stubs never move, so that draw is symmetric.
type swaps struct {
	*deterrence
	coefficients []float64
	order        func() []uint32  // the slots, side by side, with near ones together
	square       func() []float32 // the covariates of all pairs of slots, if they are few
}

func newSwaps(d *deterrence, coefficients []float64) *swaps {
	return &swaps{d, coefficients, sync.OnceValue(d.nearOrder), sync.OnceValue(func() []float32 {
		n := uint32(d.frame.Nodes)
		if n >= manyNodes {
			return nil
		}
		square := make([]float32, n*n)
		for i := range n * n {
			if d.possible(d.node[i/n], d.node[i%n]) {
				square[i] = float32(d.covariates().at(d.key(i/n, i%n)))
			}
		}
		return square
	})}
}

// firstSide counts the slots of the first side, or all of them.
func (g *geometry) firstSide() int {
	if g.frame.Sides == nil {
		return g.frame.Nodes
	}
	return int(g.cells[g.cells[0].left].hi)
}

// nearOrder is that of the k-d tree. A table of distances is halved again and again instead,
// by which of two pivots each node is nearer to.
func (g *geometry) nearOrder() []uint32 {
	order := make([]uint32, g.frame.Nodes)
	for u := range order {
		order[u] = uint32(u)
	}
	if g.table == nil {
		return order
	}
	all := slices.Clone(order)
	between := func(u, v uint32) float64 { return g.Distance(g.node[u], g.node[v]) }
	// A pivot must have a distance to every node of the set, so with sides it is on the other one.
	pivotNear := func(u uint32) uint32 {
		if g.frame.Sides == nil {
			return u
		}
		others := all[:g.firstSide()]
		if int(u) < g.firstSide() {
			others = all[g.firstSide():]
		}
		return slices.MinFunc(others, func(a, b uint32) int { return cmp.Compare(between(u, a), between(u, b)) })
	}
	var halve func(set []uint32)
	halve = func(set []uint32) {
		if len(set) < 3 {
			return
		}
		farFrom := func(p uint32) uint32 {
			return pivotNear(slices.MaxFunc(set, func(a, b uint32) int { return cmp.Compare(between(a, p), between(b, p)) }))
		}
		p := farFrom(pivotNear(set[0]))
		q := farFrom(p)
		slices.SortStableFunc(set, func(a, b uint32) int { return cmp.Compare(between(a, p)-between(a, q), between(b, p)-between(b, q)) })
		halve(set[:len(set)/2])
		halve(set[len(set)/2:])
	}
	halve(order[:g.firstSide()])
	halve(order[g.firstSide():])
	return order
}

// stub is one end of an edge.
type stub struct {
	mate, far uint32 // the stub at the other end, and its slot
	covariate float32
}

// span is a range of stubs.
type span struct{ first, end uint32 }

// stubClass is the stubs that can exchange their edges: those of one side that leave, or that enter.
type stubClass struct {
	span
	slots    []uint32
	entering int    // 1 if the graph is directed and they do
	reach    uint64 // a few nodes' worth of stubs
}

// swapper runs the chain on one goroutine.
type swapper struct {
	*swaps
	table        []float32
	curve        *curve
	classes      []stubClass
	spans        [2][]span // each slot's stubs that leave, and that enter; the same list if undirected
	owners       []uint32  // each stub's slot
	start, stubs []stub
	places       []uint32
	list         graph.EdgeList
}

// From implements ensemble.Walk.
func (w *swaps) From(g *graph.Graph) ensemble.Sampler { return w.from(g) }

func (w *swaps) from(g *graph.Graph) *swapper {
	s, order := &swapper{swaps: w, table: w.square(), curve: w.covariates()}, w.order()
	out, in := g.Degrees()
	for entering, strengths := range [][]int64{out, in} {
		if entering == 1 && !g.Space.Directed {
			s.spans[1] = s.spans[0]
			break
		}
		s.spans[entering] = make([]span, len(order))
		for _, slots := range [][]uint32{order[:w.firstSide()], order[w.firstSide():]} {
			first := uint32(len(s.owners))
			for _, u := range slots {
				at := uint32(len(s.owners))
				s.spans[entering][u] = span{at, at}
				for range strengths[w.node[u]] {
					s.owners = append(s.owners, u)
				}
			}
			if end := uint32(len(s.owners)); end > first {
				s.classes = append(s.classes, stubClass{span{first, end}, slots, entering, 4*uint64(end-first)/uint64(len(slots)) + 2})
			}
		}
	}
	s.start = make([]stub, len(s.owners))
	for e := range g.All() {
		u, v := w.slot[e.From], w.slot[e.To]
		from, to, x := &s.spans[0][u], &s.spans[1][v], s.covariate(u, v, 0)
		for range e.Weight {
			s.start[from.end], s.start[to.end] = stub{to.end, v, x}, stub{from.end, u, x}
			from.end++
			to.end++
		}
	}
	return s
}

// covariate is that of the edge from the slot near to the slot far, or if entering is 1 the other way.
func (s *swapper) covariate(near, far uint32, entering int) float32 {
	if entering == 1 {
		near, far = far, near
	}
	if s.table != nil {
		return s.table[near*uint32(s.frame.Nodes)+far]
	}
	return float32(s.curve.at(s.key(near, far)))
}

// restart goes back to the start, with each node's stubs in a random order. Without
// that the chain would be reversible on the stubs, but not on the graphs.
func (s *swapper) restart(rng *random.Stream) {
	s.places, s.stubs = graph.Resize(s.places, len(s.start)), graph.Resize(s.stubs, len(s.start))
	for a := range s.places {
		s.places[a] = uint32(a)
	}
	for _, class := range s.classes {
		for _, u := range class.slots {
			own := s.spans[class.entering][u]
			rng.Shuffle(s.places[own.first:own.end])
		}
	}
	for a, old := range s.start {
		s.stubs[s.places[a]] = stub{s.places[old.mate], old.far, old.covariate}
	}
}

// Sample runs one leg, which is longer on a small graph.
func (s *swapper) Sample(dst *graph.Graph, rng *random.Stream) {
	s.restart(rng)
	for range min(max(20_000/len(s.stubs), 8), 100) {
		s.sweep(rng)
	}
	s.list.Reset()
	for a, own := range s.stubs {
		if uint32(a) < own.mate { // stubs that leave come first
			s.list.Singles = append(s.list.Singles, graph.PairOf(s.node[s.owners[a]], s.node[own.far]))
		}
	}
	s.list.Build(dst, s.frame.Nodes, s.frame.Space)
}

// sums returns the sum of each term over the edges.
func (s *swapper) sums() []float64 {
	sums := make([]float64, s.terms)
	for _, own := range s.stubs {
		s.add(sums, float64(own.covariate), 0.5)
	}
	return sums
}

// sweep offers a move to every stub. It runs forwards or backwards by a coin, which makes it reversible.
func (s *swapper) sweep(rng *random.Stream) {
	classes, backwards := slices.All(s.classes), rng.Coin()
	if backwards {
		classes = slices.Backward(s.classes)
	}
	for _, class := range classes {
		s.sweepClass(&class, backwards, rng)
	}
}

func (s *swapper) sweepClass(class *stubClass, backwards bool, rng *random.Stream) {
	stubs, owners, spans, stream := s.stubs, s.owners, s.spans[class.entering], *rng
	size, slope := class.end-class.first, s.coefficients[0]
	for i := range size {
		a := class.first + i
		if backwards {
			a = class.end - 1 - i
		}
		// The partner lies beyond the node's own stubs, on either hand. Half of the time it is within
		// reach, a quarter of the time within four times that, which is twice as far in a plane, and so on.
		u, word := owners[a], stream.Uint64()
		own := spans[u]
		others := uint64(size - (own.end - own.first))
		offset := uint32(word >> 32 * min(class.reach<<(2*bits.TrailingZeros64(word>>1|1<<14)), others) >> 32)
		if word&1 == 1 {
			offset = uint32(others) - 1 - offset
		}
		if others == 0 {
			continue
		}
		b := own.end + offset
		if b >= class.end {
			b -= size
		}
		first, second, w := stubs[a], stubs[b], owners[b]
		if first.far == second.far || first.far == w || second.far == u {
			continue
		}
		x, y := s.covariate(u, second.far, class.entering), s.covariate(w, first.far, class.entering)
		gain := slope * (float64(x) + float64(y) - float64(first.covariate) - float64(second.covariate))
		if c := s.coefficients; s.binned {
			gain = c[int(x)] + c[int(y)] - c[int(first.covariate)] - c[int(second.covariate)]
		}
		if !(gain+stream.Exponential() > 0) ||
			!s.frame.Space.Multi && (s.joined(u, second.far, class.entering) || s.joined(w, first.far, class.entering)) {
			continue
		}
		stubs[a], stubs[second.mate] = stub{second.mate, second.far, x}, stub{a, u, x}
		stubs[b], stubs[first.mate] = stub{first.mate, first.far, y}, stub{b, w, y}
	}
	*rng = stream
}

// joined looks for an edge between two slots, among the stubs of the one that has fewer.
func (s *swapper) joined(near, far uint32, entering int) bool {
	own, other := s.spans[entering][near], s.spans[1-entering][far]
	if other.end-other.first < own.end-own.first {
		own, far = other, near
	}
	for _, stub := range s.stubs[own.first:own.end] {
		if stub.far == far {
			return true
		}
	}
	return false
}
