package spatial

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// summit is the maximum of the likelihood, with the last pass before it.
type summit struct {
	values   []float64
	pass     *pass
	deviance float64
}

// tolerances say how exactly to work.
type tolerances struct {
	promise float64 // below which a step is the last; it is the square of its length in standard errors
	solving float64 // the share of a residual's square that may be left
	ridge   float64 // settles the directions that change no rate, or none of those that were kept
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

// maximise is Newton's method, with conjugate gradients for each step. Balancing
// the strengths in turn would take hundreds of sweeps where flows are local.
func (r *regression) maximise(ctx context.Context) (*summit, error) {
	values, err := r.start(ctx)
	if err != nil {
		return nil, err
	}
	keen, tolerated := r.keenness(), r.tolerances()
	p, err := r.evaluate(ctx, values, keen)
	for steps, caution := 0, tolerated.ridge; err == nil && steps < 200; steps++ {
		gradient := r.gradient(p)
		step := r.solve(ctx, p, gradient, r.damping(p, caution), tolerated.solving)
		promise := dot(gradient, step)
		if math.IsNaN(promise) || longest(values[:r.ends]) > 600 { // the factors are about to overflow
			break
		} else if promise < tolerated.promise || promise < 0.01 && steps > 60 {
			deviance := r.deviance(values, p) - promise
			addScaled(values, 1/max(longest(step), 1), step)
			return &summit{values, p, deviance}, ctx.Err()
		}
		// Groups of nodes that hardly touch make for wild steps, which a stiffer ridge prevents.
		var share float64
		values, p, share, err = r.advance(ctx, values, step, promise, keen)
		if share < 1 {
			caution = min(max(10*caution/share, 1e-6), 0.01)
		} else {
			caution /= 3
		}
	}
	return nil, cmp.Or(err, ctx.Err(), errNoEstimate)
}

func longest(step []float64) float64 { return max(slices.Max(step), -slices.Min(step)) }

// advance takes as much of the step as does not go well past the top. It goes by
// the slope, since under heavy weights rounding hides the likelihood's own change.
func (r *regression) advance(ctx context.Context, values, step []float64, promise float64, keen []float64) (_ []float64, _ *pass, share float64, _ error) {
	share = min(30/longest(step[:r.ends]), 1)
	for range 30 {
		next := slices.Clone(values)
		addScaled(next, share, step)
		p, err := r.evaluate(ctx, next, keen)
		if err != nil {
			return nil, nil, 0, err
		}
		switch slope := dot(r.gradient(p), step); {
		case slope >= -0.7*promise && !p.flooded:
			return next, p, share, nil
		case slope >= -3*promise:
			share /= 2
		default:
			share /= 3
		}
	}
	return nil, nil, 0, errNoEstimate
}

func (r *regression) gradient(p *pass) []float64 {
	gradient := slices.Clone(r.observed)
	addScaled(gradient, -1, p.expected)
	return gradient
}

// damping stiffens all ends a little, and more those ends and bins that get far too
// little, for which Newton's step is far too long.
func (r *regression) damping(p *pass, caution float64) []float64 {
	damping := make([]float64, len(r.observed))
	addScaled(damping, caution, p.diagonal[:r.ends])
	for i, want := range r.observed {
		if lack := want - p.expected[i]; lack > 0 && (i < r.ends && r.columns == nil || i >= r.ends && r.binned) {
			damping[i] += lack * lack / want
		}
	}
	return damping
}

// start fits the deterrence as if all nodes were alike, and then roughly balances the ends.
func (r *regression) start(ctx context.Context) ([]float64, error) {
	values, err := r.startTerms(ctx)
	if err != nil {
		return nil, err
	}
	if r.columns != nil {
		for _, column := range r.columns[1:] {
			addScaled(values, 0.5, column)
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
			addScaled(values[r.ends:], -0.5, values[r.ends:])
		} else if addScaled(values, 1, change); worst < 1.5 {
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
	level, slope := decay{rings: all, multi: true}.climb(math.Log(r.edges/pairs[r.ends]), 0, 0)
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
	half := p.partition
	if !r.link.simple() {
		half -= r.edges
	}
	r.eachEdge(func(from, to int, x, weight float64) {
		term, factor := r.term(x)
		half += weight * (math.Log(weight) - values[from] - values[to] - values[term]*factor)
	})
	return 2 * half
}
