package ergm

import (
	"context"
	"math"
	"sync"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/ensemble"
	"github.com/graphspace/graphspace/pkg/random"
)

// markov is an ERGM whose dyads depend on each other, and which a chain samples.
type markov struct {
	*classes
	theta    []float64
	tuning   tuning
	proposal func() *proposal
	origin   *graph.Graph
}

func newMarkov(c *classes, theta []float64, t tuning) *markov {
	return &markov{
		classes: c, theta: theta, tuning: t, origin: emptyGraph(c.design, 1),
		proposal: sync.OnceValue(func() *proposal { return newProposal(c, theta) }),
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
	if c.net.copy(l.start); l.cold {
		c.settle(m.tuning, rng)
	}
	c.run(m.tuning.steps(m.tuning.Edges), rng)
	l.list.Singles = c.net.appendTies(l.list.Singles[:0], 0)
	l.list.Place(dst, m.nodes, m.space())
}

// settle holds the chain at the model's number of ties while their structure forms.
// Left to itself, it could stay sparse for long, waiting for the first triangles.
func (c *chain) settle(t tuning, rng *random.Stream) {
	pause := int(max(t.Edges, smallestSweep) / 2)
	for range 4 * t.steps(t.Edges) / pause {
		c.tilt = 2 * math.Log((t.Edges+1)/float64(c.free()+1))
		c.run(pause, rng)
	}
	c.tilt = 0
}

// EstimateEntropy uses path sampling. Tilting the log-odds of every tie from 0 to −∞
// leads to the empty graph, and on the way ln Z falls at the rate of the mean ties.
func (m *markov) EstimateEntropy(ctx context.Context, seed uint64) (entropy, standardError float64, err error) {
	const stops, power = 24, 4 // the tilt is power·ln x, for x from 1 down to 0
	xs, weights := make([]float64, stops), make([]float64, stops)
	quad.Legendre{}.FixedLocations(xs, weights, 0, 1)
	sweep := 2 * max(m.tuning.Edges, smallestSweep)
	draws := int(min(max(5e6/(sweep*m.tuning.Sweeps), 64), 4096))
	var variance float64
	rng := random.For(seed, random.Diagnosis, 1<<32)
	c := newChain(m.proposal(), m.theta)
	c.drift = make([]float64, len(m.theta))
	c.settle(m.tuning, &rng)
	add := func(weight float64, draws int, of func() float64) {
		t := trace{series: make([][][]float64, 1), interval: 1}
		for i := 0; i < draws && ctx.Err() == nil; i++ {
			c.run(int(sweep*m.tuning.Sweeps/4)+1, &rng)
			t.series[0] = append(t.series[0], []float64{of()})
		}
		if ctx.Err() == nil {
			s := t.summarise()
			entropy, variance = entropy+weight*s.mean[0], variance+weight*weight*s.covariance[0]/s.effective
		}
	}
	// The drift is the statistics less those of the empty graph, as is ln Z here.
	add(-1, 2*draws, func() float64 { return dot(m.theta, c.drift) })
	c.drift = nil
	for i, x := range xs { // they descend
		c.tilt = power * math.Log(x)
		add(weights[i]*power/x, draws/8+8, func() float64 { return float64(c.free()) })
	}
	return max(entropy, 0), math.Sqrt(variance), ctx.Err()
}
