package spatial

import (
	"context"
	"slices"
)

// solve returns the direction along which the gradient falls by the given amounts,
// until so small a share of their square is left. It stays among the directions
// that the model has, because the preconditioner does.
func (r *regression) solve(ctx context.Context, p *pass, amounts, damping []float64, accuracy float64) []float64 {
	n := len(amounts)
	stiffness := make([]float64, n)
	copy(stiffness, damping)
	addScaled(stiffness, r.tolerances().ridge, p.diagonal)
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
