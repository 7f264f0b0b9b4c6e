package gof

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// slack makes a tie of scores that are equal but for rounding, such as those
// of two values on opposite sides of the mean.
const slack = 1e-9

// ranking is one statistic over all q+1 graphs, the observed one first. Nothing
// in it treats the observed graph unlike the samples, which makes ranks exact.
type ranking struct {
	values    []float64 // an undefined value is replaced by the mean of the others
	undefined int
	constant  bool
	levels    []float64 // the values less the least, with ties made equal
	scores    []float64 // how far each graph lies on the side that counts, in standard deviations
	tail      Tail
	step      float64 // the least gap between two distinct values
}

// newRanking takes over values.
func newRanking(values []float64, rounding float64, tail Tail) ranking {
	r := ranking{values: values, tail: tail, step: math.Inf(1)}
	defined := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	r.undefined = len(values) - len(defined)
	if len(defined) == 0 {
		r.constant = true
		return r
	}
	slices.Sort(defined)
	// Ties are settled here, for each statistic apart. As a margin on the scores,
	// one statistic's rounding would blunt all the others.
	tie := rounding * max(-defined[0], defined[len(defined)-1])
	levels := make([]float64, len(defined))
	for i := 1; i < len(defined); i++ {
		levels[i] = levels[i-1]
		if defined[i]-defined[i-1] > tie {
			levels[i] = defined[i] - defined[0]
			r.step = min(r.step, defined[i]-defined[i-1])
		}
	}
	mean, _ := meanAndSD(levels)
	r.levels = make([]float64, len(values))
	for i, x := range values {
		if math.IsNaN(x) {
			values[i], r.levels[i] = defined[0]+mean, mean
			continue
		}
		at, _ := slices.BinarySearch(defined, x)
		r.levels[i] = levels[at]
	}
	r.constant = mean == 0
	if r.constant {
		return r
	}
	_, sd := meanAndSD(r.levels)
	r.scores = make([]float64, len(values))
	for i, x := range r.levels {
		switch z := (x - mean) / sd; tail {
		case Greater:
			r.scores[i] = z
		case Less:
			r.scores[i] = -z
		default:
			r.scores[i] = math.Abs(z)
		}
	}
	return r
}

// regressed returns the ranking of the values that the regression has moved, and false if
// the scores determine the statistic.
func (r ranking) regressed(on *regression, rounding float64) (ranking, bool) {
	moved := on.moved(r.values)
	if moved == nil {
		return r, false
	}
	// A count moves by whole steps. Lesser moves would part its ties by the scores alone,
	// in which the observed graph is not like a sample.
	for i, x := range r.values {
		moved[i] = x + r.step*math.Round((moved[i]-x)/r.step)
	}
	next := newRanking(moved, rounding, r.tail)
	next.undefined, next.step = r.undefined, r.step
	return next, true
}

// continuousRanks returns each graph's rank from the low end of the values, after Myllymäki and
// Mrkvička. The k-th lowest lies between k − 1 and k, by its place between its neighbours, and
// ties take the middle of their range. The lowest lies below 1, the more so the further out it is.
func continuousRanks(values []float64, step float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	ranks, last := make([]float64, len(values)), len(values)-1
	for i, x := range values {
		below, _ := slices.BinarySearch(sorted, x)
		end, _ := slices.BinarySearch(sorted, math.Nextafter(x, math.Inf(1)))
		switch {
		case end-below > 1 || below == last:
			ranks[i] = float64(below+end) / 2
		case below == 0:
			// Without the step, a count on which one sample differs would beat any misfit elsewhere.
			ranks[i] = math.Exp(-(sorted[1] - x) / (sorted[last] - sorted[1] + step))
		default:
			ranks[i] = float64(below) + (x-sorted[below-1])/(sorted[below+1]-sorted[below-1])
		}
	}
	return ranks
}

// extremeness is minus the logarithm of each graph's continuous rank, from the nearer tail that counts.
func (r ranking) extremeness() []float64 {
	scores := slices.Repeat([]float64{math.Inf(-1)}, len(r.levels))
	for _, side := range []struct {
		ignoredBy Tail
		sign      float64
	}{{Greater, 1}, {Less, -1}} {
		if r.tail == side.ignoredBy {
			continue
		}
		signed := floats.ScaleTo(make([]float64, len(scores)), side.sign, r.levels)
		for i, rank := range continuousRanks(signed, r.step) {
			scores[i] = max(scores[i], -math.Log(rank))
		}
	}
	return scores
}

// rank returns the share of all graphs, the observed one included, that score
// at least the threshold. It is never 0.
func rank(scores []float64, threshold float64) float64 {
	reaching := 1
	for _, score := range scores[1:] {
		if score >= threshold-slack {
			reaching++
		}
	}
	return float64(reaching) / float64(len(scores))
}

// adjust returns each statistic's p-value among all of them; the least is the test's. It is 1
// for a constant one. Each graph is scored by the statistic in which it ranks as most extreme.
// A statistic that stands alone keeps its own p-value, that of θ.
func adjust(rankings []ranking) []float64 {
	counted := len(slices.DeleteFunc(slices.Clone(rankings), func(r ranking) bool { return r.constant }))
	var highest []float64
	observed := make([]float64, len(rankings))
	for k, r := range rankings {
		if r.constant {
			continue
		}
		scores := r.scores
		if counted > 1 {
			scores = r.extremeness()
		}
		observed[k] = scores[0]
		if highest == nil {
			highest = scores
		}
		for i, score := range scores {
			highest[i] = max(highest[i], score)
		}
	}
	pValues := slices.Repeat([]float64{1}, len(rankings))
	for k, r := range rankings {
		if !r.constant {
			pValues[k] = rank(highest, observed[k])
		}
	}
	return pValues
}

// meanAndSD works on differences from the first value, which keeps a tiny spread
// round a large mean exact. The standard deviation has divisor n − 1.
func meanAndSD(values []float64) (mean, sd float64) {
	var sum, squares float64
	for _, x := range values {
		sum += x - values[0]
	}
	shift := sum / float64(len(values))
	for _, x := range values {
		d := x - values[0] - shift
		squares += d * d
	}
	return values[0] + shift, math.Sqrt(squares / float64(max(len(values)-1, 1)))
}

// standardError is that of the mean of independent values.
func standardError(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	_, sd := meanAndSD(values)
	return sd / math.Sqrt(float64(len(values)))
}
