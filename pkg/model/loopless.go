package model

import (
	"math/bits"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// loopless walks among multigraphs without loops. A sweep picks half of the
// nodes at random. Of every edge with just one picked end, that end is dealt out
// again within its class. No deal can make a loop, so this is a Gibbs step, and
// it renews half of the weight however heavy the pairs or large the hubs.
type loopless struct {
	*ends
	free   Model // the same model with loops allowed
	tries  int
	sweeps int
}

func newLoopless(e *ends) *loopless {
	m := e.spec.Edges()
	l := &loopless{ends: e, free: newMatching(e), sweeps: legLength(12+bits.Len64(uint64(m)), m)}
	if e.expectedLoops() < 4 {
		l.tries = legLength(30, m)
	}
	return l
}

func (l *loopless) from(g *graph.Graph) Sampler {
	w := &looplessWalker{tries: l.tries}
	if stubs, light := l.free.(*stubModel); light {
		sweeper := newStubSweeper(stubs, g, l.sweeps)
		w.free, w.leg = sweeper.stubSampler, sweeper
	} else {
		w.free, w.leg = l.free.Sampler(), newUrnSweeper(l.ends, g, l.sweeps)
	}
	return w
}

type looplessWalker struct {
	free, leg Sampler
	tries     int
}

// Sample first tries for a free matching that happens to have no loop. That is
// an exact draw, and reaches the graphs that sweeps cannot. Whether it succeeds
// does not depend on the start, so the mixture is still reversible.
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

// stubSweeper runs legs on an arrangement of stubs, in O(m) for each sweep.
type stubSweeper struct {
	*stubSampler
	sweeps       int
	start        []uint32
	halves       [][]run // by class: its slots as from, and their partners as to
	picks        picks
	places, ends []uint32
}

func newStubSweeper(m *stubModel, g *graph.Graph, sweeps int) *stubSweeper {
	s := &stubSweeper{
		stubSampler: m.newSampler(), sweeps: sweeps, start: make([]uint32, len(m.sorted)),
		halves: make([][]run, len(m.totals)), picks: newPicks(m.spec.Nodes),
		places: make([]uint32, len(m.sorted)/2+1), ends: make([]uint32, len(m.sorted)/2+1),
	}
	for i, group := range m.spec.BlockEdges {
		r, entering := m.runs[i], m.entering(group.To)
		s.halves[group.From] = append(s.halves[group.From], r)
		s.halves[entering] = append(s.halves[entering], run{r.to, r.from, r.edges})
	}
	index, filled := newBlockIndex(m.blocks(), m.spec.Space, m.spec.BlockEdges), make([]int, len(m.runs))
	for e := range m.edges(g) {
		i := index.find(e.from, e.to)
		if e.from != m.spec.BlockEdges[i].From {
			e.From, e.To = e.To, e.From
		}
		for range e.Weight {
			s.start[m.runs[i].from+filled[i]], s.start[m.runs[i].to+filled[i]] = e.From, e.To
			filled[i]++
		}
	}
	return s
}

func (s *stubSweeper) Sample(dst *graph.Graph, rng *random.Stream) {
	copy(s.slots, s.start)
	for range s.sweeps {
		s.picks.draw(rng)
		for _, halves := range s.halves {
			n := 0
			for _, r := range halves {
				n = s.gather(r, n)
			}
			rng.Shuffle(s.ends[:n])
			for i, place := range s.places[:n] {
				s.slots[place] = s.ends[i]
			}
		}
	}
	s.join(dst)
}

// gather adds the run's picked ends whose partners are not picked to the n so far.
func (s *stubSweeper) gather(r run, n int) int {
	partners, picks, places := s.slots[r.to:][:r.edges], s.picks, s.places
	ends := s.ends[:len(places)]
	for i, u := range s.slots[r.from:][:r.edges] {
		places[n], ends[n] = uint32(r.from+i), u
		n += int(picks.has(u) &^ picks.has(partners[i]))
	}
	return n
}
