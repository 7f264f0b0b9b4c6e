package spatial

import (
	"iter"
	"math"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
)

// endless is so many trials that a binomial law is Poisson's, to the last digit that counts.
const endless = 1 << 62

func drawPoisson(rng *random.Stream, mean float64) int64 { return rng.Binomial(endless, mean/endless) }

// expectedMin is random.BinomialLaw(n, p).ExpectedMin(w). No two pairs share a law
// here, so nothing can be remembered, and it sums only the w terms that it needs.
func expectedMin(n int64, p float64, w int64) float64 {
	trials := float64(n)
	if p > 0.5 || trials*p*(1-p) >= 128 {
		return random.BinomialLaw(n, min(p, 1)).ExpectedMin(w)
	}
	var rate, none, beyond float64 // −ln P(X = 0), P(X = 0) and P(X > 0)
	if p < 0x1p-14 {
		rate = trials * p * (1 + p*(1.0/2+p*(1.0/3+p*(1.0/4))))
	} else {
		rate = -trials * math.Log1p(-p)
	}
	if x := rate; x < 0.125 {
		x2 := x * x
		beyond = x * (1 - x*(1.0/2) + x2*(1.0/6-x*(1.0/24)+x2*(1.0/120-x*(1.0/720)+x2*(1.0/5040-x*(1.0/40320)+x2*(1.0/362880-x*(1.0/3628800))))))
		none = 1 - beyond
	} else {
		none = math.Exp(-rate)
		beyond = 1 - none
	}
	if w == 1 {
		return beyond
	}
	sum, term, odds := beyond, none, p/(1-p)
	for k := 1.0; k < float64(w) && beyond > 1e-14*sum; k++ {
		term *= (trials - k + 1) * odds / k
		beyond -= term
		if term < 1e-17*sum && k > rate {
			break
		}
		sum += beyond
	}
	return sum
}

// fewPairs is up to how many pairs a model may keep a number for each.
const fewPairs = 1 << 22

// census groups pairs by their law. Among many pairs, those whose means agree to a
// thousandth share a class, if they have the same trials or are as good as Poisson.
// It has the mean of their means, so a sum over classes errs by about one in a million.
type census struct {
	trials  int64 // of the shared classes; 0 if there are none
	classes []ensemble.PairClass
	shared  []struct{ pairs, sum float64 }
}

const (
	censusShift = 52 - 10
	censusTop   = 0x1p52 // above any mean
)

func newCensus(pairs float64, trials int64) *census {
	if pairs <= fewPairs {
		return new(census)
	}
	return &census{trials: trials, shared: make([]struct{ pairs, sum float64 }, 128<<(52-censusShift))}
}

func (c *census) add(trials int64, p float64) {
	mean := float64(trials) * p
	if c.trials == 0 || trials != c.trials && p > 1e-5 {
		if p > 0 {
			c.classes = append(c.classes, ensemble.PairClass{Law: random.BinomialLaw(trials, p), Pairs: 1})
		}
		return
	}
	class := &c.shared[min((math.Float64bits(censusTop)-math.Float64bits(mean))>>censusShift, uint64(len(c.shared)-1))]
	class.pairs, class.sum = class.pairs+1, class.sum+mean
}

func (c *census) all() iter.Seq[ensemble.PairClass] {
	return func(yield func(ensemble.PairClass) bool) {
		for _, class := range c.classes {
			if !yield(class) {
				return
			}
		}
		for _, class := range c.shared {
			if class.sum > 0 && !yield(ensemble.PairClass{Law: random.BinomialLaw(c.trials, min(class.sum/class.pairs/float64(c.trials), 1)), Pairs: class.pairs}) {
				return
			}
		}
	}
}

// poissonEntropy is the entropy that the pairs would have if they were independent
// and Poisson. Each multinomial takes random.LogFactorialRemainder of its total from it.
func (c *census) poissonEntropy() (entropy float64) {
	for class := range c.all() {
		if class.Law.Mean() > 1e-100 {
			entropy += class.Pairs * class.Law.LogFactorialExcess()
		}
	}
	return entropy
}

func (c *census) bernoulliEntropy() (entropy float64) {
	for class := range c.all() {
		if p := class.Law.Mean(); p > 0 && p < 1 {
			entropy -= class.Pairs * (p*math.Log(p) + (1-p)*math.Log1p(-p))
		}
	}
	return entropy
}
