package model

import (
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Chain is a model that is sampled by a reversible Markov chain. Each sample is
// a leg: a run of one fixed length from the chain's start.
type Chain struct {
	spec  *Spec
	law   bounded
	walk  ensemble.Walk
	start *graph.Graph
}

// bounded is what a chain needs of its law. That may be ensemble.Entropic as well.
type bounded interface{ MaxPairs() int64 }

func newChain(e *ends, w ensemble.Walk) (Model, error) {
	if e.spec.Start != nil {
		return &Chain{e.spec, e, w, e.spec.Start}, nil
	}
	start, err := e.construct()
	if err != nil {
		return nil, err
	}
	return &Chain{e.spec, e, w, start}, nil
}

// NewChain returns the chain that walks from g, among graphs as large as the model's.
func NewChain(m Model, w ensemble.Walk, g *graph.Graph) *Chain {
	return &Chain{law: m, walk: w, start: g}
}

// At returns the same chain with another start.
func (c *Chain) At(start *graph.Graph) *Chain { return &Chain{c.spec, c.law, c.walk, start} }

// MaxPairs is that of the chain's law.
func (c *Chain) MaxPairs() int64 { return c.law.MaxPairs() }

// Sampler draws legs from the start.
func (c *Chain) Sampler() Sampler { return c.walk.From(c.start) }

// Start returns the graph at which every leg starts.
func (c *Chain) Start() *graph.Graph { return c.start }

// After returns the chain that starts so many legs further on.
func (c *Chain) After(legs int, rng *random.Stream) *Chain {
	next := *c
	for range legs {
		g := new(graph.Graph)
		next.Sampler().Sample(g, rng)
		next.start = g
	}
	return &next
}

// Anchor returns the model whose samples a test of g must rank. Only a Chain
// changes: it gets the hub of Besag and Clifford (1989) as its start. If g is one
// of the model's graphs, the hub is one leg from g. A leg is reversible, so g is
// then just another leg from the hub, and the p-value holds however poorly the
// chain mixes. Otherwise, or if g is nil, the hub is far from the chain's own start.
func Anchor(m Model, g *graph.Graph, seed uint64) Model {
	c, isChain := m.(*Chain)
	rng := random.For(seed, random.Hub, 0)
	switch {
	case !isChain:
		return m
	case g == c.start || g != nil && c.spec.Contains(g):
		return c.At(g).After(1, &rng)
	}
	return c.After(4, &rng)
}

// Entropic returns the model's own estimator of its entropy, if it has one.
func Entropic(m Model) (estimator ensemble.Entropic, ok bool) {
	if c, isChain := m.(*Chain); isChain {
		estimator, ok = c.law.(ensemble.Entropic)
	} else {
		estimator, ok = m.(ensemble.Entropic)
	}
	return estimator, ok
}
