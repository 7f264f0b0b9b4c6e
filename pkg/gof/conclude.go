package gof

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/shard"
)

// Conclude turns a complete tally into the result.
func (e *Experiment) Conclude(t *shard.Tally) (*Result, error) {
	totals, err := t.Totals()
	if err != nil {
		return nil, err
	}
	settings := e.Job.Settings()
	r := &Result{
		Graph: e.request.summary(), Model: summariseModel(e.Job.Spec()),
		Samples: settings.Samples, Seed: settings.Seed, Alpha: e.request.Alpha, Tail: e.request.Tail,
		PValue: 1, Exact: true, Verdict: Uninformative,
		Shared: Shared{
			Observed: totals.Shares[0], Method: settings.Method,
			References: settings.References, StandardError: standardError(totals.ReferenceShares),
		},
	}
	r.Shared.Null, _ = meanAndSD(totals.Shares[1:])

	rankings := make([]ranking, len(settings.Statistics))
	for i, name := range settings.Statistics {
		values, origin, rounding := totals.Statistics[name], 0.0, statisticRounding
		if name == shard.EDEV {
			// EDEV − 1 is ranked, and 1 is added only for display.
			values, origin, rounding = make([]float64, len(totals.Shares)), 1, overlapRounding
			for g, share := range totals.Shares {
				values[g] = -share
			}
		}
		known := !math.IsNaN(values[0])
		rankings[i] = newRanking(values, rounding, r.Tail)
		r.Statistics = append(r.Statistics, rankings[i].statistic(name, origin, known))
	}
	highest := combine(rankings)
	for i, ranking := range rankings {
		if !ranking.constant {
			r.Statistics[i].AdjustedPValue = rank(highest, ranking.scores[0])
			r.PValue, r.Verdict = min(r.PValue, r.Statistics[i].AdjustedPValue), NotRejected
		}
	}
	if r.PValue <= r.Alpha {
		r.Verdict = Rejected
	}
	e.warn(r, totals)
	return r, nil
}

// statistic describes the ranking, whose values are measured from origin. The
// observed value is reported only if it is known.
func (r ranking) statistic(name string, origin float64, known bool) Statistic {
	nan := math.NaN()
	s := Statistic{
		Name: name, Observed: nan, NullMean: nan, NullSD: nan, Theta: nan, Z: nan,
		PValue: 1, AdjustedPValue: 1, Constant: r.constant, Undefined: r.undefined,
	}
	if r.undefined == len(r.values) {
		return s
	}
	observed, samples := r.values[0], r.values[1:]
	mean, sd := meanAndSD(samples)
	if r.constant {
		mean = observed
	} else {
		s.PValue = rank(r.scores, r.scores[0])
	}
	if slices.Min(r.levels[1:]) == slices.Max(r.levels[1:]) {
		sd = 0
	}
	s.NullMean, s.NullSD, s.Values = origin+mean, sd, make([]float64, len(samples))
	for i, x := range samples {
		s.Values[i] = origin + x
		if known && r.levels[i+1] < r.levels[0] {
			s.Below++
		} else if known && r.levels[i+1] > r.levels[0] {
			s.Above++
		}
	}
	if known {
		s.Observed, s.Theta = origin+observed, mean-observed
	}
	if known && sd > 0 {
		s.Z = (observed - mean) / sd
	}
	return s
}
