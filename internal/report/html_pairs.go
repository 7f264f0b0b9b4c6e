package report

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/graphspace/graphspace/internal/diagnosis"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/pkg/gof"
)

const (
	shades       = 32 // of a matrix's cells
	keyedBlocks  = 32 // as many as figure.Colour has
	listedLength = 60 // of a node's id
)

func matrixSection(d *gof.Diagnosis, g gof.GraphSummary) section {
	m, order := d.Matrix, "falling degree"
	if m.Blocked {
		order = "block, then by " + order
	}
	if g.Bipartite {
		order = "side, then by " + order
	}
	text := "Nodes go by " + order + ", alike in all three."
	if g.Snapshots > 0 && m.Blocked {
		text += " Edges are summed over the snapshots, and a node is in its usual block."
	} else if g.Snapshots > 0 {
		text += " Edges are summed over the snapshots."
	}
	if g.Space.Directed {
		text += " Edges run from a row to a column."
	}
	if m.Span > 1 {
		text += fmt.Sprintf(" A cell joins %s by %[1]s nodes.", grouped(m.Span))
	}
	most := float64(max(slices.Max(m.Observed), slices.Max(m.Sample), slices.Max(m.Mean)))
	darkest := count(int64(math.Round(most)), "edge")
	if most >= 1<<24 { // a float32 has lost the last digits
		place := math.Pow10(magnitude(most) - 2)
		darkest = "about " + count(int64(math.Round(most/place)*place), "edge")
	}
	text += " White is no edge, and the darkest is " + darkest
	if most > 1 {
		text += ", on a logarithmic scale"
	}
	s := section{Title: "The adjacency matrix", Text: []string{text + "."}}
	// Where no cell has just a few edges, the scale starts from the one with fewest.
	unit := most
	for _, edges := range slices.Concat(m.Observed, m.Mean) {
		if edges > 0 {
			unit = min(unit, float64(edges))
		}
	}
	unit = max(unit, 1)
	for _, view := range []struct {
		title  string
		colour color.RGBA
		edges  []float32
	}{{"The graph", figure.Observed, m.Observed}, {"One sample", figure.Model, m.Sample}, {"Mean of " + count(d.Samples, "sample"), figure.Model, m.Mean}} {
		raster := figure.Raster{Columns: m.Cells(), Palette: figure.Ramp(view.colour, shades)}
		for _, edges := range view.edges {
			strength := math.Log1p(float64(edges)/unit) / math.Log1p(most/unit)
			raster.Cells = append(raster.Cells, uint8(math.Ceil((shades-1)*min(strength, 1))))
		}
		for _, place := range m.Borders {
			raster.Borders = append(raster.Borders, float64(place)/float64(m.Span*m.Cells()))
		}
		s.Pictures = append(s.Pictures, pictureOf(figure.Figure{Height: figure.PanelWidth + 15}, raster.Panel(view.title, "", ""), "Adjacency matrix: "+view.title))
	}
	return s
}

func historySection(h *diagnosis.History, g gof.GraphSummary) section {
	columns := len(h.Starts)
	raster := figure.Raster{Columns: columns, Palette: color.Palette{figure.White}}
	s := section{Title: "Blocks over time", Text: []string{"A row is a node, and a column a snapshot. Nodes go by the block in which they are most often."}}
	if rows := len(h.Blocks) / columns; rows < g.Nodes || columns < g.Snapshots {
		s.Text[0] += fmt.Sprintf(" The figure has %d of the %s and %d of the %s, evenly spaced.",
			rows, count(g.Nodes, "node"), columns, count(g.Snapshots, "snapshot"))
	}
	var blocks uint32
	for _, block := range h.Blocks {
		if block == ensemble.Absent {
			raster.Cells = append(raster.Cells, 0)
		} else {
			raster.Cells, blocks = append(raster.Cells, uint8(1+block%keyedBlocks)), max(blocks, block+1)
		}
	}
	for block := range int(min(blocks, keyedBlocks)) {
		c := figure.Colour(block)
		raster.Palette = append(raster.Palette, c)
		s.Key = append(s.Key, swatch{"block", fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B), "block " + strconv.Itoa(block)})
	}
	if blocks > keyedBlocks {
		s.Text[0] += " Further blocks take the same colours again."
	}
	if slices.Contains(h.Blocks, ensemble.Absent) {
		s.Key = append(s.Key, swatch{"block", "#ffffff", "absent"})
	}
	panel := raster.Panel("", "start of the snapshot", "nodes")
	// About 60 characters fit, and the first label is about as long as any.
	var marks plot.ConstantTicks
	stride := columns/max(60/(len(h.Starts[0])+4), 1) + 1
	for t := stride / 3; t < columns; t += stride {
		marks = append(marks, plot.Tick{Value: float64(t) + 0.5, Label: shortened(h.Starts[t], 30)})
	}
	panel.X.Tick.Marker = marks
	p := pictureOf(figure.Figure{Width: 300, Height: 220}, panel, "Each node's block in each snapshot")
	p.Wide = true
	s.Pictures = []picture{p}
	return s
}

type (
	pairTable struct {
		Title, Note string
		Ends        [2]string
		Timed       bool
		Rows        []pairRow
	}
	pairRow struct {
		Ends                         [2]node
		Snapshot, Observed, Expected string
	}
	node struct{ ID, Label string }
)

func (detail Detail) pairSection(g gof.GraphSummary) section {
	d := detail.Diagnosis
	s := section{Title: "The pairs that fit worst", Tables: []pairTable{
		detail.pairTable("More edges than the model expects", d.Surplus, "lowest", g),
		detail.pairTable("Fewer edges than the model expects", d.Deficit, "highest", g),
	}, Text: []string{"Pairs go by deviance, the worst first. Some pairs fit worst under a true model too, so these are leads and not findings."}}
	if !d.Surplus.Exact {
		s.Text[0] += " The model's means are taken from " + count(d.Samples, "sample") + "."
	}
	if detail.Numbered {
		s.Text = append(s.Text, "The job was stored without its nodes' ids, so nodes go by their numbers in its input, from 0. "+
			"The report of the test command has their ids.")
	}
	return s
}

func (detail Detail) pairTable(title string, m *diagnosis.Misfits, degrees string, g gof.GraphSummary) pairTable {
	t := pairTable{Title: title, Ends: [2]string{"node", "node"}, Timed: g.Snapshots > 0}
	if g.Space.Directed {
		t.Ends = [2]string{"from", "to"}
	}
	switch {
	case len(m.Pairs) == 0:
		t.Note = "No pair is off this way by half an edge or more."
	case m.Tied > 0:
		t.Note = fmt.Sprintf("The last is tied with %s. The tie is broken for the %s degrees.", count(m.Tied, "more pair"), degrees)
	}
	nodes := max(g.Nodes, 1)
	name := func(u uint32) (n node) {
		n.ID = strconv.Itoa(int(u) % nodes)
		if len(detail.IDs) == nodes {
			n.ID = detail.IDs[int(u)%nodes]
		}
		if detail.Label != nil {
			n.Label = detail.Label(n.ID)
		}
		return node{shortened(n.ID, listedLength), shortened(n.Label, listedLength)}
	}
	for _, pair := range m.Pairs {
		expected := number(pair.Expected, 3)
		if pair.Expected >= 1000 {
			expected = grouped(int64(math.Round(pair.Expected)))
		}
		t.Rows = append(t.Rows, pairRow{[2]node{name(pair.From), name(pair.To)}, strconv.Itoa(int(pair.From) / nodes), grouped(pair.Observed), expected})
	}
	return t
}
