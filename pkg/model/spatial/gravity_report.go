package spatial

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/optimise"
	"github.com/graphspace/graphspace/pkg/graph"
)

// hugeVariance is the variance, in the logarithm of a rate, at which the graph says nothing of it.
const hugeVariance = 1e7

// report writes the maximum into the model.
func (r *regression) report(ctx context.Context, m *Gravity, at *optimum) error {
	m.Fit = &GravityFit{Deviance: max(at.deviance, 0)}
	terms, constant := at.values[r.ends:], make([]float64, len(at.values))
	covariances := func(of []float64) []float64 { return r.solve(ctx, at.pass, of, nil, r.tolerances().residual/1000) }
	variance := func(of []float64) float64 { return floats.Dot(of, covariances(of)) }
	if r.binned {
		levels := r.factors(at.values)[r.ends:]
		top := slices.Max(levels)
		for _, level := range levels {
			m.BinLevels = append(m.BinLevels, level/top)
			if level > 0 {
				m.Fit.Free++
			}
		}
		m.Intercept, m.Fit.Free = math.Log(top), m.Fit.Free-1
	} else {
		constant[r.ends] = 1
		squaredError, extent := covariances(constant)[r.ends], r.covariate(0)-r.covariate(r.distance(r.farthest()))
		// The first fails if the ends explain the covariate, the second if no pair is left in doubt.
		// One remote node makes the extent long, but leaves the term well clear of 0.
		if !(squaredError > 0 && squaredError*at.pass.diagonal[r.ends] < 1e9 && squaredError < max(hugeVariance/extent/extent, terms[0]*terms[0])) {
			return cmp.Or(ctx.Err(), errNoEstimate)
		}
		constant[r.ends] = r.centre + r.shift
		m.Beta, m.Fit.BetaError, m.Intercept, m.Fit.Free = terms[0]/r.unit, math.Sqrt(squaredError)/r.unit, terms[0]*constant[r.ends], 1
	}
	if r.columns == nil {
		r.reportFactors(m, at.values)
	} else if !r.reportExponents(m, at.values, constant, variance) {
		return cmp.Or(ctx.Err(), errNoExponents)
	}
	m.Fit.SharedFlow = r.sharedFlow(at.values)
	return ctx.Err()
}

func (r *regression) sharedFlow(values []float64) (shared float64) {
	edges, factors, fading := float64(r.graph.Edges()), r.factors(values), r.fading(values)
	scale := edges / r.edges // samples also have the edges that the fit left out
	if r.link.simple() {
		scale = 1
	}
	for e := range r.graph.All() {
		u, v := r.slot[e.From], r.slot[e.To]
		mean := r.link.mean(factors[u] * fading.at(r.distance(r.key(u, v))) * factors[r.inAt+int(v)])
		shared += min(float64(e.Weight), scale*mean)
	}
	return shared / edges
}

var errNoEstimate = graph.Invalidf("gravity has no finite estimate here: the nodes' strengths leave the distances nothing to explain, " +
	"or the edges are on the nearest or farthest pairs alone; try another `deterrence`, or `mass` if it is not given, or state the model in a file")

var errNoExponents = graph.Invalidf("gravity has no finite estimate of the masses' exponents here: the edges are on the largest or smallest " +
	"nodes alone, or the masses cannot be told from the distances; leave `mass` out, or state the model in a file")

func (r *regression) reportFactors(m *Gravity, values []float64) {
	factors := r.factors(values)[:r.ends]
	for _, live := range r.live[:r.ends] {
		if live {
			m.Fit.Free++
		}
	}
	m.Factors = gather(factors, r.slot)
	if r.frame.Space.Directed {
		m.Factors, m.OutFactors, m.InFactors = nil, m.Factors, gather(factors[r.inAt:], r.slot)
	}
	// A factor can pass from the origins to the destinations, and from one side to the other.
	if exponentsIn(r.frame) == 2 {
		m.Fit.Free--
	}
}

// reportExponents reads each coefficient off the ends. The intercept is a linear
// function of all values, whose part in the terms is given.
func (r *regression) reportExponents(m *Gravity, values, intercept []float64, variance func(of []float64) float64) (finite bool) {
	shift := 2.0 / float64(len(r.offsets)) // one exponent serves both ends
	for k, column := range r.columns {
		contrast := make([]float64, len(column))
		if norm := floats.Dot(column, column); norm > 0 {
			floats.AddScaled(contrast, 1/norm, column)
			m.Fit.Free++
		}
		if k == 0 {
			m.Intercept += floats.Dot(contrast, values)
			floats.AddScaled(intercept, 1, contrast)
			continue
		}
		exponent, squaredError, extent := floats.Dot(contrast, values), variance(contrast), optimise.MaxAbs(column)
		if extent > 0 && !(squaredError > 0 && squaredError*extent*extent < hugeVariance && math.Abs(exponent)*(math.Abs(r.offsets[k-1])+extent) < 300) {
			return false
		}
		m.Exponents, m.Fit.ExponentErrors = append(m.Exponents, exponent), append(m.Fit.ExponentErrors, math.Sqrt(squaredError))
		m.Intercept -= shift * r.offsets[k-1] * exponent
		floats.AddScaled(intercept, -shift*r.offsets[k-1], contrast)
	}
	if !r.binned {
		m.Fit.InterceptError = math.Sqrt(variance(intercept))
	}
	return m.Fit.InterceptError < math.Inf(1)
}
