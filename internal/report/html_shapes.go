package report

import (
	"fmt"

	"github.com/graphspace/graphspace/internal/diagnosis"
	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/pkg/gof"
)

func (detail Detail) sections(r *gof.Result) []section {
	d := detail.Diagnosis
	if d == nil {
		return []section{{Title: "Where the model fails", Text: []string{"The other figures are missing: " + detail.Missing + "."}}}
	}
	sections := []section{envelopeSection(d, r.Graph)}
	if d.Matrix == nil {
		return append(sections, section{Title: "Pairs of nodes", Text: []string{
			"This model does not say which node is which, so it has no matrix to show, and no pair fits better or worse than another."}})
	}
	sections = append(sections, matrixSection(d, r.Graph))
	if d.Decay != nil {
		sections = append(sections, decaySection(d))
	}
	if d.History != nil {
		sections = append(sections, historySection(d.History, r.Graph))
	}
	return append(sections, detail.pairSection(r.Graph))
}

func bandKey(d *gof.Diagnosis) []swatch {
	return []swatch{
		{Class: "graph", Text: "the graph"}, {Class: "median", Text: "the median of " + count(d.Samples, "further sample")},
		{Class: "band", Text: "where " + percent(d.Coverage, 3) + " of samples lie"},
	}
}

func point(x float64, b diagnosis.Band) figure.Point {
	return figure.Point{X: x, Observed: b.Observed, Low: b.Low, Median: b.Median, High: b.High}
}

// envelopeWords has each distribution's title, its value, and what is counted.
var envelopeWords = map[string][3]string{
	diagnosis.Degree:         {"Degrees", "degree", "nodes"},
	diagnosis.OutDegree:      {"Out-degrees", "out-degree", "nodes"},
	diagnosis.InDegree:       {"In-degrees", "in-degree", "nodes"},
	diagnosis.PairWeight:     {"Weights", "edges on a pair", "linked pairs"},
	diagnosis.SharedPartners: {"Shared partners", "neighbours that a linked pair shares", "linked pairs"},
	diagnosis.TwoPaths:       {"Shared partners", "neighbours shared, by pairs that share any", "such pairs"},
	diagnosis.PathLength:     {"Distances", "length of the shortest path", "pairs"},
}

func envelopeSection(d *gof.Diagnosis, g gof.GraphSummary) section {
	s := section{Title: "The shape of the graph", Key: bandKey(d), Text: []string{
		"These figures are no part of the verdict. A band holds point by point, so even a true model leaves a point outside here and there.",
	}}
	if g.Space.Directed || g.Space.Multi || g.Space.Loops {
		s.Text[0] += " Shared partners and distances ignore direction, weights and loops."
	}
	if g.Snapshots > 0 {
		s.Text[0] += " Every node counts once in each snapshot."
	}
	for _, e := range d.Envelopes {
		if words, known := envelopeWords[e.Name]; known {
			s.Pictures = append(s.Pictures, envelopePicture(e, words[0], words[1], words[2]))
		}
	}
	return s
}

func envelopePicture(e diagnosis.Envelope, title, value, counted string) picture {
	curves, y, width := figure.Envelope{Log: e.Cumulative}, "share of "+counted, 1.0
	var caption string
	if e.Cumulative {
		y, caption = "share with at least so many", "Cumulative over the "+counted+", on logarithmic axes. "
	} else if len(e.From) > 1 && e.From[1]-e.From[0] > 1 {
		width = e.From[1] - e.From[0]
		caption = "In bins of " + grouped(int64(width)) + ". "
	}
	same := true
	for i, b := range e.Bands {
		curves.Points = append(curves.Points, point(e.From[i]+(width-1)/2, b))
		same = same && b.Low == b.Observed && b.High == b.Observed
	}
	if same {
		caption += "The band is just the graph's curve. "
	}
	if rest := e.Rest; rest.Observed > 0 || rest.Median > 0 {
		what := "have none"
		if e.Name == diagnosis.PathLength {
			what = "have no path"
		}
		caption += fmt.Sprintf("%s of the graph's %s %s, and %s in the median sample. ", percent(rest.Observed, 3), counted, what, percent(rest.Median, 3))
	}
	if e.Estimated {
		caption += "Counted from some of the nodes."
	}
	p := pictureOf(figure.Figure{}, curves.Panel(title, value, y), title+" in the graph and in the samples")
	p.Caption = caption
	return p
}

func decaySection(d *gof.Diagnosis) section {
	decay, x := d.Decay, "distance"
	if decay.Unit != "" {
		x += " (" + shortened(decay.Unit, 10) + ")"
	}
	perPair, shares := figure.Envelope{Log: true}, figure.Envelope{Log: true}
	for i, distance := range decay.Distances {
		perPair.Points, shares.Points = append(perPair.Points, point(distance, decay.PerPair[i])), append(shares.Points, point(distance, decay.Shares[i]))
	}
	for _, flow := range decay.Flows {
		perPair.Dots = append(perPair.Dots, [2]float64{flow.Distance, flow.Edges})
	}
	s := section{Title: "Flow against distance", Key: bandKey(d), Pictures: []picture{
		pictureOf(figure.Figure{}, perPair.Panel("Edges on a pair", x, "mean edges on a pair"), "Mean edges on a pair against distance"),
		pictureOf(figure.Figure{}, shares.Panel("Lengths of the edges", x, "share of edges"), "Share of edges against distance"),
	}, Text: []string{"Pairs are put in bins by distance, and loops are left out. The axes are logarithmic."}}
	s.Pictures[0].Caption, s.Pictures[1].Caption = "The mean is over all pairs in the bin, with edges or without.", "Each bin's share of all edges."
	if decay.Flows != nil {
		s.Key = append(s.Key, swatch{Class: "dot", Text: "a linked pair of the graph"})
	}
	return s
}
