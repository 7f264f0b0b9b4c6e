package figure

import (
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

// pdfCanvas draws text as outlines. The canvas beneath it knows one code page,
// which lacks Greek and the minus sign, and would embed whole fonts.
type pdfCanvas struct{ *vgpdf.Canvas }

// fixPDF keeps the time of day and the order of maps out of the file.
var fixPDF = sync.OnceFunc(func() {
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
})

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	var (
		buffer  sfnt.Buffer
		outline vg.Path
		pen     vg.Point
	)
	em := fixed.I(int(face.Face.UnitsPerEm()))
	scale := face.Font.Size / vg.Length(em)
	for i, r := range text {
		// A character that the font lacks gets glyph 0, an empty box.
		glyph, _ := face.Face.GlyphIndex(&buffer, r)
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		left := at.X + face.Width(text[:i]+string(r)) - face.Width(string(r)) // with kerning
		for _, segment := range segments {
			var p [3]vg.Point
			for j, arg := range segment.Args {
				p[j] = vg.Point{X: left + scale*vg.Length(arg.X), Y: at.Y - scale*vg.Length(arg.Y)}
			}
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				outline.Move(p[0])
			case sfnt.SegmentOpLineTo:
				outline.Line(p[0])
			case sfnt.SegmentOpQuadTo: // PDF has only cubic curves
				outline.CubeTo(pen.Add(p[0].Scale(2)).Scale(1.0/3), p[1].Add(p[0].Scale(2)).Scale(1.0/3), p[1])
			case sfnt.SegmentOpCubeTo:
				outline.CubeTo(p[0], p[1], p[2])
			}
			pen = outline[len(outline)-1].Pos
		}
	}
	if len(outline) > 0 {
		c.Fill(outline)
	}
}
