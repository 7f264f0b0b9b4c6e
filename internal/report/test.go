package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
)

// Test writes a test's result: the verdict, what differs, and then every figure.
func Test(w io.Writer, r *gof.Result) error {
	var p page
	p.facts(testFacts(r)...)
	p.line("\n%s", verdict(r))
	for _, line := range differences(r) {
		p.line("  - %s", line)
	}
	if lines := shared(r); lines != nil {
		p.line("\n%s", strings.Join(lines, "\n"))
	}
	p.statistics(r)
	if movedValues(r) != "" {
		p.line("%s", movedValues(r))
	}
	if family, _ := model.Lookup(r.Model.Name); !family.Counted {
		p.parameters(r.Model.Parameters)
	}
	p.warnings(r.Warnings)
	return p.flush(w)
}

// movedValues says why the samples' values are not as they were measured, if so.
func movedValues(r *gof.Result) string {
	switch {
	case r.Refit:
		return "Each sample's value is moved to allow for its own fit."
	case r.Scores > 0:
		return "Each sample's value is moved, by regression, to what it would be if the fit had matched that sample as it did the graph."
	}
	return ""
}

// withBlocks adds the model's number of blocks to its name, since the verdict is about that number.
func withBlocks(name string, r *gof.Result) string {
	if blocks := r.Model.BlockCount(); blocks > 0 {
		return name + " with " + count(blocks, "block")
	}
	return name
}

var sides = map[gof.Tail]string{
	gof.Both: "two-sided", gof.Greater: "only high values count", gof.Less: "only low values count",
	gof.Far: "two-sided, but only a larger distance to the model counts",
}

func testFacts(r *gof.Result) []fact {
	test := fmt.Sprintf("%s, seed %d, level %g, %s", count(r.Samples, "sample"), r.Seed, r.Alpha, sides[r.Tail])
	if r.Refit {
		test += "; fitted again on every sample"
	}
	return []fact{graphFact("Graph", r.Graph), modelFact(r.Model), {Label: "Test", Text: test}}
}

// verdict leads up to the differences, if there are any.
func verdict(r *gof.Result) string {
	exact := "exact"
	if r.Refit {
		exact = "allowing for the fit"
	} else if !r.Exact {
		exact = "approximate"
	}
	if r.GivenBlocks {
		exact += " if the blocks were chosen without these edges"
	}
	p, name := fmt.Sprintf("p = %s, %s", pValue(r.PValue, r.Alpha, 4), exact), withBlocks(r.Model.Name+" model", r)
	switch {
	case r.Verdict == gof.Rejected:
		return fmt.Sprintf("Verdict: rejected (%s). The %s does not explain this graph, which has", p, name)
	case r.Verdict == gof.NotRejected:
		return fmt.Sprintf("Verdict: not rejected (%s). These statistics do not tell the graph from samples of the %s.", p, name)
	case slices.ContainsFunc(r.Statistics, func(s gof.Statistic) bool { return s.LeftOut != "" }):
		return fmt.Sprintf("Verdict: uninformative. No chosen statistic is evidence for or against the %s.", name)
	}
	return fmt.Sprintf("Verdict: uninformative. No chosen statistic varies among the graph and samples of the %s.", name)
}

// differences has a phrase for each statistic that rejects the model, the furthest first.
func differences(r *gof.Result) (phrases []string) {
	telling := slices.DeleteFunc(slices.Clone(r.Statistics), func(s gof.Statistic) bool { return s.AdjustedPValue > r.Alpha })
	// A z is undefined when the samples all agree, and the graph is then furthest of all.
	slices.SortStableFunc(telling, func(a, b gof.Statistic) int { return cmp.Compare(-math.Abs(a.Z), -math.Abs(b.Z)) })
	var following []string
	for _, s := range telling {
		if row, ok := measure.Lookup(s.Name); ok && !row.Weighted && r.WeightsDiffer() {
			following = append(following, s.Name)
		} else {
			phrases = append(phrases, difference(s, r.Samples))
		}
	}
	if following == nil {
		return phrases
	}
	// Their directions would be read as structure, though the weights alone can cause them.
	if pairs, _ := statisticNamed(r, "distinct-pairs"); pairs.AdjustedPValue > r.Alpha {
		phrases = append(phrases, difference(pairs, r.Samples))
	}
	return append(phrases, "differences in statistics of its simplified graph, which can follow from the number of pairs alone: "+strings.Join(following, ", "))
}

// difference says in which direction a statistic differs, and by how much.
func difference(s gof.Statistic, samples int) string {
	row, _ := measure.Lookup(s.Name)
	if metric, ok := graphdist.LookupMetric(s.Name); ok {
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
		among = grouped(passed)
	}
	digits := digitsFor(s.Observed, s.Theta)
	text := fmt.Sprintf("%s than %s of %s: %s against %s", phrase, among, count(samples, "sample"),
		number(s.Observed, digits), number(s.NullMean, digits))
	if math.IsNaN(s.Z) {
		return text + " in every sample"
	}
	return text + " (z = " + number(s.Z, 3) + ")"
}

// shared gives the size of the gap, since heavy weights reject every model.
func shared(r *gof.Result) []string {
	s := r.Shared
	if math.IsNaN(s.Observed) {
		return nil
	}
	digits := 4
	if gap := s.Observed - s.Null; math.Abs(gap) > 1e-12*s.Observed { // or else it is only rounding
		digits = min(digitsFor(s.Observed, gap), 10)
	}
	lines := []string{
		fmt.Sprintf("The graph has %s of its edges in common with the model; the model's own samples have %s.", percent(s.Observed, digits), percent(s.Null, digits)),
		"That share is 1 − EDEV, and is exact.",
	}
	if s.Method != shard.Exact {
		lines[1] = fmt.Sprintf("That share is 1 − EDEV, by %s (standard error %s).", method(s.Method, s.References), percent(s.StandardError, 2))
	}
	if m := r.Mixing; m != nil {
		lines = append(lines, fmt.Sprintf("Samples come from a Markov chain: %s of the graph survives in them, where the model expects %s.",
			percent(m.Surviving, 3), percent(m.Expected, 3)))
	}
	return lines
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
				number(s.PValue, 3), pValue(s.AdjustedPValue, r.Alpha, 3),
			})
		}
		rows = append(rows, row)
	}
	p.table(rows)
}
