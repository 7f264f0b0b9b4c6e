package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/shard"
)

// Test writes a test's result: the verdict, what differs, and then every figure.
func Test(w io.Writer, r *gof.Result) error {
	var p page
	p.graph("Graph", r.Graph)
	p.model(r.Model)
	sides := map[gof.Tail]string{
		gof.Both: "two-sided", gof.Greater: "only high values count", gof.Less: "only low values count",
		gof.Far: "two-sided, but only a larger distance to the model counts",
	}
	if r.Refit {
		sides[r.Tail] += "; fitted again on every sample"
	}
	p.line("Test    %s, seed %d, level %g, %s", count(int64(r.Samples), "sample"), r.Seed, r.Alpha, sides[r.Tail])
	p.line("")
	p.verdict(r)
	p.shared(r)
	p.statistics(r)
	if family, _ := model.Lookup(r.Model.Name); family.Fit != nil {
		p.parameters(r.Model.Parameters)
	}
	p.warnings(r.Warnings)
	return p.flush(w)
}

func (p *page) verdict(r *gof.Result) {
	exact := "exact"
	if r.Refit {
		exact = "allowing for the fit"
	} else if !r.Exact {
		exact = "approximate"
	}
	pValue := fmt.Sprintf("p = %s, %s", number(r.PValue, digitsFor(r.PValue, r.PValue-r.Alpha)), exact)
	switch r.Verdict {
	case gof.Rejected:
		p.line("Verdict: rejected (%s). The %s model does not explain this graph, which has", pValue, r.Model.Name)
	case gof.NotRejected:
		p.line("Verdict: not rejected (%s). These statistics do not tell the graph from the %s model's samples.", pValue, r.Model.Name)
	default:
		why := "varies among"
		if slices.ContainsFunc(r.Statistics, func(s gof.Statistic) bool { return s.LeftOut != "" }) {
			why = "is evidence about"
		}
		p.line("Verdict: uninformative. No chosen statistic %s the graph and the %s model's samples.", why, r.Model.Name)
	}
	telling := slices.DeleteFunc(slices.Clone(r.Statistics), func(s gof.Statistic) bool { return s.AdjustedPValue > r.Alpha })
	// A z is undefined when the samples all agree, and the graph is then furthest of all.
	slices.SortStableFunc(telling, func(a, b gof.Statistic) int { return cmp.Compare(-math.Abs(a.Z), -math.Abs(b.Z)) })
	for _, s := range telling {
		p.line("  - %s", difference(s, r.Samples))
	}
}

// difference says in which direction a statistic differs, and by how much.
func difference(s gof.Statistic, samples int) string {
	row, _ := measure.Lookup(s.Name)
	if metric, ok := measure.LookupMetric(s.Name); ok {
		row.More, row.Less = "a larger "+metric.Noun+" to the model", "a smaller "+metric.Noun+" to the model"
	} else if s.Name == shard.EDEV {
		row.More, row.Less = "a larger edit distance to the model (EDEV)", "a smaller edit distance to the model (EDEV)"
	}
	phrase, passed := row.More, s.Below
	if s.Theta > 0 {
		phrase, passed = row.Less, s.Above
	}
	among := "any"
	if passed < samples {
		among = grouped(int64(passed))
	}
	digits := digitsFor(s.Observed, s.Theta)
	text := fmt.Sprintf("%s than %s of %s: %s against %s", phrase, among, count(int64(samples), "sample"),
		number(s.Observed, digits), number(s.NullMean, digits))
	if math.IsNaN(s.Z) {
		return text + " in every sample"
	}
	return text + " (z = " + number(s.Z, 3) + ")"
}

// shared gives the size of the gap, since heavy weights reject every model.
func (p *page) shared(r *gof.Result) {
	s := r.Shared
	if math.IsNaN(s.Observed) {
		return
	}
	digits := 4
	if gap := s.Observed - s.Null; math.Abs(gap) > 1e-12*s.Observed { // or else it is only rounding
		digits = min(digitsFor(s.Observed, gap), 10)
	}
	p.line("\nThe graph has %s%% of its edges in common with the model; the model's own samples have %s%%.",
		number(100*s.Observed, digits), number(100*s.Null, digits))
	if s.Method == shard.Exact {
		p.line("That share is 1 − EDEV, and is exact.")
	} else {
		p.line("That share is 1 − EDEV, by %s (standard error %s%%).", method(s.Method, s.References), number(100*s.StandardError, 2))
	}
	if m := r.Mixing; m != nil {
		p.line("Samples come from a Markov chain: %s%% of the graph survives in them, where the model expects %s%%.",
			number(100*m.Surviving, 3), number(100*m.Expected, 3))
	}
}

func (p *page) statistics(r *gof.Result) {
	rows := [][]string{{"statistic", "observed", "null mean", "null s.d.", "θ", "z", "p alone", "p adjusted", ""}}
	for _, s := range r.Statistics {
		digits := digitsFor(s.Observed, s.NullSD)
		row := []string{s.Name, number(s.Observed, digits), "-", "-", "-", "-", "-", "-", ""}
		switch {
		case s.LeftOut != "" && s.Undefined > r.Samples:
			row[8] = s.LeftOut + ": left out"
		case s.LeftOut != "" && !s.Constant:
			row[2], row[3], row[8] = number(s.NullMean, digits), number(s.NullSD, 3), s.LeftOut+": left out"
		case s.Undefined > r.Samples:
			row[8] = "undefined on every graph: left out"
		case s.Constant:
			row[8] = "constant: left out"
		default:
			copy(row[2:], []string{
				number(s.NullMean, digits), number(s.NullSD, 3), number(s.Theta, 3), number(s.Z, 3),
				number(s.PValue, 3), number(s.AdjustedPValue, 3),
			})
		}
		rows = append(rows, row)
	}
	p.table(rows)
}
