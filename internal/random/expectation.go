package random

import "math"

// wideVariance is the variance from which expansions replace sums over a law's values.
// There, ExpectedMin is within 10^-10 of the mean.
const wideVariance = 128

// ExpectedMin returns E[min(w, X)], in a time that is bounded for all laws.
func (l Law) ExpectedMin(w int64) float64 {
	if e := new(Expansion); l.Expand(e) {
		return e.ExpectedMin(w)
	}
	x := float64(w)
	return l.expect(func(k float64) float64 { return min(k, x) })
}

// QuickExpectedMin is ExpectedMin for a w from 1, as the sum of P(X > k) for k below w.
// It serves where no two pairs share a law, so that nothing can be remembered.
func (l Law) QuickExpectedMin(w int64) float64 {
	rate := l.b // −ln P(X = 0)
	switch p := l.b; {
	case l.IsPoisson() && l.b < wideVariance:
	case l.IsPoisson() || l.step != 0 || p > 0.5 || l.a*p*l.c >= wideVariance:
		return l.ExpectedMin(w)
	case p < 0x1p-14:
		rate = l.a * p * (1 + p*(1.0/2+p*(1.0/3+p*(1.0/4))))
	default:
		rate = -l.a * math.Log1p(-p)
	}
	var term, tail float64 // P(X = k) and P(X > k), from k = 0
	if x := rate; x < 0.125 {
		x2 := x * x
		tail = x * (1 - x*(1.0/2) + x2*(1.0/6-x*(1.0/24)+x2*(1.0/120-x*(1.0/720)+x2*(1.0/5040-x*(1.0/40320)+x2*(1.0/362880-x*(1.0/3628800))))))
		term = 1 - tail
	} else {
		term = math.Exp(-rate)
		tail = 1 - term
	}
	if w == 1 {
		return tail
	}
	sum, odds := tail, l.b/l.c
	for k := 1.0; k < float64(w) && tail > 1e-14*sum; k++ {
		if l.IsPoisson() {
			term *= rate / k
		} else {
			term *= (l.a - k + 1) * odds / k
		}
		tail -= term
		if term < 1e-17*sum && k > rate {
			break
		}
		sum += tail
	}
	return sum
}

// ExpectedMinWithMean returns E[min(E[X], X)].
func (l Law) ExpectedMinWithMean() float64 {
	whole, part := math.Modf(l.Mean())
	return (1-part)*l.ExpectedMin(int64(whole)) + part*l.ExpectedMin(int64(whole)+1)
}

// LogFactorialExcess returns E[ln X!] − (μ ln μ − μ), where μ is the mean. In an
// entropy the terms left out cancel, and under heavy weights they would drown the rest.
func (l Law) LogFactorialExcess() float64 {
	mean := l.Mean()
	if mean < 1e-300 { // a count over such a mean would overflow
		return 0
	}
	if l.variance() < 10*wideVariance {
		return l.expect(func(k float64) float64 {
			if k == 0 {
				return mean
			}
			return LogFactorialRemainder(k) + k*logQuotient(k, mean) - (k - mean)
		})
	}
	// Taylor's series at the mean. The j-th derivative of ln x! is about
	// (−1)^j (j−2)!/(x + ½)^(j−1).
	sum, moments, power := LogFactorialRemainder(mean), l.moments(1), -1.0
	for j := 2; j < len(moments); j++ {
		power /= -(mean + 0.5)
		sum += moments[j] * power / float64(j*(j-1))
	}
	return sum - moments[2]/(24*mean*mean*mean)
}

// expect sums f outwards from the mode, for as long as the terms count.
func (l Law) expect(f func(k float64) float64) float64 {
	least, most := l.bounds()
	mode := min(max(l.mode(), least), most)
	mean := min(l.Mean(), 1)
	negligible := 1e-16 * mean * mean // a tiny mean must keep its relative accuracy
	mass, sum := 1.0, f(mode)
	for k, p := mode, 1.0; k < most && p > negligible; k++ {
		p *= l.up(k) / l.down(k+1)
		mass, sum = mass+p, sum+p*f(k+1)
	}
	for k, p := mode, 1.0; k > least && p > negligible; k-- {
		p *= l.down(k) / l.up(k-1)
		mass, sum = mass+p, sum+p*f(k-1)
	}
	return sum / mass
}

