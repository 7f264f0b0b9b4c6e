// Package model fits and samples random-graph models.
//
// Every model lives in the space of the graph it describes. Among simple graphs
// it is uniform. Among multigraphs, edges or stubs are placed independently: a
// graph has probability proportional to 1/∏ X_ij!, and each undirected loop
// halves that again.
package model

import (
	"iter"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// Model is a law over graphs. It is safe for concurrent use.
type Model interface {
	// Sampler returns a sampler for one goroutine.
	Sampler() Sampler
	// MaxPairs bounds the distinct pairs of a sample.
	MaxPairs() int64
	// LogNormaliser returns ln Z, where a graph has probability
	// exp(−Surprise(graph))/Z. It is NaN if Z is not known.
	LogNormaliser() float64
}

// Sampler draws graphs. It keeps its scratch memory, and reuses that of dst.
// A draw depends on the stream alone, never on earlier draws.
type Sampler interface {
	Sample(dst *graph.Graph, rng *random.Stream)
}

// Solved is a model that knows the law of each pair, which makes EDEV exact.
type Solved interface {
	Model
	// Scorer returns a scorer for one goroutine.
	Scorer() Scorer
	// PairLaw returns the law of the edges from u to v.
	PairLaw(u, v uint32) random.Law
	// Classes yields all the pairs that can hold an edge, grouped by their law.
	Classes() iter.Seq[PairClass]
	// Entropy returns the Shannon entropy in nats.
	Entropy() float64
}

// PairClass is a number of pairs that share a law.
type PairClass struct {
	Law   random.Law
	Pairs float64
}

// Scorer computes overlaps: how many of a graph's edges a fresh draw from the
// model is expected to share.
type Scorer interface {
	Overlap(g *graph.Graph) float64
	// SampleOverlap draws a graph and returns its overlap. It writes the graph to
	// dst unless that is nil, which is faster and gives the same overlap.
	SampleOverlap(dst *graph.Graph, rng *random.Stream) float64
}

// Family is one row of the table of models.
type Family struct {
	Name    string
	Summary string
	Blocks  bool // it fixes the edges between each pair of given blocks
	Degrees bool // it fixes every node's degree
	build   func(*Spec) (Model, error)
}

var families = []Family{
	{Name: "er", Summary: "Erdős–Rényi: fixed numbers of nodes and edges", build: newBlockModel},
	{Name: "configuration", Summary: "fixed degrees", Degrees: true, build: newDegreeModel},
	{Name: "sbm", Summary: "stochastic block model: fixed edge counts between blocks", Blocks: true, build: newBlockModel},
	{Name: "dcsbm", Summary: "degree-corrected block model: fixed degrees and edge counts between blocks", Blocks: true, Degrees: true, build: newDegreeModel},
}

// Families lists the models.
func Families() []Family { return slices.Clone(families) }

// Lookup finds a family by name, in any case.
func Lookup(name string) (Family, error) {
	var names []string
	for _, f := range families {
		if strings.EqualFold(f.Name, name) {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Family{}, graph.Invalidf("unknown model %q; choose from %s", name, strings.Join(names, ", "))
}

// New checks a spec and returns its model, which keeps the spec's slices.
func New(spec *Spec) (Model, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	m, err := spec.family().build(spec)
	if err != nil {
		return nil, err
	}
	if m.MaxPairs() > graph.MaxPairs {
		return nil, graph.Invalidf("a sample of this model could have %d distinct pairs, over the limit of %d; "+
			"scale the weights down, or ignore them with --simple", m.MaxPairs(), graph.MaxPairs)
	}
	return m, nil
}
