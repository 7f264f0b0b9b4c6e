package ergm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/optimise"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// posterior draws coefficients from their posterior under Jeffreys's prior. The graph's statistics then
// lie as far from their means as a sample's do, which under the estimate they do not. Each phase of a
// temporal model has its own stream.
//
// The first draw is from the normal approximation, among the coefficients at which no chain runs away.
// On a small graph that approximation can be poor, and the exchange algorithm (Murray, Ghahramani and
// MacKay 2006) is cheap, so it goes on from there for as long as a fixed amount of work allows.
func (p *problem) posterior(ctx context.Context, found solution, phase int) ([]float64, error) {
	rng := random.For(p.seed, random.Posterior, phase)
	theta := optimise.Along(found.theta, 1, found.information.drawError(&rng))
	if p.reach == dyadic {
		return theta, ctx.Err()
	}
	const work, tries = 2e6, 20 // in steps of a chain
	observed, r := p.newReplica(replicas), p.newReplica(replicas+1)
	proposal, leg := newProposal(p.classes, found.theta, found.settings.mix), float64(found.settings.steps(p.ties))
	stable := func(theta []float64, legs float64) bool {
		r.copyFrom(observed)
		r.use(proposal, theta)
		return r.run(ctx, legs*leg/r.sweepSteps()) == nil
	}
	for try := 1; !stable(theta, 8); try++ {
		if try == tries {
			return found.theta, ctx.Err()
		}
		theta = optimise.Along(found.theta, 1, found.information.drawError(&rng))
	}
	for range min(int(work/leg), 40*len(theta)) {
		step := found.information.drawError(&rng)
		floats.Scale(1/math.Sqrt(float64(len(theta))), step)
		next := optimise.Along(theta, 1, step)
		if stable(next, 1) && floats.Dot(step, r.deviation)-floats.Dot(step, found.jeffreys) < rng.Exponential() {
			theta = next
		}
	}
	return theta, ctx.Err()
}

// jeffreys is the gradient of half the log-determinant of the information (Firth 1993): half the mean
// of the draws' deviations, each times its squared Mahalanobis length. It adds half a unit to a rare count.
// A flat prior lacks that, and its draws would leave the graph above the samples in every such count.
func (s *summary) jeffreys() []float64 {
	covariance, gradient := newCovariance(s.covariance), make([]float64, len(s.mean))
	for _, row := range s.rows {
		deviation := optimise.Along(row, -1, s.mean)
		floats.AddScaled(gradient, floats.Dot(deviation, covariance.solve(deviation))/float64(2*len(s.rows)), deviation)
	}
	return gradient
}

// losesNodes reports whether a list of a sample's ties would miss enough nodes to call for a fit
// given that none is isolated. That takes a chain. Where none is needed otherwise and under one node in a
// hundred is missed, it is left to the regression on the isolated nodes, whose error is of the second order.
func losesNodes(nodes *classes, theta []float64, t tuning, g *graph.Graph) bool {
	if g.Isolated() > 0 {
		return false
	}
	sampler, least := newMarkov(nodes, theta, t).From, ensemble.FewUnseen
	if nodes.reach == dyadic {
		sampler = func(*graph.Graph) ensemble.Sampler { return newIndependent(nodes, theta, t.Edges).Sampler() }
		least = max(least, float64(nodes.nodes)/100)
	}
	draws, missed := min(max(50_000/g.Pairs(), 2), 16), 0
	from, sample, rng := sampler(g), new(graph.Graph), random.For(0, random.Fitting, 0)
	for range draws {
		from.Sample(sample, &rng)
		missed += sample.Isolated()
	}
	return float64(missed) >= least*float64(draws)
}

const drawnRule = "The samples are drawn at one draw of the coefficients from their posterior, by the seed."

