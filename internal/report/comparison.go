package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/pkg/gof"
)

// Comparison writes one table of all the models tested, and says which were not.
func Comparison(w io.Writer, c *gof.Comparison) error {
	var p page
	p.facts(comparisonFacts(c)...)
	p.line("\n%s", conclusion(c))
	p.table(comparisonTable(c))
	p.line("")
	for _, line := range comparisonLegend(c) {
		p.line("%s", line)
	}
	var notes [][]string
	note := func(name, text string) { // once for all the numbers of blocks
		if row := []string{plain(name), text}; !slices.ContainsFunc(notes, func(other []string) bool { return slices.Equal(row, other) }) {
			notes = append(notes, row)
		}
	}
	for _, e := range c.Entries {
		for _, text := range e.Result.Model.Notes {
			note(e.Name, plain(option.Flags(text)))
		}
		for _, warning := range e.Result.Warnings {
			// The legend explains the first, and a range of numbers answers the second.
			if warning.Code != "approximate" && (warning.Code != "more-blocks" || e.BlockCount == 0) {
				note(e.Label(), "Warning: "+option.Flags(warning.Text))
			}
		}
	}
	if notes != nil {
		p.table(notes)
	}
	if c.Skipped != nil {
		rows := [][]string{{"skipped", "why"}}
		for _, s := range c.Skipped {
			rows = append(rows, []string{plain(s.Name), plain(option.Flags(s.Reason))})
		}
		p.table(rows)
	}
	return p.flush(w)
}

func comparisonFacts(c *gof.Comparison) []fact {
	first := c.Entries[0].Result
	tests := fmt.Sprintf("%s each, seed %d, level %g", count(first.Samples, "sample"), first.Seed, first.Alpha)
	if first.Tail == gof.Greater || first.Tail == gof.Less { // only a flag sets these, and it holds for all
		tests += ", " + sides[first.Tail]
	}
	return []fact{graphFact("Graph", c.Graph), {Label: "Tests", Text: tests}}
}

// conclusion says in a few sentences which models stand, and with how few blocks.
func conclusion(c *gof.Comparison) string {
	sentences := []string{standing(c)}
	for _, l := range c.LeastBlockCounts() {
		if l.Least == 0 {
			sentences = append(sentences, fmt.Sprintf("For %s, no number of blocks from %d to %d stands.", l.Name, l.First, l.Last))
		} else {
			sentences = append(sentences, fmt.Sprintf("For %s, the least number of blocks that stands is %d, of %d to %d.", l.Name, l.Least, l.First, l.Last))
		}
	}
	return strings.Join(sentences, " ")
}

// standing names each model once, with its least number of blocks.
func standing(c *gof.Comparison) string {
	var names []string
	standing, simplest := c.Standing(), 0
	for i, e := range standing {
		if slices.ContainsFunc(standing[:i], func(earlier gof.Entry) bool { return earlier.Name == e.Name }) {
			continue
		}
		names = append(names, withBlocks(plain(e.Name), e.Result))
		if e.Result.Model.Free == standing[0].Result.Model.Free {
			simplest++
		}
	}
	switch {
	case len(names) == 1 && len(standing) > 1:
		return names[0] + " stands: these statistics do not tell the graph from its samples."
	case len(names) == 1:
		return names[0] + " alone stands: these statistics do not tell the graph from its samples."
	case simplest == 1:
		return fmt.Sprintf("%s stand. By its number of parameters, %s is the simplest of them.", joined(names), names[0])
	case simplest > 1:
		return fmt.Sprintf("%s stand. By their numbers of parameters, %s tie for the simplest.", joined(names), joined(names[:simplest]))
	case !slices.ContainsFunc(c.Entries, func(e gof.Entry) bool { return e.Result.Verdict != gof.Rejected }):
		return "Every model tested is rejected."
	}
	return "No model stands: each is rejected, or cannot be told from the graph because it has no freedom or no verdict."
}

// joined takes two names or more.
func joined(names []string) string {
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// comparisonTable starts with a row of headings.
func comparisonTable(c *gof.Comparison) [][]string {
	known := func(x float64, digits int) string {
		if math.IsNaN(x) {
			return "-"
		}
		return number(x, digits)
	}
	verdicts := map[gof.Verdict]string{gof.Rejected: "rejected", gof.NotRejected: "not rejected", gof.Uninformative: "uninformative"}
	rows := [][]string{{"model", "verdict", "p", "EDEV", "null's EDEV", "to barycenter", "entropy", "parameters", "worst statistic"}}
	for _, e := range c.Entries {
		r := e.Result
		verdict, p, worst := verdicts[r.Verdict], pValue(r.PValue, r.Alpha, 3), "-"
		if memorises(e) {
			verdict = "memorises"
		}
		if r.Verdict == gof.Uninformative {
			p = "-"
		} else if approximate(r) {
			p = "~" + p
		}
		switch s, ok := statisticNamed(r, e.Worst); {
		case !ok:
		case math.IsNaN(s.Observed):
			worst = s.Name + " (undefined)"
		case math.IsNaN(s.Z):
			worst = s.Name + " (unlike every sample)"
		default:
			worst = s.Name + " (z = " + number(s.Z, 3) + ")"
		}
		digits := min(digitsFor(1-r.Shared.Observed, r.Shared.Null), 9)
		rows = append(rows, []string{
			rowName(e), verdict, p, known(1-r.Shared.Observed, digits), known(1-r.Shared.Null, digits),
			known(e.BarycenterDistance, digits), known(e.Entropy, 4), grouped(r.Model.Free), worst,
		})
	}
	return rows
}

// memorises says whether a model escapes rejection by all but copying the graph.
func memorises(e gof.Entry) bool { return e.Memorises && e.Result.Verdict != gof.Rejected }

// rowName names a row with its number of blocks, whether that was asked for or found.
func rowName(e gof.Entry) string {
	e.BlockCount = e.Result.Model.BlockCount()
	return plain(e.Label())
}

// comparisonLegend explains the table, a sentence or two for each line.
func comparisonLegend(c *gof.Comparison) []string {
	legend := []string{"Rows go by verdict, then by the number of parameters. A higher p or a lower EDEV does not make a better model."}
	if slices.ContainsFunc(c.Entries, func(e gof.Entry) bool { return approximate(e.Result) }) {
		legend = append(legend, "~ marks a p that is approximate, because the model was fitted to the same graph; --refit checks it.")
	}
	if slices.ContainsFunc(c.Entries, memorises) {
		legend = append(legend, "A model that memorises has so many parameters that it all but copies the graph, which explains nothing.")
	}
	return legend
}
