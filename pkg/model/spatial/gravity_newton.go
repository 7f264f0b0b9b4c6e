package spatial

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/optimise"
)

// optimum is the maximum of the likelihood, with the last pass before it.
type optimum struct {
	values   []float64
	pass     *pass
	deviance float64
}

// tolerances say how exactly to work.
type tolerances struct {
	decrement float64 // the squared Newton decrement below which a step is the last
	residual  float64 // the share of a residual's square that conjugate gradients may leave
	ridge     float64 // settles the directions that change no rate, or none of those that were kept
}

func (r *regression) tolerances() tolerances {
	rounding := 1e-17 * r.edges
	switch {
	case r.pairs <= exactPairs:
		return tolerances{1e-10 + rounding, 1e-6, 1e-12}
	case r.pairs <= 4*fewPairs:
		return tolerances{1e-6 + rounding, 1e-3, 1e-6}
	}
	return tolerances{0.05, 1e-3, 1e-6}
}

// maximise uses Newton's method, with conjugate gradients for each step. Balancing
// the strengths in turn would take hundreds of sweeps where flows are local.
func (r *regression) maximise(ctx context.Context) (*optimum, error) {
	start, err := r.start(ctx)
	if err != nil {
		return nil, err
	}
	keepRates, tolerance := r.keepRates(), r.tolerances()
	damping := tolerance.ridge
	end, converged, err := optimise.Newton[*pass]{
		Derivatives: func(values []float64) ([]float64, *pass, error) {
			p, err := r.evaluate(ctx, values, keepRates)
			if err != nil {
				return nil, nil, err
			}
			return r.gradient(p), p, nil
		},
		Step: func(at *optimise.Iterate[*pass]) ([]float64, float64) {
			if optimise.MaxAbs(at.X[:r.ends]) > 600 { // the factors are about to overflow
				return nil, 0
			}
			// Groups of nodes that hardly touch make for wild steps, which more damping prevents.
			if at.Share < 1 {
				damping = min(max(10*damping/at.Share, 1e-6), 0.01)
			} else if at.Steps > 0 {
				damping /= 3
			}
			step := r.solve(ctx, at.Hessian, at.Gradient, r.damping(at.Hessian, damping), tolerance.residual)
			return step, min(30/optimise.MaxAbs(step[:r.ends]), 1)
		},
		Converged: func(at *optimise.Iterate[*pass]) bool {
			decrement := math.Abs(at.Decrement) // it is far below 0 only if conjugate gradients failed
			return decrement < tolerance.decrement || decrement < 0.01 && at.Steps > 60
		},
		Admits: func(_, to *pass) bool { return !to.truncated },
		Trials: 30,
	}.Maximise(start)
	if !converged {
		return nil, cmp.Or(err, ctx.Err(), errNoEstimate)
	}
	values := optimise.Along(end.X, 1/max(optimise.MaxAbs(end.Step), 1), end.Step)
	return &optimum{values, end.Hessian, r.deviance(end.X, end.Hessian) - end.Decrement}, ctx.Err()
}

// gradient is along the model's own directions. What the masses cannot explain stays
// large at the optimum, and its rounding would swamp the residuals of conjugate gradients.
func (r *regression) gradient(p *pass) []float64 {
	gradient := optimise.Along(r.observed, -1, p.expected)
	if r.columns == nil {
		return gradient
	}
	projected := slices.Concat(make([]float64, r.ends), gradient[r.ends:])
	for _, column := range r.columns {
		if norm := floats.Dot(column, column); norm > 0 {
			floats.AddScaled(projected, floats.Dot(column, gradient)/norm, column)
		}
	}
	return projected
}

// damping is what to add to the Hessian's diagonal: a share of it for all ends, and more
// for those ends and bins that get far too little, for which Newton's step is far too long.
func (r *regression) damping(p *pass, share float64) []float64 {
	damping := make([]float64, len(r.observed))
	floats.ScaleTo(damping[:r.ends], share, p.diagonal[:r.ends])
	for i, want := range r.observed {
		if lack := want - p.expected[i]; lack > 0 && r.free(i) {
			damping[i] += lack * lack / want
		}
	}
	return damping
}

