package spatial

import (
	"math"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
)

// countLaw is the binomial law or, if trials is 0, Poisson's with the mean p.
func countLaw(trials int64, p float64) random.Law {
	if trials == 0 {
		return random.PoissonLaw(p)
	}
	return random.BinomialLaw(trials, min(p, 1))
}

// fewPairs is up to how many pairs a model may keep a number for each.
const fewPairs = 1 << 22

// classTable groups pairs by their countLaw. Among many pairs, those whose means agree to a
// thousandth share a bin, if they have the same trials or are as good as Poisson. A bin
// has the mean of their means, so a sum over classes errs by about one in a million.
type classTable struct {
	singles []ensemble.PairClass
	bins    []struct{ pairs, sum float64 } // nil if the pairs are few
	trials  int64                          // of the bins
}

const (
	binShift  = 52 - 10
	meanBound = 0x1p52 // above any mean
)

func newClassTable(pairs float64, trials int64) *classTable {
	if pairs <= fewPairs {
		return new(classTable)
	}
	return &classTable{trials: trials, bins: make([]struct{ pairs, sum float64 }, 128<<(52-binShift))}
}

func (c *classTable) add(trials int64, p float64) {
	if c.bins == nil || trials != c.trials && p > 1e-5 {
		if p > 0 {
			c.singles = append(c.singles, ensemble.PairClass{Law: countLaw(trials, p), Pairs: 1})
		}
		return
	}
	mean := float64(max(trials, 1)) * p
	bin := &c.bins[min((math.Float64bits(meanBound)-math.Float64bits(mean))>>binShift, uint64(len(c.bins)-1))]
	bin.pairs, bin.sum = bin.pairs+1, bin.sum+mean
}

func (c *classTable) all(yield func(ensemble.PairClass) bool) {
	for _, class := range c.singles {
		if !yield(class) {
			return
		}
	}
	for _, bin := range c.bins {
		if bin.sum > 0 && !yield(ensemble.PairClass{Law: countLaw(c.trials, bin.sum/bin.pairs/float64(max(c.trials, 1))), Pairs: bin.pairs}) {
			return
		}
	}
}
