package gof

import (
	"math"
	"slices"
)

// rounding is the relative difference below which two values are a tie. Overlaps
// and statistics are computed to about 10^-14; real differences reach down to
// one edge in 10^9.
const rounding = 1e-12

// ranking is one statistic over all q+1 graphs, the observed one first. Nothing
// in it treats the observed graph unlike the samples, which makes ranks exact.
type ranking struct {
	values    []float64 // an undefined value is replaced by the mean of the others
	undefined int
	constant  bool
	scores    []float64 // how far each graph lies on the side that counts, in standard deviations
	slack     float64   // a difference in scores that is only rounding
	tie       float64   // the same for values
}

// newRanking takes over values.
func newRanking(values []float64, tail Tail) ranking {
	r := ranking{values: values}
	defined := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	if r.undefined = len(values) - len(defined); len(defined) == 0 {
		r.constant = true
		return r
	}
	mean, _ := meanAndSD(defined)
	for i, x := range values {
		if math.IsNaN(x) {
			values[i] = mean
		}
	}
	least, most := slices.Min(defined), slices.Max(defined)
	r.tie = rounding * max(-least, most)
	if r.constant = most-least <= r.tie; r.constant {
		return r
	}
	_, sd := meanAndSD(values)
	r.scores, r.slack = make([]float64, len(values)), r.tie/sd
	for i, x := range values {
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

// rank returns the share of all graphs, the observed one included, that score
// at least the threshold. It is never 0.
func rank(scores []float64, threshold float64) float64 {
	reaching := 1
	for _, score := range scores[1:] {
		if score >= threshold {
			reaching++
		}
	}
	return float64(reaching) / float64(len(scores))
}

// combine gives each graph its highest score over the statistics that vary, and
// returns the largest of their slacks. It returns nil if none varies.
func combine(rankings []ranking) (highest []float64, slack float64) {
	for _, r := range rankings {
		if highest == nil {
			highest = slices.Clone(r.scores)
		}
		for i, score := range r.scores {
			highest[i] = max(highest[i], score)
		}
		slack = max(slack, r.slack)
	}
	return highest, slack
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
