package figure

import (
	"image"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Raster is a table of coloured cells, the first at the top left.
type Raster struct {
	Columns int
	Cells   []uint8 // row by row, as places in Palette
	Palette color.Palette
	// Borders cuts a square table into blocks: each is a share of its side.
	Borders []float64
}

// Ramp returns so many colours that run from white through c to a dark shade of it.
func Ramp(c color.RGBA, colours int) (ramp color.Palette) {
	for i := range colours {
		strength := 1.5 * float64(i) / float64(colours-1)
		shade := func(v uint8) uint8 { return uint8(float64(v) * (2 - strength)) }
		if strength <= 1 {
			ramp = append(ramp, Tint(c, strength))
		} else {
			ramp = append(ramp, color.RGBA{shade(c.R), shade(c.G), shade(c.B), 0xff})
		}
	}
	return ramp
}

// Panel draws the table. Its axes count the columns and rows, and have no marks.
func (r Raster) Panel(title, x, y string) *plot.Plot {
	p := New(title, x, y)
	p.X.Max, p.Y.Max = float64(r.Columns), float64(len(r.Cells)/r.Columns)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Padding, axis.Color, axis.Tick.Marker = 0, 0, Grey, plot.ConstantTicks{}
	}
	p.Add(r)
	return p
}

// Plot implements plot.Plotter.
func (r Raster) Plot(c draw.Canvas, _ *plot.Plot) {
	// Not every viewer can be told to keep a pixel's edges sharp, so a cell has several.
	rows := len(r.Cells) / r.Columns
	wide, high := int(math.Ceil(480/float64(r.Columns))), int(math.Ceil(480/float64(rows)))
	picture := image.NewPaletted(image.Rect(0, 0, wide*r.Columns, high*rows), r.Palette)
	picture.Pix = picture.Pix[:0]
	for row := range slices.Chunk(r.Cells, r.Columns) {
		line := make([]uint8, wide*r.Columns)
		for x := range line {
			line[x] = row[x/wide]
		}
		picture.Pix = append(picture.Pix, slices.Repeat(line, high)...)
	}
	c.DrawImage(c.Rectangle, picture)
	for _, border := range r.Borders {
		x, y := c.X(border), c.Y(1-border)
		c.StrokeLines(Stroke(Grey, 0.3), []vg.Point{{X: x, Y: c.Min.Y}, {X: x, Y: c.Max.Y}}, []vg.Point{{X: c.Min.X, Y: y}, {X: c.Max.X, Y: y}})
	}
	c.SetLineStyle(Stroke(Grey, 0.5))
	c.Stroke(c.Path())
}
