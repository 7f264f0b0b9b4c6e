package gof

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// negligible is the share of a column's length below which what is left of it is rounding.
const negligible = 1e-7

// regression takes out of a column what some others explain, by least squares over all
// q+1 graphs. Its sums are written out, since gonum's round by their slices' alignment.
type regression struct {
	basis     [][]float64 // orthonormal, and orthogonal to a constant
	leverages []float64
}

func newRegression(graphs int) *regression {
	return &regression{leverages: slices.Repeat([]float64{1 / float64(graphs)}, graphs)}
}

// include adds a column to regress on, unless the earlier ones explain it.
func (r *regression) include(column []float64) {
	rest := r.residuals(column)
	if rest == nil {
		return
	}
	length := math.Sqrt(dot(rest, rest))
	for i := range rest {
		rest[i] /= length
		r.leverages[i] += rest[i] * rest[i]
	}
	r.basis = append(r.basis, rest)
}

// residuals returns nil if nothing but rounding is left of the column.
func (r *regression) residuals(column []float64) []float64 {
	mean, _ := meanAndSD(column)
	rest := make([]float64, len(column))
	for i, x := range column {
		rest[i] = x - mean
	}
	whole := math.Sqrt(dot(rest, rest))
	for _, unit := range r.basis {
		part := dot(rest, unit)
		for i, x := range unit {
			rest[i] -= part * x
		}
	}
	if math.Sqrt(dot(rest, rest)) <= negligible*whole+1e-12*math.Abs(mean)*math.Sqrt(float64(len(column))) {
		return nil
	}
	return rest
}

// moved returns what the column's values would be if every graph had the observed one's
// scores, or nil if the scores determine the column. Each residual is divided by
// √(1 − leverage), which gives all the same variance.
func (r *regression) moved(column []float64) []float64 {
	values := r.residuals(column)
	if values == nil {
		return nil
	}
	for i, leverage := range r.leverages {
		values[i] /= math.Sqrt(max(1-leverage, negligible))
	}
	for i := range slices.Backward(values) {
		values[i] = column[0] + (values[i] - values[0])
	}
	return values
}

// extrapolates reports whether the observed graph's scores lie far outside the samples'.
// A leverage, less its least value, has a beta law if the scores are normal.
func (r *regression) extrapolates() bool {
	graphs, columns := float64(len(r.leverages)), float64(len(r.basis))
	if columns == 0 || graphs <= columns+1 {
		return false
	}
	law := distuv.Beta{Alpha: columns / 2, Beta: (graphs - columns - 1) / 2}
	return law.Survival((graphs*r.leverages[0]-1)/(graphs-1)) < negligible
}

func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
