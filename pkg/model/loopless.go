package model

import (
	"math/bits"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// loopless walks among the multigraphs without loops that have given degrees.
// A sweep picks half of the nodes at random. Of every edge with just one picked
// end, that end is dealt out again. No deal can make a loop, so this is a Gibbs
// step, and it renews half of the weight however heavy the pairs or large the hubs.
type loopless struct {
	*matching     // the same model with loops allowed
	tries, sweeps int
}

func newLoopless(e *ends, boost int) *loopless {
	l := &loopless{matching: newMatching(e), sweeps: boost * (12 + bits.Len64(uint64(e.spec.Edges())))}
	if e.expectedLoops() < 4 {
		l.tries = boost * 30
	}
	return l
}

// boostFor lengthens the legs of a model with few pairs. That costs little, and
// a sweep among a handful of nodes often moves nothing.
func boostFor(e *ends) int { return int(min(max(200/e.MaxPairs(), 1), 12)) }

func (l *loopless) From(g *graph.Graph) Sampler {
	w := &looplessWalker{tries: l.tries}
	if l.tries > 0 {
		w.free = l.Sampler()
	}
	// Three nodes need the move that only the urn sweeper has.
	if l.heavy() || l.MaxPairs() <= 9 {
		w.leg = newUrnSweeper(l.ends, g, l.sweeps)
	} else {
		w.leg = newStubSweeper(g, l.sweeps)
	}
	return w
}

type looplessWalker struct {
	free, leg Sampler
	tries     int
}

// Sample first tries for a free matching that happens to have no loop. That is
// an exact draw. Whether it succeeds does not depend on the start, so the mixture
// is still reversible.
func (w *looplessWalker) Sample(dst *graph.Graph, rng *random.Stream) {
	for range w.tries {
		if w.free.Sample(dst, rng); !hasLoop(dst) {
			return
		}
	}
	w.leg.Sample(dst, rng)
}

func hasLoop(g *graph.Graph) bool {
	for e := range g.All() {
		if e.From == e.To {
			return true
		}
	}
	return false
}

// picks is a random half of the nodes.
type picks []uint64

func newPicks(nodes int) picks { return make(picks, (nodes+63)/64) }

func (p picks) draw(rng *random.Stream) {
	for i := range p {
		p[i] = rng.Uint64()
	}
}

// has returns 1 or 0.
func (p picks) has(u uint32) uint32 { return uint32(p[u/64]>>(u%64)) & 1 }

// stubSweeper runs legs on the edges one by one, in O(m) for each sweep.
type stubSweeper struct {
	start        *graph.Graph
	sweeps       int
	slots        []uint32 // every edge's source, and then every edge's target
	picks        picks
	places, ends []uint32
	list         graph.EdgeList
}

func newStubSweeper(g *graph.Graph, sweeps int) *stubSweeper {
	m := int(g.Edges())
	return &stubSweeper{
		start: g, sweeps: sweeps, slots: graph.Make[uint32](2 * m), picks: newPicks(g.Nodes()),
		places: graph.Make[uint32](m + 1), ends: graph.Make[uint32](m + 1),
	}
}

func (s *stubSweeper) Sample(dst *graph.Graph, rng *random.Stream) {
	m := len(s.slots) / 2
	sources, targets := s.slots[:0:m], s.slots[m:m]
	for e := range s.start.All() {
		for range e.Weight {
			sources, targets = append(sources, e.From), append(targets, e.To)
		}
	}
	for range s.sweeps {
		s.picks.draw(rng)
		n := s.gather(0, targets, 0)
		if s.start.Space.Directed { // a source must stay a source
			s.deal(n, rng)
			n = 0
		}
		s.deal(s.gather(m, sources, n), rng)
	}
	s.list.Singles = appendJoined(s.list.Singles[:0], sources, targets)
	s.list.Build(dst, s.start.Nodes(), s.start.Space)
}

// gather adds to the n ends so far those, from the first slot on, that are picked
// and whose partners are not.
func (s *stubSweeper) gather(first int, partners []uint32, n int) int {
	picks, places := s.picks, s.places
	ends := s.ends[:len(places)]
	for i, u := range s.slots[first:][:len(partners)] {
		places[n], ends[n] = uint32(first+i), u
		n += int(picks.has(u) &^ picks.has(partners[i]))
	}
	return n
}

func (s *stubSweeper) deal(n int, rng *random.Stream) {
	rng.Shuffle(s.ends[:n])
	for i, place := range s.places[:n] {
		s.slots[place] = s.ends[i]
	}
}
