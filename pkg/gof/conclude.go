package gof

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model/ensemble"
	"github.com/graphspace/graphspace/pkg/shard"
)

// Conclude turns a complete tally into the result.
func (e *Experiment) Conclude(t *shard.Tally) (*Result, error) {
	totals, err := t.Totals()
	if err != nil {
		return nil, err
	}
	settings, traits := e.Job.Settings(), e.Job.Traits()
	r := &Result{
		Graph: e.request.summary(), Model: summariseModel(e.Job),
		Samples: settings.Samples, Seed: settings.Seed, Alpha: e.request.Alpha, Tail: e.request.Tail,
		PValue: 1, Exact: traits.Exact, Refit: settings.Refit, Verdict: Uninformative,
		Shared: Shared{
			Observed: totals.Shares[0], Method: settings.Method,
			References: settings.References, StandardError: standardError(totals.ReferenceShares),
		},
	}
	if r.Shared.Null, _ = meanAndSD(totals.Shares[1:]); traits.LabelFree {
		r.Shared.Observed, r.Shared.Null, r.Shared.StandardError = math.NaN(), math.NaN(), math.NaN()
	}
	rankings := make([]ranking, len(settings.Statistics))
	for i, name := range settings.Statistics {
		values, rounding := totals.Series(name)
		if settings.Refit {
			values = refitted(values, rounding, totals.Gaps[name], totals.Unfitted)
		}
		origin, leftOut := 0.0, leftOut(name, traits)
		if name == shard.EDEV {
			// EDEV − 1 is ranked, and 1 is added only for display.
			values, origin = slices.Clone(values), 1
			floats.Scale(-1, values)
		}
		if leftOut == needsLabels {
			values = slices.Repeat([]float64{math.NaN()}, len(values))
		}
		known := !math.IsNaN(values[0])
		rankings[i] = newRanking(values, rounding, r.Tail.of(name))
		if name != shard.EDEV && !settings.Refit && !rankings[i].constant {
			rankings[i].allow(traits.Pull, slices.Contains(traits.Lowered, name))
		}
		s := rankings[i].statistic(name, origin, known)
		if s.LeftOut = leftOut; leftOut != "" {
			s.PValue, rankings[i] = 1, ranking{constant: true}
		}
		r.Statistics = append(r.Statistics, s)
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

const needsLabels = "needs node labels"

// leftOut says why a statistic is no evidence about the model, if it is not.
func leftOut(name string, traits ensemble.Traits) string {
	metric, _ := measure.LookupMetric(name)
	switch {
	case traits.LabelFree && shard.IsDistance(name) && !metric.LabelFree:
		return needsLabels
	case traits.NoVerdict != "":
		return "no verdict"
	case slices.Contains(traits.Matched, name):
		return "matched by the fit"
	}
	return ""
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
