package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Envelope is a curve of the network, drawn over the band of the model's samples.
type Envelope struct {
	Points []Point // in order of X
	Dots   [][2]float64
	// Log makes both axes logarithmic. A curve is then broken where it is 0.
	Log bool
}

// Point is the curves at one X.
type Point struct{ X, Observed, Low, Median, High float64 }

// Panel draws the envelope.
func (e Envelope) Panel(title, x, y string) *plot.Plot {
	p := New(title, x, y)
	include := func(axis *plot.Axis, values ...float64) {
		for _, v := range values {
			if v > 0 || !e.Log {
				axis.Min, axis.Max = min(axis.Min, v), max(axis.Max, v)
			}
		}
	}
	whole := true
	for _, point := range e.Points {
		include(&p.X, point.X)
		include(&p.Y, point.Observed, point.Low, point.Median, point.High)
		whole = whole && point.X == math.Round(point.X)
	}
	for _, dot := range e.Dots {
		include(&p.X, dot[0])
		include(&p.Y, dot[1])
	}
	if e.Log {
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = p.X.Min/1.1, p.X.Max*1.1, p.Y.Min/1.3, p.Y.Max*1.3
		Log(&p.X)
		Log(&p.Y)
	} else {
		pad := max((p.X.Max-p.X.Min)/40, 0.5)
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = p.X.Min-pad, p.X.Max+pad, 0, 1.05*p.Y.Max
		p.X.Tick.Marker = roundTicks{whole: whole}
	}
	p.Add(e)
	return p
}

// Plot implements plot.Plotter.
func (e Envelope) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	at := func(a, b float64) vg.Point { return vg.Point{X: x(max(a, p.X.Min)), Y: y(max(b, p.Y.Min))} }
	var dots vg.Path
	for _, dot := range e.Dots {
		centre, half := at(dot[0], dot[1]), vg.Point{X: 0.55, Y: 0.55}
		dots = append(dots, vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}.Path()...)
	}
	c.SetColor(Tint(Grey, 0.6))
	if dots != nil {
		c.Fill(dots)
	}
	outline := make([]vg.Point, 2*len(e.Points))
	for i, point := range e.Points {
		outline[i], outline[len(outline)-1-i] = at(point.X, point.High), at(point.X, point.Low)
	}
	c.FillPolygon(Tint(Model, 0.28), outline)
	curve := func(colour color.Color, width, radius vg.Length, of func(Point) float64) {
		var run []vg.Point
		for _, point := range e.Points {
			if e.Log && of(point) <= 0 {
				c.StrokeLines(Stroke(colour, width), run)
				run = nil
				continue
			}
			run = append(run, at(point.X, of(point)))
			c.DrawGlyphNoClip(draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}, run[len(run)-1])
		}
		c.StrokeLines(Stroke(colour, width), run)
	}
	// The model's line is the wider, so that it shows where the two agree.
	curve(Model, 1.8, 0.9, func(p Point) float64 { return p.Median })
	curve(Observed, 0.9, 1.5, func(p Point) float64 { return p.Observed })
}
