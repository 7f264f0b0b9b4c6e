package gof

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/measure"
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
	r.Shared.Null, _ = meanAndSD(totals.Shares[1:])
	if traits.LabelFree {
		r.Shared.Observed, r.Shared.Null, r.Shared.StandardError = math.NaN(), math.NaN(), math.NaN()
	}
	scores, matches := regressionOn(totals)
	r.Scores, r.GivenBlocks = len(scores.basis), e.usesGivenBlocks()
	if r.GivenBlocks {
		r.Model.Notes = append(r.Model.Notes, "p holds only if the given blocks were chosen without these edges. "+
			"For blocks found in this graph, leave `blocks` out, or use `stat` best-modularity.")
	}
	rankings := make([]ranking, len(settings.Statistics))
	r.Statistics = make([]Statistic, len(settings.Statistics))
	for i, name := range settings.Statistics {
		r.Statistics[i], rankings[i] = e.compare(name, totals, scores)
		if s := r.Statistics[i]; name == shard.EDEV && r.Scores > 0 && !r.Refit && !s.Constant && s.LeftOut == "" {
			r.Shared.Null = r.Shared.Observed - s.Theta
		}
	}
	for i, p := range adjust(rankings) {
		r.Statistics[i].AdjustedPValue = p
		if !rankings[i].constant {
			r.PValue, r.Verdict = min(r.PValue, p), NotRejected
		}
	}
	if r.PValue <= r.Alpha {
		r.Verdict = Rejected
	}
	e.warn(r, totals, matches)
	return r, nil
}

// regressionOn returns the regression on the scores, and on the isolated nodes where they
// are no evidence. If the samples' scores are far from the graph's, the model is not the fit
// that it was taken for, and regressing on them would hide that: matches is then false.
func regressionOn(totals *shard.Totals) (r *regression, matches bool) {
	r = newRegression(len(totals.Shares))
	if totals.Gaps != nil && (totals.Isolated == nil || slices.Max(totals.Isolated) == 0) {
		return r, true // refits need the scores only beside isolated nodes
	}
	for _, column := range totals.Scores {
		r.include(column)
	}
	matches = !r.extrapolates()
	if !matches {
		r = newRegression(len(totals.Shares))
	}
	if totals.Isolated != nil {
		r.include(totals.Isolated)
	}
	return r, matches
}

// compare sets one statistic of the graph against the samples'. The ranking is constant if it is no evidence.
func (e *Experiment) compare(name string, totals *shard.Totals, scores *regression) (Statistic, ranking) {
	values, rounding := totals.Series(name)
	if totals.Gaps != nil {
		values = refitted(values, rounding, totals.Gaps[name], totals.Unfitted)
	}
	origin, leftOut := 0.0, leftOut(name, e.Job.Traits())
	if name == shard.EDEV {
		// EDEV − 1 is ranked, and 1 is added only for display.
		values, origin = slices.Clone(values), 1
		floats.Scale(-1, values)
	}
	if leftOut == needsLabels {
		values = slices.Repeat([]float64{math.NaN()}, len(values))
	}
	known := !math.IsNaN(values[0])
	r := newRanking(values, rounding, e.request.Tail.of(name))
	if len(scores.basis) > 0 && !r.constant && leftOut == "" {
		// A share is no linear function of the scores even where its overlap is one.
		free := name != shard.EDEV || scores.residuals(totals.Overlaps) != nil
		if free {
			r, free = r.regressed(scores, rounding)
		}
		if !free {
			leftOut = matched
		}
	}
	s := r.statistic(name, origin, known)
	s.LeftOut = leftOut
	if leftOut != "" {
		s.PValue, r = 1, ranking{constant: true}
	}
	return s, r
}

const (
	needsLabels = "needs node labels"
	matched     = "matched by the fit"
)

// leftOut says why a statistic is no evidence about the model, if it is not.
func leftOut(name string, traits ensemble.Traits) string {
	metric, _ := measure.LookupMetric(name)
	switch {
	case traits.LabelFree && shard.IsDistance(name) && !metric.LabelFree:
		return needsLabels
	case traits.NoVerdict != "":
		return "no verdict"
	case slices.Contains(traits.Matched, name):
		return matched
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
