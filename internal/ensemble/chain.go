package ensemble

import (
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Chain is a model that is sampled by a reversible Markov chain. Each sample is
// a leg: a run of one fixed length from the start.
type Chain struct {
	Model
	Walk  Walk
	Start *graph.Graph
}

// Sampler draws legs from the start.
func (c Chain) Sampler() Sampler { return c.Walk.From(c.Start) }

// After returns the chain that starts so many legs further on.
func (c Chain) After(legs int, rng random.Stream) Chain {
	for range legs {
		g := new(graph.Graph)
		c.Sampler().Sample(g, &rng)
		c.Start = g
	}
	return c
}

// AtHub returns the chain that starts at the hub of Besag and Clifford (1989), one leg on.
// A leg is reversible, so the old start is then just another leg from the hub, and its
// p-value holds however poorly the chain mixes.
func (c Chain) AtHub(seed uint64) Chain { return c.After(1, random.For(seed, random.Hub, 0)) }

// BurnedIn returns a model whose samples are typical. Only a Markov model changes: it
// becomes a Chain that starts far from its own start.
func BurnedIn(m Model, seed uint64) Model {
	if markov, ok := m.(Markov); ok {
		return Chain{m, markov, markov.Start()}.After(4, random.For(seed, random.Hub, 0))
	}
	return m
}
