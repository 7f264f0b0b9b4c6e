package figure

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Score is how far the network lies from one model's samples.
type Score struct {
	Name    string
	Z       float64 // in standard deviations; infinite if the samples all agree, and NaN if there is only a Note
	Rejects bool    // the model
	Note    string
}

// Scores returns a panel with a row for each score. The axis reaches from −extent
// to extent, and turns logarithmic away from 0, so that both 2 and 2,000 can be read.
func Scores(title string, scores []Score, extent float64) *plot.Plot {
	p := New(title, "z", "")
	p.X.Max = math.Asinh(max(extent, 4)) * 1.5 // with room for a label
	p.X.Min, p.Y.Min, p.Y.Max = -p.X.Max, 0.4, float64(len(scores))+0.6
	marks, names := plot.ConstantTicks{{Label: "0"}}, plot.ConstantTicks{}
	stride := int(p.X.Max/8) + 1
	for power := stride; math.Asinh(math.Pow10(power)) < p.X.Max; power += stride {
		for _, z := range []float64{-math.Pow10(power), math.Pow10(power)} {
			marks = append(marks, plot.Tick{Value: math.Asinh(z), Label: label(z, power)})
		}
	}
	if p.X.Max < 6 {
		marks = append(marks, plot.Tick{Value: math.Asinh(-2), Label: label(-2, 0)}, plot.Tick{Value: math.Asinh(2), Label: "2"})
	}
	for i, s := range scores {
		names = append(names, plot.Tick{Value: float64(len(scores) - i), Label: s.Name})
	}
	p.X.Tick.Marker, p.Y.Tick.Marker, p.Y.Width, p.Y.Tick.Length = marks, names, 0, 0
	p.Add(scoreRows(scores))
	return p
}

type scoreRows []Score

func (rows scoreRows) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	c.SetColor(Tint(Model, 0.14))
	c.Fill(vg.Rectangle{Min: vg.Point{X: x(math.Asinh(-2)), Y: c.Min.Y}, Max: vg.Point{X: x(math.Asinh(2)), Y: c.Max.Y}}.Path())
	for i, s := range rows {
		style, at := Text(), vg.Point{X: x(0), Y: y(float64(len(rows) - i))}
		style.XAlign, style.YAlign = draw.XCenter, -0.3
		if math.IsNaN(s.Z) {
			style.Color = Tint(ink, 0.7)
			c.FillText(style, at, s.Note)
			continue
		}
		colour, text, limit := Model, "∞", p.X.Max/1.3
		if s.Rejects {
			colour = Observed
		}
		if !math.IsInf(s.Z, 0) {
			text = label(math.Abs(s.Z), min(int(math.Log10(max(math.Abs(s.Z), 1)))-1, 0))
		}
		end := vg.Point{X: x(min(max(math.Asinh(s.Z), -limit), limit)), Y: at.Y}
		c.StrokeLine2(Stroke(colour, 1), at.X, at.Y, end.X, end.Y)
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: colour, Radius: 2.6, Shape: draw.CircleGlyph{}}, end)
		style.XAlign, end.X = draw.XLeft, end.X+5
		if s.Z < 0 {
			style.XAlign, end.X, text = draw.XRight, end.X-10, "−"+text
		}
		c.FillText(style, end, text)
	}
}
