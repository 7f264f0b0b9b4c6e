package growth

import (
	"context"
	"math"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model/ensemble"
	"github.com/graphspace/graphspace/pkg/random"
)

// chooseAttachment returns Barabási and Albert's rule, unless g has the counts of
// a graph from igraph's generator, is unusual under that rule, and is less so under
// one of igraph's. All go by the model's name, and a large graph from one is rejected
// under another. Direction does not tell which: a list of arcs with no pair both
// ways is read as undirected.
//
// The choice goes by what the test looks at. The likeliest rule for the degrees is
// sometimes the wrong one, and the test would then reject too often.
func chooseAttachment(ctx context.Context, ba BarabasiAlbert, f ensemble.Frame, g *graph.Graph) (Attachment, error) {
	const usual = 2 // standard deviations
	if s := newSchedule(ba, f); !s.likeIgraph() {
		return Degree, nil
	}
	view := measure.NewView(nil)
	observed := features(view, g)
	best, least := Degree, math.Inf(1)
	ba.Arrival = nil
	for _, ba.Attachment = range []Attachment{Degree, DegreePlusOne, InDegreePlusOne} {
		if z := largestZ(ctx, newProcess(ba, f), view, observed); z < least {
			best, least = ba.Attachment, z
		}
		if ba.Attachment == Degree && least < usual {
			break
		}
	}
	return best, ctx.Err()
}

// features are the default statistics that vary, and the sum of 1/degree. The
// hubs keep the former from settling as graphs grow, while the last tells the rules
// apart ever more surely.
func features(view *measure.View, g *graph.Graph) (x [4]float64) {
	view.Reset(g)
	for i, name := range []string{"degree-variance", "transitivity", "assortativity"} {
		statistic, _ := measure.Lookup(name)
		x[i] = statistic.Of(view)
	}
	out, in := g.Degrees()
	for u, degree := range in {
		if g.Space.Directed {
			degree += out[u]
		}
		x[3] += 1 / float64(max(degree, 1))
	}
	return x
}

// largestZ sets the features against those of samples, which are the same whatever the test's seed.
func largestZ(ctx context.Context, p *process, view *measure.View, observed [4]float64) (largest float64) {
	draws := float64(min(max(2_000_000/p.MaxPairs(), 12), 64))
	var sums, squares [len(observed)]float64
	sampler, sample := p.Sampler(), new(graph.Graph)
	for i := 0; i < int(draws) && ctx.Err() == nil; i++ {
		rng := random.For(0, random.Fitting, i)
		sampler.Sample(sample, &rng)
		for j, x := range features(view, sample) {
			sums[j], squares[j] = sums[j]+(x-observed[j]), squares[j]+(x-observed[j])*(x-observed[j])
		}
	}
	for j, sum := range sums {
		mean := sum / draws
		// A feature that is undefined, or the same on all samples, says nothing about the rule.
		if z := math.Abs(mean) / math.Sqrt(squares[j]/draws-mean*mean); z > largest && !math.IsInf(z, 1) {
			largest = z
		}
	}
	return largest
}
