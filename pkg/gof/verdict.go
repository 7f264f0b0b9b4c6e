package gof

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/shard"
)

// decide is the verdict, which depends on the table alone.
func decide(table *shard.Table, alpha float64, tail Tail) (r *Result, scoresMatch bool) {
	scores, scoresMatch := regressionOn(table)
	r = &Result{
		Samples: len(table.Shares) - 1, Alpha: alpha, Tail: tail, PValue: 1, Verdict: Uninformative,
		Refit: table.Unfitted != nil, Scores: len(scores.basis),
		Shared: Shared{Observed: table.Shares[0], StandardError: standardError(table.ReferenceShares)},
	}
	r.Shared.Null, _ = meanAndSD(table.Shares[1:])
	var rankings []ranking
	for _, column := range table.Statistics {
		s, ranked := compare(column, table, scores, tail)
		r.Statistics, rankings = append(r.Statistics, s), append(rankings, ranked)
		if s.Name == shard.EDEV && r.Scores > 0 && !r.Refit && !s.Constant && s.LeftOut == "" {
			r.Shared.Null = r.Shared.Observed - s.Theta
		}
	}
	for i, p := range adjust(rankings) {
		r.Statistics[i].AdjustedPValue = p
		if !rankings[i].constant {
			r.PValue, r.Verdict = min(r.PValue, p), NotRejected
		}
	}
	if r.PValue <= alpha {
		r.Verdict = Rejected
	}
	return r, scoresMatch
}

// regressionOn returns the regression on the scores, and on the isolated nodes where they
// are no evidence. If the samples' scores are far from the graph's, the model is not the fit
// that it was taken for, and regressing on them would hide that: matches is then false.
func regressionOn(table *shard.Table) (r *regression, matches bool) {
	r = newRegression(len(table.Shares))
	if table.Unfitted != nil && (table.Isolated == nil || slices.Max(table.Isolated) == 0) {
		return r, true // refits need the scores only beside isolated nodes
	}
	for _, column := range table.Scores {
		r.include(column)
	}
	matches = !r.extrapolates()
	if !matches {
		r = newRegression(len(table.Shares))
	}
	if table.Isolated != nil {
		r.include(table.Isolated)
	}
	return r, matches
}

// compare sets one statistic of the graph against the samples'. The ranking is constant if it is no evidence.
func compare(column shard.Statistic, table *shard.Table, scores *regression, tail Tail) (Statistic, ranking) {
	name, values, rounding, leftOut := column.Name, column.Values, column.Rounding, column.LeftOut
	if column.Gaps != nil {
		values = refitted(values, rounding, column.Gaps, table.Unfitted)
	}
	origin := 0.0
	if name == shard.EDEV {
		// EDEV − 1 is ranked, and 1 is added only for display.
		values, origin = slices.Clone(values), 1
		floats.Scale(-1, values)
	}
	if leftOut == shard.NeedsLabels {
		values = slices.Repeat([]float64{math.NaN()}, len(values))
	}
	known := !math.IsNaN(values[0])
	r := newRanking(values, rounding, tail.of(name))
	if len(scores.basis) > 0 && !r.constant && leftOut == "" {
		// A share is no linear function of the scores even where its overlap is one.
		free := name != shard.EDEV || scores.residuals(table.Overlaps) != nil
		if free {
			r, free = r.regressed(scores, rounding)
		}
		if !free {
			leftOut = shard.Matched
		}
	}
	s := r.statistic(name, origin, known)
	s.LeftOut = leftOut
	if leftOut != "" {
		s.PValue, r = 1, ranking{constant: true}
	}
	return s, r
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
