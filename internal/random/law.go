package random

import "math"

// Law is a binomial, hypergeometric or Poisson law: that of the edges on one pair.
//
// All satisfy P(k+1)/P(k) = up(k)/down(k+1), so each algorithm is written once. In the
// first two, up(k) = (a − k)(b − step·k) and down(k) = k(c + step·k). In Poisson's,
// up(k) is the mean b, and down(k) = k. A fifth field would keep a Law out of registers.
type Law struct {
	a, b, c float64 // a bounds the count, and is +Inf in Poisson's law
	step    float64 // 1 when drawing without replacement, else 0
}

// BinomialLaw is the number of successes in n trials of probability p.
func BinomialLaw(n int64, p float64) Law { return Law{a: float64(n), b: p, c: 1 - p} }

// HypergeometricLaw is the number of marked items among those drawn from a population.
func HypergeometricLaw(population, marked, drawn int64) Law {
	return Law{a: float64(drawn), b: float64(marked), c: float64(population - marked - drawn), step: 1}
}

// PoissonLaw is Poisson's law with the given mean.
func PoissonLaw(mean float64) Law { return Law{a: math.Inf(1), b: mean, c: 1} }

// IsPoisson reports whether the law came from PoissonLaw.
func (l Law) IsPoisson() bool { return l.a > math.MaxFloat64 }

// IsBernoulli reports whether the law is that of one trial.
func (l Law) IsBernoulli() bool { return l.a == 1 && l.step == 0 }

// Parameter returns a binomial law's probability or a Poisson law's mean, just as it was given.
func (l Law) Parameter() float64 { return l.b }

func (l Law) up(k float64) float64 {
	if l.IsPoisson() {
		return l.b
	}
	return (l.a - k) * (l.b - l.step*k)
}

func (l Law) down(k float64) float64 { return k * (l.c + l.step*k) }

// size is the population, or 1 for a binomial: down(k) − up(k) = size·(k − mean). It is not for Poisson's law.
func (l Law) size() float64 { return l.b + l.c + l.step*l.a }

// Mean returns E[X].
func (l Law) Mean() float64 {
	if l.IsPoisson() {
		return l.b
	}
	return l.a * l.b / l.size()
}

func (l Law) variance() float64 {
	size := l.size()
	switch {
	case l.IsPoisson():
		return l.b
	case size <= l.step:
		return 0
	}
	return l.a * l.b * (size - l.b) * (size - l.step*l.a) / (size * size * (size - l.step))
}

// bounds returns the least and the greatest possible value.
func (l Law) bounds() (least, most float64) {
	switch {
	case l.step == 1:
		return max(0, -l.c), min(l.a, l.b)
	case l.c == 0:
		return l.a, l.a
	}
	return 0, l.a
}

// mode returns a likeliest value. Where the law is nearly certain, it may pass the bounds.
func (l Law) mode() float64 {
	if l.IsPoisson() {
		return math.Floor(l.b)
	}
	return math.Floor((l.a + 1) * (l.b + l.step) / (l.size() + 2*l.step))
}

// Binomial draws from BinomialLaw(n, p), in a time that does not grow with n.
func (s *Stream) Binomial(n int64, p float64) int64 {
	switch {
	case p > 0.5:
		return n - s.Binomial(n, 1-p)
	case n == 0 || p <= 0:
		return 0
	}
	return s.draw(BinomialLaw(n, p))
}

// Poisson draws from PoissonLaw(mean), in a time that does not grow with the mean.
func (s *Stream) Poisson(mean float64) int64 {
	if mean <= 0 {
		return 0
	}
	return s.draw(PoissonLaw(mean))
}

// Hypergeometric draws from HypergeometricLaw(population, marked, drawn), in a
// time that does not grow with them.
func (s *Stream) Hypergeometric(population, marked, drawn int64) int64 {
	switch {
	case marked > population-marked:
		return drawn - s.Hypergeometric(population, population-marked, drawn)
	case drawn > population-drawn:
		return marked - s.Hypergeometric(population, marked, population-drawn)
	case min(marked, drawn) > 16:
		return s.draw(HypergeometricLaw(population, marked, drawn))
	}
	many := max(marked, drawn) // the law is symmetric in the two
	left := many
	for i := range min(marked, drawn) {
		left += (int64(s.Below(uint64(population-i))) - left) >> 63
	}
	return many - left
}