// solve multiplies b by the inverse of minus the Hessian, to which the damping is added unless it is
// nil. The solution stays among the directions that the model has, because the preconditioner does.
func (r *regression) solve(ctx context.Context, p *pass, b, damping []float64, tolerance float64) []float64 {
	added := make([]float64, len(b))
	copy(added, damping)
	floats.AddScaled(added, r.tolerances().ridge, p.diagonal)
	system := optimise.System[optimise.Vector]{Precondition: r.preconditioner(p, added), Tolerance: tolerance, MaxSteps: 2000}
	system.Multiply = func(dst, x optimise.Vector) { r.addHessianProduct(floats.MulTo(dst, added, x), p, x) }
	solution, _ := optimise.ConjugateGradients(ctx, system, b) // an unfinished step still leads uphill
	return solution
}

// preconditioner divides by the diagonal and what is added to it, along the model's own directions.
func (r *regression) preconditioner(p *pass, added []float64) func(dst, residual optimise.Vector) {
	inverses, norms := make([]float64, len(added)), make([]float64, len(r.columns))
	for i, d := range p.diagonal {
		if d+added[i] > 0 && (i >= r.ends || r.columns == nil) {
			inverses[i] = 1 / (d + added[i])
		}
		for k, column := range r.columns {
			norms[k] += column[i] * column[i] * d
		}
	}
	return func(dst, residual optimise.Vector) {
		floats.MulTo(dst, inverses, residual)
		for k, column := range r.columns {
			if norms[k] > 0 {
				floats.AddScaled(dst, floats.Dot(column, residual)/norms[k], column)
			}
		}
	}
}

// start fits the deterrence as if all nodes were alike, and then roughly balances the ends.
func (r *regression) start(ctx context.Context) ([]float64, error) {
	values, err := r.startTerms(ctx)
	if err != nil {
		return nil, err
	}
	if r.columns != nil {
		for _, column := range r.columns[1:] {
			floats.AddScaled(values, 0.5, column)
		}
	}
	for end := 0; end < r.ends && r.columns == nil; end++ {
		if r.live[end] {
			values[end] += math.Log(r.observed[end] * float64(r.ends) / (2 * r.edges))
		}
	}
	for range 40 {
		p, err := r.evaluate(ctx, values, nil)
		if err != nil {
			return nil, err
		}
		change, worst, total := make([]float64, len(values)), 0.0, sum(p.expected[:r.ends])
		for end := range r.ends {
			ratio := r.observed[end] / p.expected[end]
			if r.columns != nil {
				ratio = 2 * r.edges / total
			}
			if r.live[end] {
				change[end] = math.Log(ratio) / 2
				worst = max(worst, math.Abs(change[end]))
			}
		}
		if !(worst < math.Inf(1)) { // some node is out of reach
			floats.Scale(0.5, values[r.ends:])
			continue
		}
		floats.Add(values, change)
		if worst < 1.5 {
			break
		}
	}
	return values, nil
}

func (r *regression) startTerms(ctx context.Context) ([]float64, error) {
	all, err := rings(ctx, r.geometry, r.graph, r.threads)
	if err != nil {
		return nil, err
	}
	values, pairs, length := make([]float64, len(r.observed)), make([]float64, len(r.observed)), r.distance(r.farthest())
	for i := range all {
		term, factor := r.term(r.covariate(all[i].x * length))
		pairs[term], all[i].x = pairs[term]+all[i].pairs, -factor
	}
	if r.binned {
		for term := r.ends; term < len(values); term++ {
			if r.live[term] {
				values[term] = math.Log(r.observed[term] / max(pairs[term], 1))
			}
		}
		return values, nil
	}
	level, slope := decay{rings: all, multi: true}.maximise(math.Log(r.edges/pairs[r.ends]), 0, 0)
	for end := range r.ends {
		if r.live[end] {
			values[end] = level / 2
		}
	}
	values[r.ends] = slope
	return values, nil
}

// deviance is twice what the likelihood lacks of that of a model with a rate for each pair.
func (r *regression) deviance(values []float64, p *pass) float64 {
	half := p.logPartition
	if !r.link.simple() {
		half -= r.edges
	}
	r.eachEdge(func(from, to int, x, weight float64) {
		term, factor := r.term(x)
		half += weight * (math.Log(weight) - values[from] - values[to] - values[term]*factor)
	})
	return 2 * half
}
