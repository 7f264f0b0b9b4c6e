// Package figure draws panels in one style, and writes a grid of them as SVG,
// PDF or PNG. Equal figures give equal bytes.
package figure

import (
	"bytes"
	"cmp"
	"html"
	"io"
	"math"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Format is a kind of image file, named by its extension.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PDF Format = "pdf"
	PNG Format = "png"
)

// FormatOf returns the format that a file's extension names.
func FormatOf(path string) (Format, error) {
	switch format := Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))); format {
	case SVG, PDF, PNG:
		return format, nil
	}
	return "", graph.Invalidf("%s: a figure's name must end in .svg, .pdf or .png", path)
}

// The default panel fits one column of a journal, and a phone.
const (
	PanelWidth  = 240 // in points
	panelHeight = 170
	margin      = 6
	dotsPerInch = 300
)

// Figure is a grid of panels, filled row by row.
type Figure struct {
	Title  string       // above the grid; may be empty
	Panels []*plot.Plot // a nil panel leaves a gap
	// Columns is the length of a row. By default all panels share one row.
	Columns int
	// Width and Height are those of one panel. They default to PanelWidth by 170 points.
	Width, Height vg.Length
}

// Write draws the figure in the given format.
func (f Figure) Write(w io.Writer, format Format) error {
	var err error
	width, height := f.size()
	switch format {
	case SVG:
		_, err = io.WriteString(w, `<?xml version="1.0" encoding="UTF-8"?>`+"\n"+f.Inline(f.Title))
	case PDF:
		fixPDF()
		canvas := pdfCanvas{vgpdf.New(width, height)}
		f.draw(canvas)
		_, err = canvas.WriteTo(w)
	case PNG:
		canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dotsPerInch))
		f.draw(canvas)
		_, err = vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
	default:
		err = graph.Invalidf("unknown image format %q; use svg, pdf or png", format)
	}
	return err
}

// Inline returns the figure as an svg element, with a description for those who
// cannot see it. All text in it is escaped.
func (f Figure) Inline(description string) string {
	canvas := vgsvg.New(f.size())
	f.draw(svgCanvas{canvas})
	var out bytes.Buffer
	_, _ = canvas.WriteTo(&out) // writing to a buffer cannot fail
	_, element, _ := strings.Cut(out.String(), "<svg ")
	// Escaped text holds no quotation mark, so only attributes can match.
	element = strings.NewReplacer(
		`"font-family:Liberation Sans;font-variant:normal;`, `"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
		`xlink:href="data:image/jpg;`, `preserveAspectRatio="none" style="image-rendering:pixelated" xlink:href="data:image/png;`,
	).Replace(element)
	return `<svg role="img" aria-label="` + html.EscapeString(Printable(description)) + `" ` + element
}

// svgCanvas keeps out the characters that XML forbids.
type svgCanvas struct{ *vgsvg.Canvas }

func (c svgCanvas) FillString(face font.Face, at vg.Point, text string) {
	if strings.TrimSpace(text) != "" {
		c.Canvas.FillString(face, at, Printable(text))
	}
}

func (f Figure) grid() (rows, columns int) {
	panels := max(len(f.Panels), 1)
	columns = min(cmp.Or(f.Columns, panels), panels)
	return (panels + columns - 1) / columns, columns
}

func (f Figure) heading() vg.Length {
	if f.Title == "" {
		return 0
	}
	return textStyle(headingSize, true).Height(f.Title) + 2*margin
}

func (f Figure) size() (width, height vg.Length) {
	rows, columns := f.grid()
	width = vg.Length(columns) * cmp.Or(f.Width, PanelWidth)
	return max(width, textStyle(headingSize, true).Width(f.Title)+2*margin), vg.Length(rows)*cmp.Or(f.Height, panelHeight) + f.heading()
}

func (f Figure) draw(canvas vg.CanvasSizer) {
	page := draw.New(canvas)
	page.SetColor(White)
	page.Fill(page.Path())
	heading := textStyle(headingSize, true)
	heading.YAlign = draw.YTop
	page.FillText(heading, vg.Point{X: margin, Y: page.Max.Y - margin/2}, f.Title)
	if len(f.Panels) == 0 {
		return
	}
	rows, columns := f.grid()
	panels := make([][]*plot.Plot, rows)
	for row := range panels {
		panels[row] = make([]*plot.Plot, columns)
	}
	for i, panel := range f.Panels {
		panels[i/columns][i%columns] = unlabelled(panel)
	}
	tiles := draw.Tiles{
		Rows: rows, Cols: columns, PadX: 2 * margin, PadY: 2 * margin,
		PadTop: margin + f.heading(), PadBottom: margin, PadLeft: margin, PadRight: margin,
	}
	for row, areas := range plot.Align(panels, tiles, page) {
		for column, area := range areas {
			if panel := panels[row][column]; panel != nil {
				panel.Draw(area)
				labelAxes(f.Panels[row*columns+column], area, panel.DataCanvas(area))
			}
		}
	}
}

// unlabelled returns a copy with blanks for the labels of its axes. The library makes
// room for a label at the mean of its axis's ends, which crushes a logarithmic plot.
func unlabelled(panel *plot.Plot) *plot.Plot {
	if panel == nil {
		return nil
	}
	blank := *panel
	for _, text := range []*string{&blank.X.Label.Text, &blank.Y.Label.Text} {
		if *text != "" {
			*text = strings.Repeat(" \n", strings.Count(*text, "\n")) + " "
		}
	}
	return &blank
}

func labelAxes(panel *plot.Plot, area, data draw.Canvas) {
	x, y, centre := panel.X.Label, panel.Y.Label, data.Center()
	area.FillText(x.TextStyle, vg.Point{X: centre.X, Y: area.Min.Y + x.TextStyle.FontExtents().Descent}, x.Text)
	left := area.Min.X + y.TextStyle.Height(y.Text) - y.TextStyle.FontExtents().Descent
	y.TextStyle.Rotation += math.Pi / 2
	area.FillText(y.TextStyle, vg.Point{X: left, Y: centre.Y}, y.Text)
}
