package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/pkg/gof"
)

// Comparison writes one table of all the models tested, and says which were not.
func Comparison(w io.Writer, c *gof.Comparison) error {
	var p page
	p.graph("Graph", c.Graph)
	first := c.Entries[0].Result
	p.line("Tests   %s each, seed %d, level %g", count(int64(first.Samples), "sample"), first.Seed, first.Alpha)
	p.line("\n%s", conclusion(c))
	p.table(comparisonTable(c))
	p.line("")
	for _, line := range comparisonLegend(c) {
		p.line("%s", line)
	}
	var notes [][]string
	for _, e := range c.Entries {
		for _, note := range e.Result.Model.Notes {
			notes = append(notes, []string{plain(e.Name), plain(note)})
		}
		for _, warning := range e.Result.Warnings {
			if warning.Code != "approximate" { // the legend has it
				notes = append(notes, []string{plain(e.Name), "Warning: " + warning.Text})
			}
		}
	}
	if notes != nil {
		p.table(notes)
	}
	if c.Skipped != nil {
		rows := [][]string{{"skipped", "why"}}
		for _, s := range c.Skipped {
			rows = append(rows, []string{plain(s.Name), plain(s.Reason)})
		}
		p.table(rows)
	}
	return p.flush(w)
}

// conclusion says in a sentence or two which models stand.
func conclusion(c *gof.Comparison) string {
	var names []string
	for _, e := range c.Standing() {
		names = append(names, plain(e.Name))
	}
	switch {
	case len(names) == 1:
		return names[0] + " alone stands: these statistics do not tell the graph from its samples."
	case len(names) > 1:
		return fmt.Sprintf("%s stand. By its number of parameters, %s is the simplest of them.", strings.Join(names[:len(names)-1], ", ")+" and "+names[len(names)-1], names[0])
	case !slices.ContainsFunc(c.Entries, func(e gof.Entry) bool { return e.Result.Verdict != gof.Rejected }):
		return "Every model tested is rejected."
	}
	return "No model stands: each is rejected, or cannot be told from the graph because it has no freedom or no verdict."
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
		verdict, pValue, worst := verdicts[r.Verdict], number(r.PValue, 3), "-"
		if e.Memorises && r.Verdict != gof.Rejected {
			verdict = "memorises"
		}
		if r.Verdict == gof.Uninformative {
			pValue = "-"
		} else if !r.Exact && !r.Refit {
			pValue = "~" + pValue
		}
		if i := slices.IndexFunc(r.Statistics, func(s gof.Statistic) bool { return s.Name == e.Worst }); i >= 0 {
			if worst = e.Worst + " (unlike every sample)"; !math.IsNaN(r.Statistics[i].Z) {
				worst = e.Worst + " (z = " + number(r.Statistics[i].Z, 3) + ")"
			}
		}
		digits := min(digitsFor(1-r.Shared.Observed, r.Shared.Null), 9)
		rows = append(rows, []string{
			plain(e.Name), verdict, pValue, known(1-r.Shared.Observed, digits), known(1-r.Shared.Null, digits),
			known(e.BarycenterDistance, digits), known(e.Entropy, 4), grouped(int64(r.Model.Free)), worst,
		})
	}
	return rows
}

// comparisonLegend explains the table, a sentence or two for each line.
func comparisonLegend(c *gof.Comparison) []string {
	legend := []string{"Rows go by verdict, then by the number of parameters. A higher p or a lower EDEV does not make a better model."}
	if slices.ContainsFunc(c.Entries, func(e gof.Entry) bool {
		return !e.Result.Exact && !e.Result.Refit && e.Result.Verdict != gof.Uninformative
	}) {
		legend = append(legend, "~ marks a p that is approximate, because the model was fitted to the same graph; --refit allows for that.")
	}
	if slices.ContainsFunc(c.Entries, func(e gof.Entry) bool { return e.Memorises && e.Result.Verdict != gof.Rejected }) {
		legend = append(legend, "A model that memorises has so many parameters that it all but copies the graph, which explains nothing.")
	}
	return legend
}
