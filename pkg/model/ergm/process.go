package ergm

import (
	"math"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// process is a separable temporal ERGM. A leg keeps a network's first snapshot and
// draws the others afresh, each from the one before, so a test is given that snapshot.
type process struct {
	*classes
	estimate *separable
	observed []int // the snapshots that are not empty
	tuning   tuning
	origin   *graph.Graph
	// One or the other serves to form ties, as the terms allow.
	direct    *independent
	proposals func() [2]*proposal
}

func newProcess(e *separable, c *classes, snapshots int) *process {
	m := &process{classes: c, estimate: e, observed: e.observed(snapshots), origin: emptyGraph(c.design, snapshots)}
	m.direct = newIndependent(c, e.Formation.Coefficients, 0)
	m.proposals = sync.OnceValue(func() [2]*proposal {
		return [2]*proposal{newProposal(c, e.Formation.Coefficients, m.tuning.mix), newProposal(c, e.Persistence.Coefficients, mix{})}
	})
	return m
}

func (m *process) MaxPairs() int64 { return generous(1.25 * m.tuning.Edges) }

// Start has no ties. A leg from it draws a first snapshot too.
func (m *process) Start() *graph.Graph       { return m.origin }
func (m *process) Sampler() ensemble.Sampler { return m.From(m.origin) }

func (m *process) From(g *graph.Graph) ensemble.Sampler {
	h := &history{model: m, cold: g == m.origin, before: site{net: newNetwork(m.design)}}
	h.first = tiesOf(g.Snapshot(m.observed[0], g.Nodes()/m.nodes))
	if m.reach == dyadic {
		h.dyadSampler, h.persistence = m.direct.newDyadSampler(), newLaws(m.design, m.estimate.Persistence.Coefficients)
	} else {
		h.chain = newChain(m.proposals()[0], nil)
	}
	return h
}

// history draws series of snapshots on one goroutine.
type history struct {
	model      *process
	first      []graph.Pair
	cold       bool
	ties, next []graph.Pair
	before     site // on the last snapshot
	list       graph.EdgeList

	dyadSampler *dyadSampler
	persistence *laws
	chain       *chain
}

// warmUp is the most steps that lead from the empty graph to a first snapshot.
const warmUp = 50

// begin sets the first snapshot. It stops early if more says so.
func (h *history) begin(rng *random.Stream, more func() bool) {
	h.ties = append(h.ties[:0], h.first...)
	size := h.model.estimate.FirstEdges
	for i := 0; h.cold && i < warmUp && (size == 0 || len(h.ties) < size) && more(); i++ {
		h.step(rng)
	}
	for h.cold && size > 0 && len(h.ties) > size {
		_, h.ties = random.Take(rng, h.ties)
	}
}

func (h *history) Sample(dst *graph.Graph, rng *random.Stream) {
	m := h.model
	h.begin(rng, func() bool { return true })
	h.list.Reset()
	for i, t := range m.observed {
		if i > 0 {
			h.step(rng)
		}
		shift := graph.PairOf(uint32(t*m.nodes), uint32(t*m.nodes))
		for _, tie := range h.ties {
			h.list.Singles = append(h.list.Singles, tie+shift)
		}
	}
	h.list.Place(dst, m.origin.Nodes(), m.space())
}

// step replaces the ties by those of the next snapshot.
func (h *history) step(rng *random.Stream) {
	h.before.load(h.ties)
	if h.chain == nil {
		h.exactStep(rng)
	} else {
		h.form(rng)
		h.next = h.chain.net.appendTies(h.next[:0], len(h.ties))
		if len(h.ties) > 0 {
			h.persist(rng)
			h.next = h.chain.net.appendTies(h.next, 0)
		}
	}
	h.ties, h.next = h.next, h.ties
}

// exactStep needs no chain, since dyads are independent.
func (h *history) exactStep(rng *random.Stream) {
	net := h.before.net
	h.next = slices.DeleteFunc(h.dyadSampler.appendTies(h.next[:0], rng), func(tie graph.Pair) bool { return net.find(tie.From(), tie.To()) != noArc })
	try := func(l *laws, u, v uint32, returned bool) {
		if rng.Float64()*(1+math.Exp(-l.logOdds(u, v, returned))) < 1 {
			h.next = append(h.next, graph.PairOf(u, v))
		}
	}
	for _, a := range net.ties {
		switch u, v := net.ends(a); {
		case !net.directed:
			try(h.persistence, u, v, false)
		case net.between(a) == 1:
			try(h.persistence, u, v, false)
			try(h.dyadSampler.laws, v, u, true)
		case u < v:
			h.next = h.persistence.dyad(u, v).append(h.next, u, v, rng.Float64())
		}
	}
}

// form runs the chain to the union of the last snapshot and the next.
func (h *history) form(rng *random.Stream) {
	m, c := h.model, h.chain
	c.net.copy(h.before.net)
	c.proposal, c.theta, c.fixed, c.within = m.proposals()[0], m.estimate.Formation.Coefficients, len(h.ties), nil
	// A sweep grows with the ties that have formed, but its length must not follow the
	// chain to the end. The cap bounds the time that a runaway can take.
	usual := m.tuning.Edges / float64(len(m.observed))
	size := func() float64 { return min(float64(c.free()), 10*usual+1000) }
	for range 8 {
		c.run(m.tuning.steps(max(size(), usual/8))/16, rng)
	}
	c.run(m.tuning.steps(size()), rng)
}

// persist runs it to their intersection. The last snapshot must have a tie.
func (h *history) persist(rng *random.Stream) {
	m, c := h.model, h.chain
	c.net.copy(h.before.net)
	c.proposal, c.theta, c.fixed, c.within = m.proposals()[1], m.estimate.Persistence.Coefficients, 0, h.ties
	c.run(m.tuning.Persistence.steps(float64(len(h.ties))), rng)
}

// pilot tunes a model that no fit has tuned, by a run that depends on the model alone.
func (m *process) pilot() error {
	first, err := pilot(m.classes, m.estimate.Formation.Coefficients) // of the ties that form in an empty graph
	if err != nil {
		return err
	}
	// Later steps have more triangles about, and mix more slowly.
	slower := chainSettings{max(2*first.Sweeps, 20), first.mix}
	m.tuning = tuning{Edges: first.Edges * float64(len(m.observed)), chainSettings: slower, Persistence: slower}
	h, rng := m.Sampler().(*history), random.For(0, random.Fitting, 1)
	feasible := func() bool {
		err = m.tooDense(max(float64(len(h.ties)), first.Edges))
		return err == nil
	}
	h.begin(&rng, feasible)
	total, steps := len(h.ties), min(len(m.observed), 2*warmUp)
	for i := 1; i < steps && feasible(); i++ {
		h.step(&rng)
		total += len(h.ties)
	}
	m.tuning.Edges = float64(total + (len(m.observed)-steps)*len(h.ties))
	return err
}
