package ergm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/graphspace/graphspace/internal/random"
)

// curve is a concave log-likelihood at one point.
type curve struct {
	value       float64
	gradient    []float64
	information []float64 // minus the second derivatives, row by row
}

func newCurve(p int) *curve {
	return &curve{gradient: make([]float64, p), information: make([]float64, p*p)}
}

// slope adds w·a to the gradient.
func (c *curve) slope(w float64, a []entry) {
	for _, e := range a {
		c.gradient[e.k] += w * e.x
	}
}

// bend adds w·abᵀ to the information.
func (c *curve) bend(w float64, a, b []entry) {
	for _, e := range a {
		row := c.information[e.k*len(c.gradient):]
		for _, f := range b {
			row[f.k] += w * e.x * f.x
		}
	}
}

// objective adds its curve at theta to c.
type objective func(theta []float64, c *curve) error

// optimum is where Newton's method ended.
type optimum struct {
	theta       []float64
	information *spectrum
	// At most one of these is not nil. Each is a direction, in comparable units.
	flat    []float64 // nothing changes along it
	endless []float64 // the objective rises along it for ever
}

// maximise is Newton's method, with steps halved as needed.
func maximise(f objective, start []float64) (optimum, error) {
	p := len(start)
	o, here := optimum{theta: slices.Clone(start)}, newCurve(p)
	if err := f(o.theta, here); err != nil {
		return o, err
	}
	o.information = newSpectrum(here.information)
	o.flat = o.information.null(1e-11)
	if o.flat != nil {
		return o, nil
	}
	scales, last := o.information.scales, math.Inf(1)
	var step []float64
	for range 200 {
		step = o.information.solve(here.gradient)
		decrement := dot(step, here.gradient)
		if decrement < 1e-7 {
			// Towards a maximum the decrement is squared each time. On an endless slope it falls by e.
			if decrement > 0.1*last {
				break
			}
			o.theta = along(o.theta, 1, step)
			return o, nil
		}
		theta, next, err := descend(f, o.theta, step, here)
		if err != nil {
			return o, err
		} else if next == nil {
			break
		}
		o.theta, here, last, o.information = theta, next, decrement, newSpectrum(next.information)
		if o.information.null(1e-14) != nil {
			break
		}
	}
	for k := range step {
		step[k] *= scales[k]
	}
	o.endless = step
	return o, nil
}

// descend returns the first of the step and its halves that is no worse, or nil.
func descend(f objective, from, step []float64, here *curve) ([]float64, *curve, error) {
	p := len(from)
	for share := 1.0; share > 1e-18; share /= 2 {
		theta, next := along(from, share, step), newCurve(p)
		if err := f(theta, next); err != nil {
			return nil, nil, err
		}
		good := next.value >= here.value-1e-10*(1+math.Abs(here.value))
		// Gains elsewhere can hide that one coefficient has overshot onto a plateau.
		for k := range p {
			good = good && next.information[k*p+k] >= 1e-3*here.information[k*p+k]
		}
		if good {
			return theta, next, nil
		}
	}
	return nil, nil, nil
}

// spectrum is a covariance matrix, as the eigenvectors of its correlations.
type spectrum struct {
	matrix  []float64 // of which only the lower triangle is read
	scales  []float64 // standard deviations
	values  []float64 // ascending
	vectors mat.Dense
}

func newSpectrum(covariance []float64) *spectrum {
	p := int(math.Sqrt(float64(len(covariance))))
	s, correlations := &spectrum{matrix: covariance, scales: make([]float64, p)}, mat.NewSymDense(p, nil)
	for i := range p {
		s.scales[i] = math.Sqrt(max(covariance[i*p+i], 0))
		for j := range i + 1 {
			if r := covariance[i*p+j] / s.scales[i] / s.scales[j]; math.Abs(r) < 2 {
				correlations.SetSym(j, i, r)
			}
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(correlations, true) {
		eigen.Factorize(mat.NewSymDense(p, nil), true) // counts as singular
	}
	s.values = eigen.Values(nil)
	eigen.VectorsTo(&s.vectors)
	return s
}

// null returns a direction with no variance, in units of the scales, or nil.
func (s *spectrum) null(tolerance float64) []float64 {
	if s.values[0] > tolerance {
		return nil
	}
	return mat.Col(nil, 0, &s.vectors)
}

// solve multiplies by the inverse.
func (s *spectrum) solve(b []float64) []float64 {
	p := len(b)
	scaled, x := make([]float64, p), make([]float64, p)
	for i := range p {
		for j, v := range s.vectors.RawRowView(i) {
			scaled[j] += v * b[i] / s.scales[i] / s.values[j]
		}
	}
	for i := range p {
		x[i] = dot(s.vectors.RawRowView(i), scaled) / s.scales[i]
	}
	return x
}

// length returns the variance of x·statistics.
func (s *spectrum) length(x []float64) (variance float64) {
	for j, value := range s.values {
		var part float64
		for i := range x {
			part += s.vectors.At(i, j) * x[i] * s.scales[i]
		}
		variance += value * part * part
	}
	return variance
}

// standardErrors are those of estimates that have this information.
func (s *spectrum) standardErrors() []float64 {
	errors := make([]float64, len(s.scales))
	for i := range errors {
		for j, v := range s.vectors.RawRowView(i) {
			errors[i] += v * v / s.values[j]
		}
		errors[i] = math.Sqrt(errors[i]) / s.scales[i]
	}
	return errors
}

// noise draws from the normal law whose covariance is the inverse.
func (s *spectrum) noise(rng *random.Stream) []float64 {
	normals, x := make([]float64, len(s.values)), make([]float64, len(s.values))
	for j, value := range s.values {
		normals[j] = rng.Normal() / math.Sqrt(value)
	}
	for i := range x {
		x[i] = dot(s.vectors.RawRowView(i), normals) / s.scales[i]
	}
	return x
}

// dot adds in a fixed order, whatever the slices' alignment.
func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// along returns a + t·b.
func along(a []float64, t float64, b []float64) []float64 {
	sum := slices.Clone(a)
	for i, x := range b {
		sum[i] += t * x
	}
	return sum
}

// logistic returns the probability that has these log-odds, its complement, and ln(1 + odds).
func logistic(logOdds float64) (p, q, logZ float64) {
	small := math.Exp(-math.Abs(logOdds))
	p, q = small/(1+small), 1/(1+small)
	if logOdds > 0 {
		p, q = q, p
	}
	return p, q, max(logOdds, 0) + math.Log1p(small)
}