// Correction implements ensemble.Correctable. The scores are the model's own statistics.
func (e *estimate) Correction(f ensemble.Frame, _ ensemble.Model, _ bool) ensemble.Correction {
	d, _ := e.design(f) // Check has seen it made
	c := ensemble.Correction{Scores: len(d.statistics), NewScore: func() ensemble.Score {
		counter := newCounter(d)
		return func(dst []float64, g *graph.Graph) []float64 {
			dst = append(dst, make([]float64, len(d.statistics))...)
			counter.net.clear()
			for tie := range g.All() {
				counter.count(dst[len(dst)-len(d.statistics):], tie.From, tie.To)
			}
			return dst
		}
	}}
	t := e.Tuning.of(e.checksum(f))
	if t == nil || t.Drawn == nil {
		return c
	}
	c.Rules, c.Bytes = []string{drawnRule}, chainBytes(d, t.Edges)
	switch nodes := newClasses(d); {
	case t.Listed != nil:
		walk := newMarkov(nodes, t.Drawn, tuning{Edges: t.Edges, chainSettings: *t.Listed})
		walk.listed = true
		c.Walk, c.KeepsNodes, c.Listed = walk, true, true
	case d.reach == dyadic:
		c.Law = newIndependent(nodes, t.Drawn, t.Edges)
	default:
		c.Walk = newMarkov(nodes, t.Drawn, *t)
	}
	return c
}

// Regressed implements ensemble.Correctable. An edit also voids the tuning, and so the draw.
func (e *estimate) Regressed() []float64 { return e.Coefficients }

// Regressed implements ensemble.Correctable.
func (e *separable) Regressed() []float64 {
	return slices.Concat(e.Formation.Coefficients, e.Persistence.Coefficients)
}

// chainBytes is the memory of a chain's network and of its start.
func chainBytes(d *design, ties float64) int64 { return 128*generous(ties) + 96*int64(d.nodes) }

// Correction implements ensemble.Correctable. A phase's gradient is the statistics of its ties, less
// their means given the snapshots before. Those means are linear in the earlier snapshots' statistics,
// exactly under edges and mutual and nearly otherwise, so these are a third set of scores.
func (e *separable) Correction(f ensemble.Frame, _ ensemble.Model, _ bool) ensemble.Correction {
	d, _ := e.design(f) // Check has seen it made
	p, snapshots, observed := len(d.statistics), f.Timeline.Snapshots, e.observed(f.Timeline.Snapshots)
	c := ensemble.Correction{Scores: 3 * p, NewScore: func() ensemble.Score {
		counter := newCounter(d)
		return func(dst []float64, g *graph.Graph) []float64 {
			dst = append(dst, make([]float64, 3*p)...)
			sums := dst[len(dst)-3*p:]
			var before []graph.Pair
			for i, t := range observed {
				ties := tiesOf(g.Snapshot(t, snapshots))
				if i > 0 {
					counter.countStep(sums[:p], sums[p:2*p], sums[2*p:], before, ties)
				}
				before = ties
			}
			return dst
		}
	}}
	if t := e.Tuning.of(e.checksum(f)); t != nil && t.Drawn != nil {
		drawn := *e
		drawn.Formation, drawn.Persistence = coefficients{Coefficients: t.Drawn[:p]}, coefficients{Coefficients: t.Drawn[p:]}
		walk := newProcess(&drawn, newClasses(d), snapshots)
		walk.tuning = *t
		c.Walk, c.Rules, c.Bytes = walk, []string{drawnRule}, chainBytes(d, t.Edges)
	}
	return c
}

// counter adds up a design's statistics, as ties join a network one by one.
type counter struct {
	site
	design *design
}

func newCounter(d *design) *counter { return &counter{site{net: newNetwork(d)}, d} }

// count adds a tie, and to the sums what it changes.
func (c *counter) count(sums []float64, u, v uint32) {
	if len(c.design.dependent) == 0 { // no term looks at other ties
		c.u, c.v = u, v
		c.design.addChanges(sums, &c.site, 1)
		return
	}
	c.visit(u, v)
	c.design.addChanges(sums, &c.site, 1)
	c.add()
}

func (c *counter) countAll(sums []float64, ties []graph.Pair) {
	for _, tie := range ties {
		c.count(sums, tie.From(), tie.To())
	}
}

// countStep adds the statistics of the ties that persist, and what those that end and those that form add in turn.
func (c *counter) countStep(kept, ended, formed []float64, before, after []graph.Pair) {
	old, fresh := partition(after, before)
	_, gone := partition(before, after)
	c.net.clear()
	c.countAll(kept, old)
	c.countAll(ended, gone)
	c.countAll(formed, fresh)
}
