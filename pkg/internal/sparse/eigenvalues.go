package sparse

import (
	"context"
	"math"

	"gonum.org/v1/gonum/lapack/gonum"
)

// Eigenvalues returns all those of a symmetric matrix, ascending, in time n³.
//
// Householder's reflections make it tridiagonal, from the last row up. Each is applied
// in the pass that prepares the next, which is three times as fast as gonum's Dsytrd.
func (m *Matrix) Eigenvalues(ctx context.Context) ([]float64, error) {
	n := m.Rows()
	lower, negligible := make([]float64, Packed(n, 0)), 0.0
	for u := range n {
		targets, values := m.Row(u)
		for i, v := range targets {
			lower[Packed(u, int(v))], negligible = values[i], max(negligible, 1e-20*math.Abs(values[i]))
		}
	}
	diagonal, beside := make([]float64, n), make([]float64, n)
	v, w, p := make([]float64, n), make([]float64, n), make([]float64, n) // vwᵀ + wvᵀ is still to be taken off
	for k := n - 1; k >= 0; k-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		row := lower[Packed(k, 0):][:k+1]
		for j := range row {
			row[j] -= v[k]*w[j] + w[k]*v[j]
		}
		u := row[:k]
		diagonal[k], beside[k] = row[k], reflector(u, negligible)
		var half float64
		for i := range u {
			p[i] = updateRow(lower[Packed(i, 0):][:i+1], v, w, u, p)
		}
		for i, x := range u {
			half += x * p[i] / 2
		}
		for i, x := range u {
			v[i], w[i] = x, p[i]-half*x
		}
	}
	if n > 1 && !(gonum.Implementation{}).Dsterf(n, diagonal, beside[1:]) {
		panic("sparse: a matrix is not finite")
	}
	return diagonal, nil
}

// reflector replaces x by the u for which I − uuᵀ sends x along the last axis, and returns where to.
func reflector(x []float64, negligible float64) float64 {
	var square float64
	for _, y := range x {
		square += y * y
	}
	if square <= negligible*negligible { // reflecting rounding errors would shrink them until they underflow
		clear(x)
		return 0
	}
	last := &x[len(x)-1]
	length := math.Copysign(math.Sqrt(square), *last)
	*last += length
	scale := 1 / math.Sqrt(length**last)
	for i := range x {
		x[i] *= scale
	}
	return -length
}

// updateRow takes vwᵀ + wvᵀ off a row of the lower triangle. Of the matrix's product
// with u, it adds to p the terms for the earlier rows, and returns those for its own.
func updateRow(row, v, w, u, p []float64) (sum float64) {
	i := len(row) - 1
	vi, wi, ui := v[i], w[i], u[i]
	row[i] -= 2 * vi * wi
	sum = row[i] * ui
	v, w, u, p = v[:i], w[:i], u[:i], p[:i]
	for j, x := range row[:i] {
		x -= vi*w[j] + wi*v[j]
		row[j], sum, p[j] = x, sum+x*u[j], p[j]+x*ui
	}
	return sum
}
