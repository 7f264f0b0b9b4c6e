package sparse

import (
	"context"
	"math"
	"slices"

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

// Deflation is some eigenvalues of a symmetric matrix, with their vectors.
type Deflation struct {
	Values  []float64
	vectors []Block // 0 where they did not converge
}

// Deflate finds eigenvalues of largest magnitude, so many at most, of a subspace's
// symmetric matrix. It leaves out those that lie too close to others to converge.
// The subspace is then used up.
func (s *Subspace) Deflate(ctx context.Context, most int) (Deflation, error) {
	for s.Widen(most); !s.Resolved(1.05 * s.Values[len(s.Values)-1]); {
		if err := s.Refine(ctx); err != nil {
			return Deflation{}, err
		}
	}
	// A singular vector may mix the eigenvectors of λ and −λ.
	values, rotation := eigen(s.gram(s.Right, s.Left()))
	s.Right = s.rotated(s.Right, rotation)
	d := Deflation{vectors: s.Right}
	for i, image := range s.Left() {
		var kept [Width]float64
		for l, square := range image.Dot(image) {
			if value := values[i*Width+l]; square < value*value*(1+1e-3) && math.Abs(value) > 1e-6*s.Values[0] {
				d.Values, kept[l] = append(d.Values, value), 1
			}
		}
		d.vectors[i].Mix(kept, all(0), image)
	}
	slices.Sort(d.Values)
	return d, nil
}

// Remove makes the vectors of x orthogonal to the eigenvectors.
func (d Deflation) Remove(x Block) {
	parts := NewBlock(Width)
	var sum [Width]float64
	for _, vectors := range d.vectors {
		clear(parts)
		for u := range x {
			for l, element := range &vectors[u] {
				for k, y := range &x[u] {
					parts[l][k] -= element * y
				}
			}
		}
		for u := range x {
			combine(&sum, counting[:Width], vectors[u][:], parts)
			scaleAndAdd(&x[u], 1, &sum)
		}
	}
}
