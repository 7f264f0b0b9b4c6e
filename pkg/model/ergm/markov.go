package ergm

import (
	"math"
	"sync"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// markov is an ERGM whose dyads depend on each other, and which a chain samples.
type markov struct {
	*classes
	theta    []float64
	tuning   tuning
	proposal func() *proposal
	origin   *graph.Graph
	listed   bool // no node may lose its last tie
}

func newMarkov(c *classes, theta []float64, t tuning) *markov {
	return &markov{
		classes: c, theta: theta, tuning: t, origin: emptyGraph(c.design, 1),
		proposal: sync.OnceValue(func() *proposal { return newProposal(c, theta, t.mix) }),
	}
}

func emptyGraph(d *design, snapshots int) *graph.Graph {
	return &graph.Graph{Space: d.space(), Offsets: make([]uint32, d.nodes*snapshots+1)}
}

func (m *markov) MaxPairs() int64 { return generous(1.25 * m.tuning.Edges) }

// Start has no ties. The first leg from it also brings them up to the model's number.
func (m *markov) Start() *graph.Graph       { return m.origin }
func (m *markov) Sampler() ensemble.Sampler { return m.From(m.origin) }

func (m *markov) From(g *graph.Graph) ensemble.Sampler {
	l := &leg{model: m, chain: newChain(m.proposal(), m.theta), start: newNetwork(m.design), cold: g == m.origin}
	l.chain.listed = m.listed
	l.chain.load(tiesOf(g))
	l.start.copy(l.chain.net)
	return l
}

// leg draws graphs at a fixed number of steps from one start.
type leg struct {
	model *markov
	chain *chain
	start *network
	cold  bool
	list  graph.EdgeList
}

func (l *leg) Sample(dst *graph.Graph, rng *random.Stream) {
	m, c := l.model, l.chain
	c.net.copy(l.start)
	if l.cold {
		c.burnIn(m.tuning, rng)
	}
	c.run(m.tuning.steps(m.tuning.Edges), rng)
	l.list.Singles = c.net.appendTies(l.list.Singles[:0], 0)
	l.list.Place(dst, m.nodes, m.space())
}

// burnIn holds the chain at the model's number of ties while their structure forms.
// Left to itself, it could stay sparse for long, waiting for the first triangles.
func (c *chain) burnIn(t tuning, rng *random.Stream) {
	interval := int(max(t.Edges, smallestSweep) / 2)
	for range 4 * t.steps(t.Edges) / interval {
		c.tilt = 2 * math.Log((t.Edges+1)/float64(c.free()+1))
		c.run(interval, rng)
	}
	c.tilt = 0
}
