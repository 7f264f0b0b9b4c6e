package ergm

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/optimise"
)

// derivatives describes a concave log-likelihood at one point.
type derivatives struct {
	value       float64
	gradient    []float64
	information []float64 // minus the Hessian, row by row
}

func newDerivatives(p int) *derivatives {
	return &derivatives{gradient: make([]float64, p), information: make([]float64, p*p)}
}

// addGradient adds w·a to the gradient.
func (d *derivatives) addGradient(w float64, a []entry) {
	for _, e := range a {
		d.gradient[e.k] += w * e.x
	}
}

// addInformation adds w·abᵀ to the information.
func (d *derivatives) addInformation(w float64, a, b []entry) {
	for _, e := range a {
		row := d.information[e.k*len(d.gradient):]
		for _, f := range b {
			row[f.k] += w * e.x * f.x
		}
	}
}

// addBinomial adds the log-likelihood of so many ties in so many places, each with the changes x.
func (d *derivatives) addBinomial(theta []float64, x []entry, ties, places float64) {
	logOdds := linearPredictor(theta, x)
	p, q, logZ := logistic(logOdds)
	d.value += ties*logOdds - places*logZ
	d.addGradient(ties-places*p, x)
	d.addInformation(places*p*q, x, x)
}

// objective adds its value and derivatives at theta to d.
type objective func(theta []float64, d *derivatives) error

// optimum is where Newton's method ended.
type optimum struct {
	theta       []float64
	information *covariance
	// At most one of these is not nil. Each is a direction, in comparable units.
	flat      []float64 // nothing changes along it
	recession []float64 // the objective rises along it for ever
}

// maximise finds the maximum of an objective, or a direction that shows why it has none.
func maximise(f objective, start []float64) (o optimum, err error) {
	p := len(start)
	var scales []float64
	end, converged, err := optimise.Newton[*derivatives]{
		Derivatives: func(theta []float64) ([]float64, *derivatives, error) {
			d := newDerivatives(p)
			err := f(theta, d)
			return d.gradient, d, err
		},
		Step: func(at *optimise.Iterate[*derivatives]) ([]float64, float64) {
			o.information = newCovariance(at.Hessian.information)
			if at.Steps == 0 {
				o.flat, scales = o.information.nullDirection(1e-11), o.information.scales
			}
			if o.flat != nil || o.information.nullDirection(1e-14) != nil {
				return nil, 0
			}
			return o.information.solve(at.Gradient), 1
		},
		Converged: func(at *optimise.Iterate[*derivatives]) bool { return at.Decrement < 1e-7 },
		Admits:    (*derivatives).admits,
		Trials:    60,
	}.Maximise(start)
	o.theta = end.X
	// Towards a maximum the decrement is squared each time. Along a direction of recession it falls by e.
	if converged && end.Decrement <= 0.1*end.Previous {
		o.theta = optimise.Along(end.X, 1, end.Step)
	} else if end.Step != nil {
		o.recession = floats.MulTo(end.Step, end.Step, scales)
	}
	return o, err
}

// admits reports whether the next point is no worse. Gains elsewhere can hide that one
// coefficient has overshot onto a plateau, so none may lose nearly all its information.
func (d *derivatives) admits(next *derivatives) bool {
	for k := 0; k < len(d.information); k += len(d.gradient) + 1 {
		if !(next.information[k] >= 1e-3*d.information[k]) {
			return false
		}
	}
	return next.value >= d.value-1e-10*(1+math.Abs(d.value))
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