// hat returns the centre and width of Stadlober's (1990) table-mountain hat,
// which covers the three laws for all their parameters.
func (l Law) hat(mean float64) (centre, width float64) {
	const slope, base = 1.7155277699214135, 0.8989161620588988 // 2√(2/e) and 3 − 2√(3/e)
	return mean + 0.5, slope*math.Sqrt(l.variance()+0.5) + base
}

// draw needs a law whose successes are the rarer outcome, so that 0 is possible.
func (s *Stream) draw(l Law) int64 {
	mean := l.Mean()
	if mean < 12 {
		return s.invert(l, mean)
	}
	return s.ratioOfUniforms(l, mean)
}

func (s *Stream) invert(l Law, mean float64) int64 {
	for {
		u := s.Float64()
		if u < 1-mean { // P(0) is at least this
			return 0
		}
		// Only rounding can leave some of u over, at the end of the support.
		for k, p := 0.0, math.Exp(l.logZero()); p > 0; k++ {
			u -= p
			if u < 0 {
				return int64(k)
			}
			p *= l.up(k) / l.down(k+1)
		}
	}
}

// logZero returns ln P(0).
func (l Law) logZero() float64 {
	switch {
	case l.IsPoisson():
		return -l.b
	case l.step == 0:
		return l.a * logStep(1, -l.b)
	}
	few, many, top := min(l.a, l.b), max(l.a, l.b), l.size()+1
	return few*logStep(top, -many) - logGammaRemainder(top-many, -few) + logGammaRemainder(top, -few)
}

func (s *Stream) ratioOfUniforms(l Law, mean float64) int64 {
	centre, width := l.hat(mean)
	mode := l.mode()
	least, most := l.bounds()
	for {
		u := s.Float64()
		k := math.Floor(centre + width*(s.Float64()-0.5)/u)
		if k >= least && k <= most && l.accepts(mode, k, u) {
			return int64(k)
		}
	}
}

// accepts reports whether P(k)/P(mode) is at least u². Cheap bounds on both
// sides settle nearly every case.
func (l Law) accepts(mode, k, u float64) bool {
	t, errorBound := l.roughLogRatio(mode, k)
	switch {
	case u*(4-u)-3 <= t-errorBound: // 2 ln u is at most this
		return true
	case u*(u-t-errorBound) > 1: // and at least u − 1/u
		return false
	}
	level := 2 * math.Log(u)
	if math.Abs(level-t) <= errorBound {
		t = l.logRatio(mode, k-mode)
	}
	return level <= t
}

// roughLogRatio returns ln P(to)/P(from), a sum of ln up(j)/down(j+1), by the
// midpoint rule, and a bound on the error. The terms' second derivative is two
// inverse squares less two others, of the factors in up and down.
func (l Law) roughLogRatio(from, to float64) (t, errorBound float64) {
	if from == to {
		return 0, 0
	}
	low, high, d := from, to, to-from
	if d < 0 {
		low, high = to, from
	}
	factor := min(low+1, l.a-high+1)
	if l.step == 1 {
		factor = min(factor, l.b-high+1, l.c+low+1)
	}
	middle := (from + to - 1) / 2
	return d * logQuotient(l.up(middle), l.down(middle+1)), (high - low) * d * d / (12 * factor * factor)
}

// logRatio returns ln P(k+d)/P(k).
func (l Law) logRatio(k, d float64) float64 {
	if l.IsPoisson() {
		return d*logQuotient(l.b, k+1) - logGammaRemainder(k+1, d)
	}
	// The terms that are linear in d nearly cancel, so they share one logarithm.
	rising, falling := k+1, l.a-k+1
	sum := logGammaRemainder(rising, d) + logGammaRemainder(falling, -d)
	b, c := l.b, l.c
	if l.step == 1 {
		b, c = b-k+1, c+k+1
		sum += logGammaRemainder(b, -d) + logGammaRemainder(c, d)
	}
	return d*logQuotient(falling*b, rising*c) - sum
}
