package spatial

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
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
	window   uint64 // a few nodes' worth of stubs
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
	moves        moves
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
	s.places, s.stubs = array.Resize(s.places, len(s.start)), array.Resize(s.stubs, len(s.start))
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

// sweeps is the length of a leg, which only the strengths decide. A sweep offers each edge four
// moves, so a few leave only edges that the model itself makes likely. Small graphs can afford more.
func (s *swapper) sweeps() int {
	if stubs := len(s.stubs); stubs < 100_000 {
		return min(max(20_000/stubs, 8), 100)
	}
	return 5
}

// Sample runs one leg.
func (s *swapper) Sample(dst *graph.Graph, rng *random.Stream) {
	s.restart(rng)
	for range s.sweeps() {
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

// batchSize is how many moves are prepared together, so that their cache misses overlap.
const batchSize = 64

// moves is one stub from each of as many runs of a class, with its partner. They lie far
// apart, so that one move seldom changes an edge for which another has been prepared.
type moves struct {
	a, b [batchSize]uint32
	// Move i would make the edges 2i and 2i+1.
	near, far  [2 * batchSize]uint32
	covariates [2 * batchSize]float64
}

func (s *swapper) sweepClass(class *stubClass, backwards bool, rng *random.Stream) {
	size := class.end - class.first
	run := (size + batchSize - 1) / batchSize
	for i := range run {
		if backwards {
			i = run - 1 - i
		}
		count := int((size - i + run - 1) / run)
		for k := range count {
			s.moves.a[k] = class.first + i + uint32(k)*run
		}
		if backwards {
			slices.Reverse(s.moves.a[:count])
		}
		s.drawPartners(class, count, rng)
		s.newCovariates(class, count)
		s.decide(class, count, rng)
	}
}

// drawPartners draws beyond the node's own stubs, on either side. Half of the time the partner is within
// the window, a quarter of the time within four times that, which is twice as far in a plane, and so on.
func (s *swapper) drawPartners(class *stubClass, count int, rng *random.Stream) {
	m, spans, size, stream := &s.moves, s.spans[class.entering], class.end-class.first, *rng
	for k, a := range m.a[:count] {
		own, word := spans[s.owners[a]], stream.Uint64()
		others := size - (own.end - own.first)
		offset := uint32(word >> 32 * min(class.window<<(2*bits.TrailingZeros64(word>>1|1<<14)), uint64(others)) >> 32)
		if left := max(others, 1) - 1 - offset; word&1 == 1 {
			offset = left
		}
		b := own.end + offset // the node's own first stub, if there is no other
		if b >= class.end {
			b -= size
		}
		m.b[k] = b
	}
	*rng = stream
}

// newCovariates finds those of the edges that the moves would make.
func (s *swapper) newCovariates(class *stubClass, count int) {
	m := &s.moves
	for k, a := range m.a[:count] {
		b := m.b[k]
		m.near[2*k], m.far[2*k], m.near[2*k+1], m.far[2*k+1] = s.owners[a], s.stubs[b].far, s.owners[b], s.stubs[a].far
	}
	from, to, covariates := m.near[:2*count], m.far[:2*count], m.covariates[:2*count]
	if class.entering == 1 {
		from, to = to, from
	}
	if s.table == nil {
		s.keysOf(covariates, from, to)
		s.curve.fill(covariates, covariates)
		return
	}
	for i, u := range from {
		covariates[i] = float64(s.table[u*uint32(s.frame.Nodes)+to[i]])
	}
}

// decide makes or refuses the moves in turn.
func (s *swapper) decide(class *stubClass, count int, rng *random.Stream) {
	m, stubs, c, stream := &s.moves, s.stubs, s.coefficients, *rng
	for k, a := range m.a[:count] {
		b, u, w := m.b[k], m.near[2*k], m.near[2*k+1]
		first, second := stubs[a], stubs[b]
		x, y := float32(m.covariates[2*k]), float32(m.covariates[2*k+1])
		if second.far != m.far[2*k] || first.far != m.far[2*k+1] {
			x, y = s.covariate(u, second.far, class.entering), s.covariate(w, first.far, class.entering)
		}
		logRatio := c[0] * (float64(x) + float64(y) - float64(first.covariate) - float64(second.covariate))
		if s.binned {
			logRatio = c[int(x)] + c[int(y)] - c[int(first.covariate)] - c[int(second.covariate)]
		}
		if !(logRatio+stream.Exponential() > 0) || first.far == w || second.far == u || a == b ||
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
