package growth

import (
	"context"
	"math"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/ensemble"
	"github.com/graphspace/graphspace/pkg/random"
)

// chooseAttachment returns Barabási and Albert's rule, unless g has the counts of
// a graph from igraph's generator and its degrees suit a rule of igraph's better. All
// go by the model's name, and a large graph from one is rejected under another.
func chooseAttachment(ctx context.Context, ba BarabasiAlbert, f ensemble.Frame, g *graph.Graph) (Attachment, error) {
	s := newSchedule(ba, f)
	if !s.likeIgraph() {
		return Degree, nil
	}
	// A directed graph has no pair both ways, so its edge list is read as undirected.
	// In a tree, degree and in-degree + 1 differ at the root alone, and direction decides.
	rivals := []Attachment{InDegreePlusOne, DegreePlusOne}
	if s.each == 1 && !f.Space.Directed {
		rivals = rivals[1:]
	}
	ba.Arrival, ba.Attachment = nil, Degree
	for _, rival := range rivals {
		other := ba
		other.Attachment = rival
		if suitsBetter(ctx, g, newProcess(other, f), newProcess(ba, f)) {
			ba = other
		}
	}
	return ba.Attachment, ctx.Err()
}

// suitsBetter compares the likelihoods of g's degrees under two rules. The laws are
// those of infinite graphs, so the line is drawn midway between samples of the two,
// which are the same whatever the test's seed. A tie goes to the rival.
func suitsBetter(ctx context.Context, g *graph.Graph, rival, held *process) bool {
	k := held.each
	logRatio := func(g *graph.Graph) (sum float64) {
		out, in := g.Degrees()
		for u, degree := range in {
			if g.Space.Directed {
				degree += out[u]
			}
			received := max(degree-k, 0)
			sum += logLimit(received, k, rival.attachment) - logLimit(received, k, held.attachment)
		}
		return sum
	}
	draws := int(min(1+100_000/held.MaxPairs(), 32))
	var line float64
	var sample graph.Graph
	for j, p := range []*process{rival, held} {
		sampler := p.Sampler()
		for i := 0; i < draws && ctx.Err() == nil; i++ {
			rng := random.For(0, random.Fitting, 2*i+j)
			sampler.Sample(&sample, &rng)
			line += logRatio(&sample) / float64(2*draws)
		}
	}
	return logRatio(g) >= line
}

// logLimit is the log of the share of nodes that have received so many edges, in an
// infinite graph whose nodes each bring k. It is Waring's law, which solves
// P(q)·(q + c + ρ) = P(q − 1)·(q − 1 + c) for the initial weight c and ρ = 1 + c/k.
func logLimit(received, k int64, a Attachment) float64 {
	q, c := float64(received), float64(a.initial(k))
	rho := 1 + c/float64(k)
	lgamma := func(x float64) float64 {
		y, _ := math.Lgamma(x)
		return y
	}
	return math.Log(rho) + lgamma(q+c) - lgamma(c) + lgamma(c+rho) - lgamma(q+c+rho+1)
}
