package ergm

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/graphspace/graphspace/internal/random"
)

// covariance is that of the statistics, which is also the Fisher information of the coefficients.
// It is decomposed by way of its correlations, so that the statistics' units do not matter.
type covariance struct {
	matrix  []float64 // row by row; only the upper triangle is read
	scales  []float64 // standard deviations
	values  []float64 // the correlations' eigenvalues, ascending
	vectors mat.Dense
	root    mat.Dense // times its transpose, it is the inverse
}

func newCovariance(matrix []float64) *covariance {
	p := int(math.Sqrt(float64(len(matrix))))
	c, correlations := &covariance{matrix: matrix, scales: make([]float64, p)}, mat.NewSymDense(p, nil)
	for j := range p {
		c.scales[j] = math.Sqrt(max(matrix[j*p+j], 0))
		for i := range j + 1 {
			if r := matrix[i*p+j] / c.scales[j] / c.scales[i]; math.Abs(r) < 2 {
				correlations.SetSym(i, j, r)
			}
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(correlations, true) {
		eigen.Factorize(mat.NewSymDense(p, nil), true) // counts as singular
	}
	c.values = eigen.Values(nil)
	eigen.VectorsTo(&c.vectors)
	c.root.Apply(func(i, j int, x float64) float64 { return x / c.scales[i] / math.Sqrt(c.values[j]) }, &c.vectors)
	return c
}

// nullDirection returns one with no variance, in units of the scales, or nil.
func (c *covariance) nullDirection(tolerance float64) []float64 {
	if c.values[0] > tolerance {
		return nil
	}
	return mat.Col(nil, 0, &c.vectors)
}

// solve multiplies by the inverse.
func (c *covariance) solve(b []float64) []float64 { return product(&c.root, product(c.root.T(), b)) }

// variance returns that of x·statistics.
func (c *covariance) variance(x []float64) float64 {
	return floats.Dot(x, product(mat.NewSymDense(len(x), c.matrix), x))
}

// standardErrors are those of estimates that have this information.
func (c *covariance) standardErrors() (errors []float64) {
	for i := range c.scales {
		errors = append(errors, floats.Norm(c.root.RawRowView(i), 2))
	}
	return errors
}

// drawError draws the error of such estimates, from the normal law whose covariance is the inverse.
func (c *covariance) drawError(rng *random.Stream) []float64 {
	normals := make([]float64, len(c.scales))
	for j := range normals {
		normals[j] = rng.Normal()
	}
	return product(&c.root, normals)
}

func product(m mat.Matrix, x []float64) []float64 {
	var y mat.VecDense
	y.MulVec(m, mat.NewVecDense(len(x), x))
	return y.RawVector().Data
}
