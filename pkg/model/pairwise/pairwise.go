// Package pairwise makes a model out of the law of each pair of nodes. The pairs are
// independent, and the sampler, exact EDEV and the entropy all follow from their laws.
package pairwise

import (
	"context"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Law is the law of the edges on one pair. Get one from Bernoulli or Poisson.
type Law = random.Law

// Bernoulli is one edge with probability p, and otherwise none.
func Bernoulli(p float64) Law { return random.BinomialLaw(1, p) }

// Poisson is a count of parallel edges, so it needs a multigraph.
func Poisson(mean float64) Law { return random.PoissonLaw(mean) }

// maxPairs bounds a fit, which keeps 17 bytes for each pair.
const maxPairs = 50_000_000

// Family returns the family of models that fit estimates, for gof.Options.Family.
//
// Fit must not change the network, and a test calls it from several goroutines.
// The law that it returns is called once for each pair that can hold an edge: with u ≤ v
// if the graph is undirected, with u = v only if it may have loops, and only across the
// sides if it is bipartite. There may be up to 50 million such pairs.
//
// A fit pulls a model towards its graph, and nothing is known here of how it does so.
// A test therefore repeats the fit on every sample. If the fit follows each node's degree,
// as Chung and Lu's does, the statistics of the degrees are left out.
func Family(name string, fit func(net *graph.Network) (law func(u, v uint32) Law, err error)) ensemble.Family {
	needs := func(net *graph.Network, _ ensemble.Options) (attributes []string, err error) {
		if pairs := countPairs(ensemble.FrameOf(net)); pairs > maxPairs {
			return nil, graph.Invalidf("%s states the law of each pair, and %d nodes have %d pairs, over the limit of %d; take a part of the network",
				name, net.Nodes(), pairs, maxPairs)
		}
		for _, attribute := range net.Attributes { // the fit may read any
			attributes = append(attributes, attribute.Name)
		}
		return attributes, nil
	}
	return ensemble.Family{
		Name: name, Summary: "independent pairs, each with a law of its own", Needs: needs,
		OneWay: func(ensemble.Options) bool { return true },
		Blank:  func() ensemble.Estimate { return new(table) },
		Fit: func(ctx context.Context, task ensemble.Task) (ensemble.Estimate, error) {
			law, err := fit(task.Network)
			if err != nil {
				return nil, graph.Invalidf("%s: %w", name, err)
			}
			if law == nil {
				return nil, graph.Invalidf("the fit of %s returned neither a law nor an error", name)
			}
			return tabulate(ctx, name, task, law)
		},
	}
}

// countPairs counts the pairs that can hold an edge.
func countPairs(f ensemble.Frame) int64 {
	n := int64(f.Nodes)
	pairs := n * (n - 1) / 2
	if f.Sides != nil {
		var second int64
		for _, side := range f.Sides {
			second += int64(side)
		}
		pairs = (n - second) * second
	}
	if f.Space.Directed {
		pairs *= 2
	}
	if f.Space.Loops && f.Sides == nil {
		pairs += n
	}
	return pairs
}