// order is the highest moment that the expansions use.
const order = 7

var choose = func() (c [order + 1][order + 1]float64) {
	for n := range c {
		c[n][0] = 1
		for k := 1; k <= n; k++ {
			c[n][k] = c[n-1][k-1] + c[n-1][k]
		}
	}
	return c
}()

// moments returns the moments of Y = (X − mean)·unit. They follow one from
// another, since E[f(X+1)·up(X)] = E[f(X)·down(X)] for every f.
func (l Law) moments(unit float64) (m [order + 1]float64) {
	mean, size := l.Mean(), 1.0
	// up(X)·unit² as a polynomial in Y.
	u0, u1 := l.up(mean)*unit*unit, 0.0
	if !l.IsPoisson() {
		size, u1 = l.size(), -(l.b+l.step*(l.a-2*mean))*unit
	}
	var timesUp [order]float64 // E[Y^j · up(X)]·unit², as far as it is known
	m[0] = 1
	for k := 1; k < order; k++ {
		timesUp[k-1] = u0*m[k-1] + u1*m[k]
		sum := 0.0
		for j := range k {
			sum = sum*unit + choose[k][j]*timesUp[j]
		}
		m[k+1] = sum / (size - float64(k)*l.step)
		timesUp[k-1] += l.step * m[k+1]
	}
	return m
}

// Expansion is Edgeworth's expansion of a wide law. Keeping one makes each
// further ExpectedMin several times cheaper.
type Expansion struct {
	mean, sd float64
	terms    int
	// series is that of exp(Σ κ_j t^j/j!) from j = 3, after four zeros that spare
	// range checks. Its n-th term goes with the Hermite polynomial of degree n − 2.
	series [4 + 24]float64
}

// Expand sets e, if the law is wide enough. Summing a smooth law twice over the
// integers equals integrating twice a law whose cumulants are less those of two
// uniform variables (Sheppard's correction).
func (l Law) Expand(e *Expansion) bool {
	variance := l.variance()
	if variance < wideVariance {
		return false
	}
	*e = Expansion{mean: l.Mean(), sd: math.Sqrt(variance - 1.0/6), terms: len(e.series) - 4}
	if variance > 20*wideVariance {
		e.terms = 13
	}
	m, u2 := l.moments(1/e.sd), 1/(e.sd*e.sd)
	// Each cumulant κ_j, over (j−1)!.
	k3 := m[3] / 2
	k4 := (m[4] - 3*m[2]*m[2] + u2*u2/60) / 6
	k5 := (m[5] - 10*m[3]*m[2]) / 24
	k6 := (m[6] - 15*m[4]*m[2] - 10*m[3]*m[3] + 30*m[2]*m[2]*m[2] - u2*u2*u2/126) / 120
	k7 := (m[7] - 21*m[5]*m[2] - 35*m[4]*m[3] + 210*m[3]*m[2]*m[2]) / 720
	c := &e.series
	c[4] = 1
	for n := 3; n < e.terms; n++ {
		c[n+4] = (k3*c[n+1] + k4*c[n] + k5*c[n-1] + k6*c[n-2] + k7*c[n-3]) * (1 / float64(n))
	}
	return true
}

// ExpectedMin returns E[min(w, X)].
func (e *Expansion) ExpectedMin(w int64) float64 {
	z, limit := (float64(w)-e.mean)/e.sd, min(float64(w), e.mean)
	if math.Abs(z) > 10 {
		return limit
	}
	sum, before, hermite := 1.0, 1.0, z
	for i, c := range e.series[4+3 : 4+e.terms] {
		sum += c * hermite
		before, hermite = hermite, z*hermite-float64(i+1)*before
	}
	density := math.Exp(-z*z/2 - halfLogTwoPi)
	return limit - e.sd*(density*sum-math.Abs(z)*math.Erfc(math.Abs(z)/math.Sqrt2)/2)
}
