package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
)

// TestFigure shows the null distribution of each statistic that varies, with the
// graph's value marked.
func TestFigure(r *gof.Result) figure.Figure {
	f := figure.Figure{Title: headline(r.Model.Name, r)}
	if p := pValue(r.PValue, r.Alpha, 4); approximate(r) {
		f.Title += " (p ≈ " + p + ")"
	} else if r.Verdict != gof.Uninformative {
		f.Title += " (p = " + p + ")"
	}
	for _, s := range r.Statistics {
		if varies(s) {
			f.Panels = append(f.Panels, figure.Null(title(s.Name), caveat(s, r), s.Values, s.Observed))
		}
	}
	f.Columns = columnsFor(len(f.Panels))
	return f
}

// ComparisonFigure has a panel for each statistic, which shows how far the graph
// lies from each model's samples.
func ComparisonFigure(c *gof.Comparison) figure.Figure {
	f, extent := figure.Figure{Height: vg.Length(62 + 15*len(c.Entries))}, 0.0
	for _, e := range c.Entries {
		for _, s := range e.Result.Statistics {
			if counts(s) && !math.IsNaN(s.Z) {
				extent = max(extent, math.Abs(s.Z))
			}
		}
	}
	for _, name := range statisticNames(c.Entries) {
		scores := make([]figure.Score, len(c.Entries))
		for i, e := range c.Entries {
			scores[i] = score(e, name)
		}
		if slices.ContainsFunc(scores, func(s figure.Score) bool { return !math.IsNaN(s.Z) }) {
			f.Panels = append(f.Panels, figure.Scores(title(name), scores, extent))
		}
	}
	f.Columns = columnsFor(len(f.Panels))
	return f
}

func score(e gof.Entry, statistic string) figure.Score {
	s, ok := statisticNamed(e.Result, statistic)
	score := figure.Score{Name: shortened(e.Label(), 24), Z: s.Z, Rejects: s.AdjustedPValue <= e.Result.Alpha}
	switch {
	case !ok:
		score.Z, score.Note = math.NaN(), "not tested"
	case !counts(s):
		score.Z, score.Note = math.NaN(), whyLeftOut(s)
	case math.IsNaN(s.Observed):
		score.Note = "undefined"
	case math.IsNaN(s.Z):
		score.Z = math.Copysign(math.Inf(1), -s.Theta)
	}
	return score
}

func columnsFor(panels int) int {
	if panels == 4 {
		return 2
	}
	return 3
}

// caveat says why a panel may show the graph far out, and the model not rejected for it.
func caveat(s gof.Statistic, r *gof.Result) string {
	if s.LeftOut != "" {
		return "left out: " + s.LeftOut
	} else if side := sideIgnored(s, r); side != "" {
		return "a " + side + " value does not count"
	}
	return ""
}

// sideIgnored returns "low" or "high" if the graph lies on a side that the test does not count.
func sideIgnored(s gof.Statistic, r *gof.Result) string {
	switch {
	case s.Theta > 0 && (r.Tail == gof.Greater || r.Tail == gof.Far && shard.IsDistance(s.Name)):
		return "low"
	case s.Theta < 0 && r.Tail == gof.Less:
		return "high"
	}
	return ""
}

func title(statistic string) string {
	if statistic == shard.EDEV {
		return "EDEV"
	}
	return shortened(statistic, 40)
}

func headline(name string, r *gof.Result) string {
	subject := shortened(name, 60) + " model"
	if name == r.Model.Name {
		subject = withBlocks(subject, r)
	}
	switch r.Verdict {
	case gof.Rejected:
		return "The " + subject + " is rejected"
	case gof.NotRejected:
		return "The " + subject + " is not rejected"
	}
	return "The test of the " + subject + " is uninformative"
}

// approximate says whether the p-value makes no exact allowance for the fit.
func approximate(r *gof.Result) bool { return r.Verdict != gof.Uninformative && !r.Exact && !r.Refit }

func varies(s gof.Statistic) bool { return !s.Constant && len(s.Values) > 0 }

// counts says whether the statistic has a part in the verdict.
func counts(s gof.Statistic) bool { return !s.Constant && s.LeftOut == "" }

func whyLeftOut(s gof.Statistic) string {
	if len(s.Values) == 0 {
		return cmp.Or(s.LeftOut, "undefined")
	}
	return cmp.Or(s.LeftOut, "constant")
}

func statisticNamed(r *gof.Result, name string) (gof.Statistic, bool) {
	if i := slices.IndexFunc(r.Statistics, func(s gof.Statistic) bool { return s.Name == name }); i >= 0 {
		return r.Statistics[i], true
	}
	return gof.Statistic{}, false
}

// shortened makes a user's text printable, and cuts out its middle if it is too long.
func shortened(text string, length int) string {
	letters := []rune(figure.Printable(text))
	if len(letters) <= length {
		return string(letters)
	}
	return string(letters[:length*2/3]) + "…" + string(letters[len(letters)-length/3+1:])
}
