package counts

import (
	"math/bits"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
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
	l := &loopless{matching: newMatching(e), sweeps: boost * (12 + bits.Len64(uint64(e.spec.edges())))}
	if e.expectedLoops() < 4 {
		l.tries = boost * 30
	}
	return l
}

// boostFor lengthens the legs of a model with few pairs. That costs little, and
// a sweep among a handful of nodes often moves nothing.
func boostFor(e *ends) int { return int(min(max(200/e.MaxPairs(), 1), 12)) }

func (l *loopless) From(g *graph.Graph) ensemble.Sampler { return l.from(g, new(stubScratch)) }

func (l *loopless) from(g *graph.Graph, scratch *stubScratch) ensemble.Sampler {
	w := &looplessWalker{tries: l.tries}
	if l.tries > 0 {
		w.free = l.newSampler()
	}
	// Three nodes need the move that only the urn sweeper has.
	if l.heavy() || l.MaxPairs() <= 9 {
		w.leg = newUrnSweeper(l.ends, g, l.sweeps)
	} else {
		w.leg = newStubSweeper(g, l.sweeps, scratch)
	}
	return w
}

type looplessWalker struct {
	free  *matchingSampler
	leg   ensemble.Sampler
	tries int
}

// Sample first tries for a free matching that happens to have no loop. That is
// an exact draw. Whether it succeeds does not depend on the start, so the mixture
// is still reversible.
func (w *looplessWalker) Sample(dst *graph.Graph, rng *random.Stream) {
	for range w.tries {
		w.free.match(rng)
		if !hasLoop(&w.free.list) {
			w.free.list.Build(dst, w.free.spec.Nodes, w.free.spec.Space)
			return
		}
	}
	w.leg.Sample(dst, rng)
}

func hasLoop(list *graph.EdgeList) bool {
	return slices.ContainsFunc(list.Singles, func(p graph.Pair) bool { return p.From() == p.To() }) ||
		slices.ContainsFunc(list.Weighted, func(e graph.Edge) bool { return e.From == e.To })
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
func (p picks) has(u uint32) (picked int) {
	if p[u/64]&(1<<(u%64)) != 0 {
		picked = 1
	}
	return picked
}

// stubSweeper runs legs on the edges one by one, in O(m) for each sweep.
type stubSweeper struct {
	start  *graph.Graph
	sweeps int
	picks  picks
	*stubScratch
}

// stubScratch can serve several sweepers in turn.
type stubScratch struct {
	list   graph.EdgeList
	places []uint32 // in the list
}

func newStubSweeper(g *graph.Graph, sweeps int, scratch *stubScratch) *stubSweeper {
	return &stubSweeper{g, sweeps, newPicks(g.Nodes()), scratch}
}

func (s *stubSweeper) Sample(dst *graph.Graph, rng *random.Stream) {
	m := int(s.start.Edges())
	edges := array.Resize(s.list.Singles, m)[:0]
	for e := range s.start.All() {
		for range e.Weight {
			edges = append(edges, graph.PairOf(e.From, e.To))
		}
	}
	s.list.Singles, s.places, dst.Targets = edges, array.Resize(s.places, m+1), array.Resize(dst.Targets, m)
	for range s.sweeps {
		s.picks.draw(rng)
		sources, targets := s.picks.crossing(edges, s.places)
		ends := dst.Targets[:len(sources)+len(targets)] // until the graph is built
		from, to := ends[:len(sources)], ends[len(sources):]
		for i, place := range sources {
			from[i] = edges[place].From()
		}
		for i, place := range targets {
			to[i] = edges[place].To()
		}
		if s.start.Space.Directed { // a source must stay a source
			rng.Shuffle(from)
			ends = to
		}
		rng.Shuffle(ends)
		for i, place := range sources {
			edges[place] = graph.PairOf(from[i], edges[place].To())
		}
		for i, place := range targets {
			edges[place] = graph.PairOf(edges[place].From(), to[i])
		}
	}
	s.list.Build(dst, s.start.Nodes(), s.start.Space)
}

// crossing returns the places of the edges of which only the source is picked, and
// of those of which only the target is. The scratch must be longer than the edges.
func (p picks) crossing(edges []graph.Pair, scratch []uint32) (sources, targets []uint32) {
	front, back := 0, len(scratch)-1
	for i, e := range edges {
		from, to := p.has(e.From()), p.has(e.To())
		scratch[front], scratch[back] = uint32(i), uint32(i)
		front, back = front+(from^to)&from, back-(from^to)&to
	}
	slices.Reverse(scratch[back+1:])
	return scratch[:front], scratch[back+1:]
}
