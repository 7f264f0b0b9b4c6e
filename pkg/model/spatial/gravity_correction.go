package spatial

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// deterrence is the logarithm of a gravity model's deterrence, as a sum of terms. A pair has
// one term: that of its bin, or else the only one, times a covariate of its distance.
type deterrence struct {
	*geometry
	binned bool
	bins   []float64 // where they end
	terms  int
	// covariate is the number of the bin, or else centre + shift − ln d, or centre − d/unit.
	covariate           func(distance float64) float64
	centre, shift, unit float64
	covariates          func() *curve // fixes the centre when it is first called
}

func (m *Gravity) deterrence(g *geometry) *deterrence {
	d := &deterrence{geometry: g, unit: 1, bins: m.BinEdges, terms: len(m.BinEdges) + 1}
	switch name, _ := deterrenceNamed(m.Deterrence); name {
	case Binned:
		d.binned = true
		d.covariate = func(distance float64) float64 { return float64(binOf(d.bins, distance)) }
	case Exponential:
		d.unit = cmp.Or(g.distance(g.farthest()), 1)
		d.covariate = func(distance float64) float64 { return d.centre - distance/d.unit }
	default:
		floor := m.MinDistance
		if floor == 0 {
			floor = minDistance(g)
		}
		d.shift = math.Log(floor)
		d.covariate = func(distance float64) float64 { return d.centre - math.Log(max(distance, floor)/floor) }
	}
	d.covariates = sync.OnceValue(func() *curve { return newCurve(g, d.covariate) })
	return d
}

// add adds so many edges with this covariate to the sums of the terms.
func (d *deterrence) add(sums []float64, covariate, edges float64) {
	if d.binned {
		sums[int(covariate)] += edges
	} else {
		sums[0] += edges * covariate
	}
}

// conditional returns the coefficients of the terms given the strengths, as far as the fit found them.
func (m *Gravity) conditional(d *deterrence) (coefficients []float64) {
	fit := cmp.Or(m.Fit, new(GravityFit))
	if !d.binned {
		return []float64{(m.Beta - fit.BetaBias) * d.unit}
	}
	levels := fit.ConditionalLevels
	if levels == nil {
		levels = m.BinLevels
	}
	for _, level := range levels {
		coefficients = append(coefficients, math.Log(level))
	}
	return coefficients
}

// heavy reports whether the flows are too heavy to be moved edge by edge, or so heavy that
// it is needless. A factor takes up noise of one over the root of its strength. Over n nodes
// with m edges on P pairs, that shifts the number of pairs by about n√P/m standard deviations.
func (f *field) heavy() bool {
	edges, pairs := float64(f.edges), float64(f.maxPairs)
	return edges > 10_000 && edges > min(4*float64(f.frame.Nodes)*math.Sqrt(pairs), 32*pairs, graph.MaxPairs)
}

// Correction implements ensemble.Correctable. A factor for each node is conditioned on,
// by keeping the strengths, and the few other parameters are regressed out.
func (m *Gravity) Correction(_ ensemble.Frame, built ensemble.Model, edited bool) ensemble.Correction {
	if edited {
		stated := *m
		stated.Fit, m = nil, &stated
	}
	f := built.(*field)
	d := m.deterrence(f.geometry)
	switch {
	case m.Masses != nil:
		return m.byMass(d)
	case f.heavy():
		return ensemble.Correction{Closer: true, LosesNodes: true, Rules: []string{
			"The flows are heavy, so samples keep the strengths only on average, and p errs on the high side."}}
	}
	return ensemble.Correction{
		Walk: newSwaps(d, m.conditional(d)), Bytes: 80 * max(f.edges, f.maxPairs), KeepsNodes: true,
		Scores: d.terms, NewScore: func() ensemble.Score { return d.score },
		Rules: []string{"The samples keep every node's strength exactly, which takes the place of its factor."},
	}
}

