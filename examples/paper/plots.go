package main

import (
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	vgdraw "gonum.org/v1/plot/vg/draw"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

func dashed() vgdraw.LineStyle {
	style := figure.Stroke(figure.Grey, 1)
	style.Dashes = []vg.Length{3, 2}
	return style
}

// nameRows names the rows 0, −1, −2 … of a panel, from the top down.
func nameRows(p *plot.Plot, names []string) {
	var ticks plot.ConstantTicks
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(-i), Label: name})
	}
	p.Y.Tick.Marker, p.Y.Tick.Length, p.Y.Width = ticks, 0, 0
	p.Y.Min, p.Y.Max = 0.5-float64(len(names)), 0.5
}

type curve struct {
	name   string
	points plotter.XYs
}

func (c *curve) add(x, y float64) { c.points = append(c.points, plotter.XY{X: x, Y: y}) }

// curvePanel draws curves over a logarithmic x axis.
func curvePanel(title, x, y string, curves []curve) *plot.Plot {
	p := figure.New(title, x, y)
	for i, c := range curves {
		line := &plotter.Line{XYs: c.points, LineStyle: figure.Stroke(figure.Colour(i), 1.2)}
		dots := &plotter.Scatter{XYs: c.points, GlyphStyle: vgdraw.GlyphStyle{Color: figure.Colour(i), Radius: 1.8, Shape: vgdraw.CircleGlyph{}}}
		p.Add(line, dots)
		p.Legend.Add(c.name, line, dots)
	}
	figure.Log(&p.X)
	return p
}

// box is a sample of values, and one to set against them.
type box struct {
	name   string
	values []float64
	mark   float64
}

// boxPanel draws each box's quartiles, whiskers to its extremes, and a diamond for its mark.
func boxPanel(title, x string, boxes []box, valuesName, markName string) *plot.Plot {
	p := figure.New(title, x, "")
	var names []string
	marks := &plotter.Scatter{GlyphStyle: vgdraw.GlyphStyle{Color: figure.Observed, Radius: 4.5, Shape: diamond{}}}
	for i, b := range boxes {
		spread := quartiles{slices.Sorted(slices.Values(b.values)), float64(-i)}
		p.Add(spread)
		if i == 0 {
			p.Legend.Add(valuesName, spread)
		}
		names, marks.XYs = append(names, b.name), append(marks.XYs, plotter.XY{X: b.mark, Y: spread.row})
	}
	p.Add(marks)
	p.Legend.Add(markName, marks)
	nameRows(p, names)
	pad := (p.X.Max - p.X.Min) / 30
	p.X.Min, p.X.Max, p.Y.Max = p.X.Min-pad, p.X.Max+pad, p.Y.Max+float64(len(boxes))/4 // with room for the legend
	return p
}

type quartiles struct {
	sorted []float64
	row    float64
}

func (q quartiles) DataRange() (xmin, xmax, ymin, ymax float64) {
	return q.sorted[0], q.sorted[len(q.sorted)-1], q.row, q.row
}

func (q quartiles) Plot(c vgdraw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	var at [5]vg.Length
	for i := range at {
		at[i] = x(stat.Quantile(float64(i)/4, stat.Empirical, q.sorted, nil))
	}
	drawBox(&c, at, y(q.row), 6)
}

func (quartiles) Thumbnail(c *vgdraw.Canvas) {
	drawBox(c, [5]vg.Length{c.X(0), c.X(0.2), c.X(0.5), c.X(0.8), c.X(1)}, c.Center().Y, 3)
}

func drawBox(c *vgdraw.Canvas, at [5]vg.Length, y, half vg.Length) {
	stroke := figure.Stroke(figure.Model, 1)
	c.StrokeLine2(stroke, at[0], y, at[4], y)
	c.SetColor(figure.Tint(figure.Model, 0.4))
	c.Fill(vg.Rectangle{Min: vg.Point{X: at[1], Y: y - half}, Max: vg.Point{X: at[3], Y: y + half}}.Path())
	c.StrokeLine2(stroke, at[2], y-half, at[2], y+half)
}

type diamond struct{}

func (diamond) DrawGlyph(c *vgdraw.Canvas, style vgdraw.GlyphStyle, at vg.Point) {
	r := style.Radius
	c.FillPolygon(style.Color, []vg.Point{{X: at.X - r, Y: at.Y}, {X: at.X, Y: at.Y + r}, {X: at.X + r, Y: at.Y}, {X: at.X, Y: at.Y - r}})
}

// spatialGraph draws nodes at their places, in the colours of their blocks.
type spatialGraph struct {
	graph  *graph.Graph
	places spatial.Places
	blocks []gof.Assignment
}

func (s spatialGraph) Plot(c vgdraw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	at := func(u uint32) vg.Point { return vg.Point{X: x(s.places.X[u]), Y: y(s.places.Y[u])} }
	var edges vg.Path
	for e := range s.graph.All() {
		edges.Move(at(e.From))
		edges.Line(at(e.To))
	}
	c.SetLineStyle(figure.Stroke(figure.Tint(figure.Grey, 0.7), 0.5))
	c.Stroke(edges)
	// Shapes tell blocks apart where there are more of them than hues.
	shapes := []vgdraw.GlyphDrawer{vgdraw.CircleGlyph{}, vgdraw.BoxGlyph{}, vgdraw.PyramidGlyph{}}
	for u, a := range s.blocks {
		block := a.Blocks[0]
		c.DrawGlyph(vgdraw.GlyphStyle{Color: figure.Colour(block % 8), Radius: 3.5, Shape: shapes[block/8%len(shapes)]}, at(uint32(u)))
	}
}

// verdictGrid draws each test's p in a cell whose colour is its verdict.
type verdictGrid []verdictRow

type verdictRow struct {
	name    string
	results []*gof.Result
}

func (g verdictGrid) panel(title string) *plot.Plot {
	p := figure.New(title, "graph", "")
	var names []string
	for _, row := range g {
		names = append(names, row.name)
	}
	p.Add(g)
	nameRows(p, names)
	var ticks plot.ConstantTicks
	for j := range g[0].results {
		ticks = append(ticks, plot.Tick{Value: float64(j), Label: strconv.Itoa(j + 1)})
	}
	p.X.Min, p.X.Max, p.X.Tick.Marker, p.X.Tick.Length, p.X.Width = -0.5, float64(len(ticks))-0.5, ticks, 0, 0
	return p
}

func (g verdictGrid) Plot(c vgdraw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for i, row := range g {
		for j, result := range row.results {
			corner := func(d float64) vg.Point { return vg.Point{X: x(float64(j) + d), Y: y(float64(-i) + d)} }
			fill, style := figure.Tint(figure.Model, 0.15), figure.Text()
			if result.Verdict == gof.Rejected {
				fill, style.Color = figure.Observed, figure.White
			}
			c.SetColor(fill)
			c.Fill(vg.Rectangle{Min: corner(-0.47), Max: corner(0.47)}.Path())
			style.XAlign, style.YAlign = vgdraw.XCenter, vgdraw.YCenter
			c.FillText(style, corner(0), strings.TrimPrefix(strconv.FormatFloat(result.PValue, 'f', 3, 64), "0"))
		}
	}
}
