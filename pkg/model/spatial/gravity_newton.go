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

// maximise is Newton's method, with conjugate gradients for each step. Balancing
// the strengths in turn would take hundreds of sweeps where flows are local.
func (r *regression) maximise(ctx context.Context) (*summit, error) {
	values, err := r.start(ctx)
	if err != nil {
		return nil, err
	}
	keen := r.keenness()
	p, err := r.evaluate(ctx, values, keen)
	// A step promises the square of its length in standard errors, and the last is taken too.
	enough, accuracy := 1e-10+1e-17*r.edges, 1e-6
	if r.pairs > exactPairs {
		enough, accuracy = max(enough, 1e-8), 1e-3
	}
	if r.pairs > 4*fewPairs {
		enough = max(enough, 0.05)
	}
	for steps := 0; err == nil && steps < 300; steps++ {
		gradient := r.gradient(p)
		step := r.solve(ctx, p, gradient, r.damping(p), accuracy)
		promise := dot(gradient, step)
		if math.IsNaN(promise) {
			break
		} else if promise < enough {
			deviance := r.deviance(values, p) - promise
			addScaled(values, 1, step)
			return &summit{values, p, deviance}, ctx.Err()
		}
		values, p, err = r.advance(ctx, values, step, promise, keen)
	}
	return nil, cmp.Or(err, ctx.Err(), errNoEstimate)
}

// advance takes as much of the step as does not go well past the top. It goes by
// the slope, since under heavy weights rounding hides the likelihood's own change.
func (r *regression) advance(ctx context.Context, values, step []float64, promise float64, keen []float64) ([]float64, *pass, error) {
	for share := 1.0; share > 1e-9; {
		next := slices.Clone(values)
		addScaled(next, share, step)
		p, err := r.evaluate(ctx, next, keen)
		if err != nil {
			return nil, nil, err
		}
		slope := dot(r.gradient(p), step)
		if slope >= -promise*0.7 && !p.flooded {
			return next, p, nil
		}
		if slope >= -3*promise {
			share /= 2
		} else {
			share /= 3
		}
	}
	return nil, nil, errNoEstimate
}

func (r *regression) gradient(p *pass) []float64 {
	gradient := slices.Clone(r.observed)
	addScaled(gradient, -1, p.expected)
	return gradient
}

// damping stiffens the ends and bins that get far too little, for which Newton's step is far too long.
func (r *regression) damping(p *pass) []float64 {
	damping := make([]float64, len(r.observed))
	for i, want := range r.observed {
		if lack := want - p.expected[i]; lack > 0 && (i < r.ends && r.columns == nil || i >= r.ends && r.binned) {
			damping[i] = lack * lack / want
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

// solve returns the direction along which the gradient falls by the given amounts,
// until so small a share of their square is left. It stays among the directions
// that the model has, because the preconditioner does.
func (r *regression) solve(ctx context.Context, p *pass, amounts, damping []float64, accuracy float64) []float64 {
	// A ridge settles the directions that change no rate, or none of those that were kept.
	ridge := 1e-12
	if r.pairs > exactPairs {
		ridge = 1e-6
	}
	n := len(amounts)
	stiffness := make([]float64, n)
	copy(stiffness, damping)
	addScaled(stiffness, ridge, p.diagonal)
	precondition := r.preconditioner(p, stiffness)
	solution, residual, eased, bent := make([]float64, n), slices.Clone(amounts), make([]float64, n), make([]float64, n)
	precondition(eased, residual)
	direction, left := slices.Clone(eased), dot(residual, eased)
	for i, goal := 0, accuracy*left; i < 2000 && left > goal && ctx.Err() == nil; i++ {
		for j, d := range direction {
			bent[j] = stiffness[j] * d
		}
		r.bendAlong(bent, p, direction)
		curvature := dot(direction, bent)
		if !(curvature > 0) {
			break
		}
		addScaled(solution, left/curvature, direction)
		addScaled(residual, -left/curvature, bent)
		precondition(eased, residual)
		before := left
		left = dot(residual, eased)
		for j, e := range eased {
			direction[j] = e + left/before*direction[j]
		}
	}
	return solution
}

// preconditioner divides by the diagonal, along the model's own directions.
func (r *regression) preconditioner(p *pass, stiffness []float64) func(dst, residual []float64) {
	inverse := func(x float64) float64 {
		if x > 0 {
			return 1 / x
		}
		return 0
	}
	ease, columnEase := make([]float64, len(stiffness)), make([]float64, len(r.columns))
	for i, d := range p.diagonal {
		if i >= r.ends || r.columns == nil {
			ease[i] = inverse(d + stiffness[i])
		}
	}
	for k, column := range r.columns {
		for i, c := range column {
			columnEase[k] += c * c * p.diagonal[i]
		}
		columnEase[k] = inverse(columnEase[k])
	}
	return func(dst, residual []float64) {
		for i, x := range residual {
			dst[i] = ease[i] * x
		}
		for k, column := range r.columns {
			addScaled(dst, columnEase[k]*dot(column, residual), column)
		}
	}
}

// dot and addScaled are written out, since gonum's kernels round by their slices' alignment.
func dot(a, b []float64) (total float64) {
	for i, x := range a {
		total += x * b[i]
	}
	return total
}

func addScaled(dst []float64, scale float64, values []float64) {
	for i, x := range values {
		dst[i] += scale * x
	}
}
