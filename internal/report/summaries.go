package report

import (
	"io"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
)

// Expectation writes a graph's EDEV and what goes with it.
func Expectation(w io.Writer, e *gof.Expectation) error {
	var p page
	p.facts(graphFact("Graph", e.Graph), modelFact(e.Model))
	how := method(e.Method, e.References)
	if e.References > 0 {
		how += "; standard error " + number(e.StandardError, 2)
	}
	barycenter := "estimated from the references, and so a little high"
	if !math.IsNaN(e.ModelRadius) {
		barycenter = "exact; the model's own graphs lie at " + distance(e.ModelRadius)
	}
	entropy := []string{"entropy", number(e.Entropy, 9), "nats, exact"}
	switch {
	case math.IsNaN(e.Entropy):
		entropy[1], entropy[2] = "unknown", "this model's graphs cannot be counted"
	case e.EntropyStandardError > 0:
		entropy[2] = "nats; standard error " + number(e.EntropyStandardError, 2)
	}
	p.table([][]string{{"EDEV", distance(e.EDEV), how}, {"distance to the barycenter", distance(e.BarycenterDistance), barycenter}, entropy})
	p.warnings(e.Warnings)
	return p.flush(w)
}

// distance keeps some digits of a distance that is nearly 1.
func distance(d float64) string { return number(d, max(9, min(digitsFor(d, 1-d)+2, 16))) }

// Description writes a graph's statistics and its most central nodes.
func Description(w io.Writer, d *gof.Description) error {
	var p page
	p.facts(graphFact("Graph", d.Graph))
	var rows [][]string
	for _, s := range d.Statistics {
		row, _ := measure.Lookup(s.Name)
		rows = append(rows, []string{s.Name, number(s.Observed, 6), row.Summary})
	}
	p.table(rows)
	if d.Snapshots != nil {
		p.snapshots(d.Snapshots)
	}
	for rest := d.Central; len(rest) > 0; {
		centrality := rest[0].Centrality
		rows = [][]string{{"most central node", centrality}}
		for ; len(rest) > 0 && rest[0].Centrality == centrality; rest = rest[1:] {
			rows = append(rows, []string{plain(rest[0].Node), number(rest[0].Value, 6)})
		}
		p.table(rows)
	}
	return p.flush(w)
}

func (p *page) snapshots(snapshots []gof.Snapshot) {
	rows := [][]string{{"snapshot", "from", "active nodes", "edges", "pairs"}}
	for _, s := range snapshots[0].Statistics {
		rows[0] = append(rows[0], s.Name)
	}
	for t, snapshot := range snapshots {
		row := []string{grouped(t), snapshot.Start, grouped(snapshot.Nodes), grouped(snapshot.Edges), grouped(snapshot.Pairs)}
		for _, s := range snapshot.Statistics {
			row = append(row, number(s.Observed, 4))
		}
		rows = append(rows, row)
	}
	p.table(rows)
}

// Fitted writes a model's main parameters.
func Fitted(w io.Writer, f *gof.Fitted) error {
	var p page
	p.facts(graphFact("Graph", f.Graph), modelFact(f.Model))
	p.parameters(f.Model.Parameters)
	if e, ok := f.Spec.Estimate.(blockCounts); ok && e.Kept() != nil && slices.Max(e.Kept()) < 12 {
		p.blockEdges(f.Spec, e)
	}
	return p.flush(w)
}

// blockCounts is an estimate that fixes the edges between blocks, if it has any.
type blockCounts interface {
	Kept() []uint32
	Matrix(directed bool) [][]int64
}

// blockEdges names each block by its first node, which is how blocks are numbered.
func (p *page) blockEdges(spec *model.Spec, e blockCounts) {
	rows := [][]string{{"block", "nodes", "first node"}}
	for r, between := range e.Matrix(spec.Space.Directed) {
		var size int64
		for _, block := range e.Kept() {
			if int(block) == r {
				size++
			}
		}
		name := grouped(r)
		row := []string{name, grouped(size), plain((&graph.Network{IDs: spec.IDs}).ID(slices.Index(e.Kept(), uint32(r))))}
		for _, edges := range between {
			row = append(row, grouped(edges))
		}
		rows[0] = append(rows[0], "edges to "+name)
		rows = append(rows, row)
	}
	p.table(rows)
}

// Separation writes the distance between two graphs.
func Separation(w io.Writer, s *gof.Separation) error {
	var p page
	p.facts(graphFact("First", s.Graphs[0]))
	p.facts(graphFact("Second", s.Graphs[1]))
	p.line("\n%s distance  %s", s.Metric, distance(s.Distance))
	if s.Method != "" {
		p.line("Standard error %s. %s", number(s.StandardError, 2), option.Flags(s.Method))
	}
	p.warnings(s.Warnings)
	return p.flush(w)
}
