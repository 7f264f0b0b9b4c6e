package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/measure"
)

func nullSection(r *gof.Result) section {
	s := section{Title: "The graph among the samples"}
	var absent []string
	for _, statistic := range r.Statistics {
		switch {
		case varies(statistic):
			s.Pictures = append(s.Pictures, nullPicture(statistic, r))
		case math.IsNaN(statistic.Observed):
			absent = append(absent, fmt.Sprintf("%s (%s)", title(statistic.Name), whyLeftOut(statistic)))
		case statistic.Undefined > 0:
			absent = append(absent, fmt.Sprintf("%s (%s wherever it is defined)", title(statistic.Name), number(statistic.Observed, 6)))
		default:
			absent = append(absent, fmt.Sprintf("%s (%s on every graph)", title(statistic.Name), number(statistic.Observed, 6)))
		}
	}
	var remarks []string
	if r.Verdict != gof.Uninformative {
		remarks = append(remarks, "The adjusted p allows for the other statistics, and the smallest is the test's.")
	}
	if slices.ContainsFunc(r.Statistics, func(s gof.Statistic) bool { return varies(s) && figure.Broken(s.Values, s.Observed) }) {
		remarks = append(remarks, "Two slashes mark where an axis is cut short.")
	}
	if s.Pictures != nil {
		s.Key = []swatch{{Class: "graph", Text: "the graph"}, {Class: "bars", Text: count(r.Samples, "sample") + " of the model"}}
		if movedValues(r) != "" {
			remarks = append(remarks, movedValues(r))
		}
	}
	if remarks != nil {
		s.Text = []string{strings.Join(remarks, " ")}
	}
	if absent != nil {
		s.Text = append(s.Text, "Left out of the verdict: "+strings.Join(absent, ", ")+".")
	}
	return s
}

func nullPicture(s gof.Statistic, r *gof.Result) picture {
	digits := digitsFor(s.Observed, s.NullSD)
	observed, null := number(s.Observed, digits), number(s.NullMean, digits)+" ± "+number(s.NullSD, 2)
	p := pictureOf(figure.Figure{Height: 150}, figure.Null(title(s.Name), "", s.Values, s.Observed), fmt.Sprintf("%s: %s in the graph, and %s in the samples", s.Name, observed, null))
	p.Caption, p.Numbers = meaning(s.Name), []fact{{Label: "graph", Text: observed}, {Label: "samples", Text: null}, {Label: "z", Text: number(s.Z, 3)}}
	if s.LeftOut != "" {
		p.Caption += " Left out: " + s.LeftOut + "."
		return p
	}
	p.Numbers = append(p.Numbers, fact{Label: "p alone", Text: number(s.PValue, 3)}, fact{Label: "p adjusted", Text: pValue(s.AdjustedPValue, r.Alpha, 3)})
	switch side := sideIgnored(s, r); {
	case s.AdjustedPValue <= r.Alpha:
		p.Flag = "Rejects the model."
	case side != "" && r.Tail == gof.Far:
		p.Caption += " A low value does not count, since the fit pulls the model towards the graph."
	case side != "":
		p.Caption += " A " + side + " value does not count, since the test is one-sided."
	}
	return p
}

func meaning(statistic string) string {
	if row, ok := measure.Lookup(statistic); ok {
		return strings.ToUpper(row.Summary[:1]) + row.Summary[1:] + "."
	} else if metric, ok := graphdist.LookupMetric(statistic); ok {
		return "Mean " + metric.Noun + " to the model's graphs."
	} else if statistic == shard.EDEV {
		return "Mean edit distance to the model's graphs."
	}
	return ""
}
