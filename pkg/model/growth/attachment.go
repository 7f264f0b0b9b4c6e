package growth

import (
	"context"
	"math"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/ensemble"
	"github.com/graphspace/graphspace/pkg/random"
)

// chooseAttachment returns Barabási and Albert's rule, unless g has the counts of
// a graph from igraph's generator and its degrees suit igraph's rule better. Both
// go by the model's name, and a large graph from one is rejected under the other.
func chooseAttachment(ctx context.Context, ba BarabasiAlbert, f ensemble.Frame, g *graph.Graph) (Attachment, error) {
	s := newSchedule(ba, f)
	if !s.likeIgraph() {
		return Degree, nil
	}
	rival := DegreePlusOne
	if f.Space.Directed {
		rival = InDegreePlusOne
	}
	lean := func(g *graph.Graph) (sum float64) {
		out, in := g.Degrees()
		for u, degree := range in {
			if g.Space.Directed {
				degree += out[u]
			}
			received := max(degree-s.each, 0)
			sum += logLimit(received, s.each, rival) - logLimit(received, s.each, Degree)
		}
		return sum
	}
	// The limiting laws are off for few nodes, so the line is drawn midway between
	// samples of the two rules. They are the same samples whatever the test's seed.
	draws := int(min(1+200_000/ba.Edges, 16))
	var line float64
	var sample graph.Graph
	ba.Arrival = nil
	for _, ba.Attachment = range []Attachment{Degree, rival} {
		sampler := newProcess(ba, f).Sampler()
		for i := range draws {
			if err := ctx.Err(); err != nil {
				return "", err
			}
			rng := random.For(0, random.Fitting, i)
			sampler.Sample(&sample, &rng)
			line += lean(&sample) / float64(2*draws)
		}
	}
	// In a directed tree the rules differ at the root alone, and lean is 0. igraph makes those.
	if lean(g) >= line {
		return rival, nil
	}
	return Degree, nil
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
