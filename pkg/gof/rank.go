package gof

import (
	"math"
	"slices"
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
}

// newRanking takes over values.
func newRanking(values []float64, rounding float64, tail Tail) ranking {
	r := ranking{values: values}
	defined := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	if r.undefined = len(values) - len(defined); len(defined) == 0 {
		r.constant = true
		return r
	}
	slices.Sort(defined)
	// Ties are settled here, for each statistic apart. As a margin on the scores,
	// one statistic's rounding would blunt all the others.
	tie := rounding * max(-defined[0], defined[len(defined)-1])
	levels := make([]float64, len(defined))
	for i := 1; i < len(defined); i++ {
		if levels[i] = levels[i-1]; defined[i]-defined[i-1] > tie {
			levels[i] = defined[i] - defined[0]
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
	if r.constant = mean == 0; r.constant {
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

// allow moves the observed graph towards the samples by so many of their standard deviations.
func (r ranking) allow(pull float64, lowered bool) {
	mean, all := meanAndSD(r.levels)
	if lowered && r.levels[0] > mean {
		pull /= 4
	}
	_, samples := meanAndSD(r.levels[1:])
	r.scores[0] -= pull * samples / all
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

// combine gives each graph its highest score over the statistics that vary.
// It returns nil if none varies.
func combine(rankings []ranking) (highest []float64) {
	for _, r := range rankings {
		if highest == nil {
			highest = slices.Clone(r.scores)
		}
		for i, score := range r.scores {
			highest[i] = max(highest[i], score)
		}
	}
	return highest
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