// Regressed implements ensemble.Correctable.
func (m *Gravity) Regressed() []float64 {
	return slices.Concat([]float64{m.Beta, m.Intercept}, m.Exponents, m.BinLevels)
}

func (d *deterrence) score(dst []float64, g *graph.Graph) []float64 {
	dst = append(dst, make([]float64, d.terms)...)
	sums, covariates := dst[len(dst)-d.terms:], d.covariates()
	for e := range g.All() {
		if d.possible(e.From, e.To) {
			d.add(sums, covariates.at(d.key(d.slot[e.From], d.slot[e.To])), float64(e.Weight))
		}
	}
	return dst
}

// byMass has a score for each term, for each exponent, and for the intercept unless the edges are fixed.
func (m *Gravity) byMass(d *deterrence) ensemble.Correction {
	logs := make([]float64, len(m.Masses))
	for u, mass := range m.Masses {
		logs[u] = math.Log(mass)
	}
	scores := d.terms + exponentsIn(d.frame)
	if m.Edges == 0 {
		scores++
	}
	score := func(dst []float64, g *graph.Graph) []float64 {
		dst = append(dst, make([]float64, scores)...)
		sums, covariates, edges := dst[len(dst)-scores:], d.covariates(), 0.0
		for e := range g.All() {
			if w := float64(e.Weight); m.Masses[e.From] > 0 && m.Masses[e.To] > 0 && d.possible(e.From, e.To) {
				d.add(sums, covariates.at(d.key(d.slot[e.From], d.slot[e.To])), w)
				sums[d.terms+exponentOf(d.frame, e.From, 0)] += w * logs[e.From]
				sums[d.terms+exponentOf(d.frame, e.To, 1)] += w * logs[e.To]
				edges += w
			}
		}
		if m.Edges == 0 {
			sums[scores-1] = edges
			return dst
		}
		// Samples also have the edges that the fit left out for want of mass, so only the means are matched.
		for k := range sums {
			sums[k] /= max(edges, 1)
		}
		return dst
	}
	return ensemble.Correction{Scores: scores, NewScore: func() ensemble.Score { return score }}
}

// fitGivenStrengths maximises the likelihood given the strengths, which has no factors to
// bias it. A chain runs from the graph while the coefficients move so as to hold its terms
// at the graph's, and they are then averaged (Robbins and Monro; Polyak).
func (m *Gravity) fitGivenStrengths(ctx context.Context, g *geometry, observed *graph.Graph) error {
	f, err := newField(m.rates(g), m.Edges)
	if err != nil || f.heavy() {
		return err
	}
	const gain = 0.2 // the share of a Newton step that is taken after each sweep
	d := m.deterrence(g)
	walk := newSwaps(d, m.conditional(d))
	chain, rng := walk.from(observed), random.For(0, random.Fitting, 0)
	chain.restart(&rng)
	wanted, mean := chain.sums(), make([]float64, d.terms)
	variances := []float64{m.Fit.BetaError * m.Fit.BetaError * d.unit * d.unit}
	if d.binned {
		variances = nil
		for _, edges := range wanted {
			variances = append(variances, 1/max(edges, 1))
		}
	}
	averaged := min(max(20_000_000/len(chain.stubs), 60), 400)
	for sweep := -averaged / 2; sweep < averaged && ctx.Err() == nil; sweep++ {
		chain.sweep(&rng)
		for k, sum := range chain.sums() {
			walk.coefficients[k] += gain * variances[k] * (wanted[k] - sum)
			if sweep >= 0 {
				mean[k] += walk.coefficients[k] / float64(averaged)
			}
		}
	}
	if !d.binned {
		m.Fit.BetaBias = m.Beta - mean[0]/d.unit
		return ctx.Err()
	}
	for _, level := range mean {
		m.Fit.ConditionalLevels = append(m.Fit.ConditionalLevels, math.Exp(level-slices.Max(mean)))
	}
	return ctx.Err()
}
