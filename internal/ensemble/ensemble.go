// Package ensemble is what a model must provide. The models themselves are in
// the packages beside it, and package model has their table.
package ensemble

import (
	"context"
	"iter"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Model is a law over graphs. It is safe for concurrent use.
type Model interface {
	// Sampler returns a sampler for one goroutine.
	Sampler() Sampler
	// MaxPairs bounds the distinct pairs of a sample. Where the number of edges
	// varies, it is a size that samples seldom exceed, for planning memory and time.
	MaxPairs() int64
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
	// SampleOverlap draws the graph that the model's Sampler would, and returns its
	// overlap. It writes the graph to dst unless that is nil, which may be faster.
	SampleOverlap(dst *graph.Graph, rng *random.Stream) float64
}

// Walk is the moves of a reversible Markov chain.
type Walk interface {
	// From returns a sampler of legs: runs of one fixed length that start at g.
	From(g *graph.Graph) Sampler
}

// Markov is a model that is sampled by a Walk, in the scheme of Besag and Clifford.
// Its Sampler draws legs from its Start.
type Markov interface {
	Model
	Walk
	// Start returns a graph from which a few legs reach the model's typical graphs.
	Start() *graph.Graph
}

// Entropic is a model that is not Solved, but can estimate its entropy in nats.
type Entropic interface {
	EstimateEntropy(ctx context.Context, seed uint64) (entropy, standardError float64, err error)
}

// Normalised is a model under which a graph has probability exp(−Surprise(graph))/Z.
// Its entropy is ln Z plus the mean surprise of its samples.
type Normalised interface {
	Surprise(g *graph.Graph) float64
	// EstimateLogNormaliser returns ln Z, or NaN if that is out of reach. A Markov model
	// is given a typical graph to start from.
	EstimateLogNormaliser(ctx context.Context, typical *graph.Graph, seed uint64) (logZ, standardError float64, err error)
}

// Footprint is the size of a model's samples.
type Footprint struct {
	Pairs   int64 // MaxPairs, or less where blocks confine the edges
	Bytes   int64 // about what one sampler needs, with its sample
	Scoring int64 // the same for a Scorer that is asked for no sample
	Rows    int64 // in the lists of pairs of its model file
}

// ListBytes is the memory of a sampler that lists a sample's pairs, and then builds the graph.
func ListBytes(space graph.Space, pairs, edges int64) int64 {
	switch {
	case !space.Multi:
		return 12 * pairs // 8 in the list, and 4 in the graph
	case edges > 2*pairs:
		return 36 * pairs // a weight takes 8 in the graph, and up to 16 on its way there
	}
	return 20 * pairs
}

// Sized is a model whose samplers need more or less memory than a list of a sample's pairs.
type Sized interface {
	Footprint() Footprint
}

// Tabled is a model whose tables take much more memory than a sample.
type Tabled interface {
	// Memory estimates their bytes, which all samplers share.
	Memory() int64
}
