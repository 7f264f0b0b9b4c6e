package ergm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/optimise"
)

// trace is the statistics of several chains, at even intervals.
type trace struct {
	series   [][][]float64 // by chain, then by time
	interval float64       // in sweeps
}

// halve drops every other row, which keeps a long trace cheap to analyse.
func (t *trace) halve() {
	for i, rows := range t.series {
		half := rows[:0]
		for j := 1; j < len(rows); j += 2 {
			half = append(half, rows[j])
		}
		t.series[i] = half
	}
	t.interval *= 2
}

// burnInShare is the share of a trace that is left out.
const burnInShare = 0.1

// summary describes a trace after its burn-in.
type summary struct {
	rows       [][]float64
	mean       []float64
	covariance []float64
	// sweeps is the longest integrated autocorrelation time of any statistic.
	sweeps float64
	// effective is how many independent draws would tell as much.
	effective float64
}

func (t *trace) summarise() (s summary) {
	var kept [][][]float64
	for _, rows := range t.series {
		kept = append(kept, rows[int(math.Ceil(burnInShare*float64(len(rows)))):])
	}
	s.rows = slices.Concat(kept...)
	c := newDerivatives(len(s.rows[0]))
	_ = s.likelihood(make([]float64, len(c.gradient)), c)
	s.mean, s.covariance = optimise.Along(make([]float64, len(c.gradient)), -1, c.gradient), c.information
	longest := 1.0
	for k, mean := range s.mean {
		longest = max(longest, autocorrelationTime(kept, k, mean))
	}
	s.sweeps, s.effective = longest*t.interval, float64(len(s.rows))/longest
	return s
}

// autocorrelationTime is Geyer's (1992) initial monotone estimate. Deviations are
// from the mean of all the chains, so chains that disagree give a long time.
func autocorrelationTime(chains [][][]float64, k int, mean float64) float64 {
	deviations := make([][]float64, len(chains))
	for i, rows := range chains {
		for _, row := range rows {
			deviations[i] = append(deviations[i], row[k]-mean)
		}
	}
	at := func(lag int) (sum float64) {
		for _, x := range deviations {
			sum += floats.Dot(x[lag:], x[:len(x)-lag])
		}
		return sum
	}
	variance, sum, last := at(0), 0.0, math.Inf(1)
	if variance <= 1e-20*mean*mean*float64(len(chains)*len(chains[0])) { // a constant, but for the mean's rounding
		return 1
	}
	for lag := 0; lag+1 < len(chains[0]) && last > 0; lag += 2 {
		last = max(min(last, at(lag)+at(lag+1)), 0)
		sum += last
	}
	return 2*sum/variance - 1
}

// likelihood is Geyer and Thompson's (1992) estimate of the log-likelihood, at a
// shift from the coefficients that drew the rows. The observed statistics are 0.
func (s *summary) likelihood(shift []float64, c *derivatives) error {
	p, weights := len(shift), make([]float64, len(s.rows))
	for i, row := range s.rows {
		weights[i] = floats.Dot(shift, row)
	}
	top, total := slices.Max(weights), 0.0
	for i := range weights {
		weights[i] = math.Exp(weights[i] - top)
		total += weights[i]
	}
	c.value = -top - math.Log(total)
	for i, row := range s.rows {
		floats.AddScaled(c.gradient, -weights[i]/total, row)
	}
	for i, row := range s.rows {
		for j := range p {
			weighted, into := weights[i]/total*(row[j]+c.gradient[j]), c.information[j*p:]
			for k := j; k < p; k++ { // the upper triangle is all that is read
				into[k] += weighted * (row[k] + c.gradient[k])
			}
		}
	}
	return nil
}
