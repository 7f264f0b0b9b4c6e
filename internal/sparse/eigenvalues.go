package sparse

import (
	"context"

	"gonum.org/v1/gonum/mat"
)

// Eigenvalues returns all those of a symmetric matrix, ascending, in time n³.
func (m *Matrix) Eigenvalues(ctx context.Context) ([]float64, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	dense := mat.NewSymDense(m.Rows(), nil)
	for u := range m.Rows() {
		targets, values := m.Row(u)
		for i, v := range targets {
			dense.SetSym(u, int(v), values[i])
		}
	}
	var e mat.EigenSym
	if !e.Factorize(dense, false) {
		panic("sparse: a matrix is not finite")
	}
	return e.Values(nil), nil
}
