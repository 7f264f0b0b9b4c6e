package figure

import (
	"image/color"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The colours are Okabe and Ito's, which colour-blind readers can tell apart. All
// are opaque, as many journals ask.
var (
	ink      = color.RGBA{0x22, 0x26, 0x2b, 0xff} // text and axes
	Grey     = color.RGBA{0x9a, 0xa0, 0xa6, 0xff} // guides
	White    = color.RGBA{0xff, 0xff, 0xff, 0xff}
	Observed = color.RGBA{0xd5, 0x5e, 0x00, 0xff} // the network
	Model    = color.RGBA{0x00, 0x72, 0xb2, 0xff} // the model's samples
)

var palette = []color.RGBA{
	Model, Observed, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff},
	{0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, ink, {0xf0, 0xe4, 0x42, 0xff},
}

// Colour returns the colour of series i. After eight, the hues return in paler tints.
func Colour(i int) color.RGBA {
	return Tint(palette[i%len(palette)], []float64{1, 0.45, 0.72, 0.25}[i/len(palette)%4])
}

// Tint returns the colour at a strength from 0, which is white, to 1.
func Tint(c color.RGBA, strength float64) color.RGBA {
	mix := func(v uint8) uint8 { return uint8(255.5 - strength*float64(255-v)) }
	return color.RGBA{mix(c.R), mix(c.G), mix(c.B), 0xff}
}

// Sizes of type, in points.
const (
	headingSize = 11
	titleSize   = 10
	labelSize   = 9
	tickSize    = 8
)

func textStyle(size vg.Length, bold bool) text.Style {
	face := font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
	if bold {
		face.Weight = xfont.WeightBold
	}
	return text.Style{Color: ink, Font: face, Handler: plot.DefaultTextHandler}
}

// Text returns the style for a note inside a panel.
func Text() text.Style { return textStyle(tickSize, false) }

// New returns an empty panel with linear axes, and its legend at the top right.
// Any of the words may be empty.
func New(title, x, y string) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	restyle := func(style *text.Style, size vg.Length, bold bool) {
		style.Color, style.Font = ink, textStyle(size, bold).Font
	}
	p.Title.Text, p.Title.Padding = title, 4
	restyle(&p.Title.TextStyle, titleSize, true)
	p.X.Label.Text, p.Y.Label.Text = x, y
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		restyle(&axis.Label.TextStyle, labelSize, false)
		restyle(&axis.Tick.Label, tickSize, false)
		axis.Color, axis.Tick.Color = ink, ink
		axis.Padding, axis.Label.Padding, axis.Tick.Length = 3, 3, 3
		axis.Tick.Marker = roundTicks{}
	}
	restyle(&p.Legend.TextStyle, tickSize, false)
	p.Legend.Top, p.Legend.ThumbnailWidth, p.Legend.Padding = true, 14, 1
	return p
}

// Stroke returns a solid line's style.
func Stroke(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width}
}

// Printable spells out what cannot be seen or would disturb the text around it:
// control characters, marks of direction, and bytes that are not UTF-8.
func Printable(s string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point) || r == utf8.RuneError && size == 1 {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(s[:size]), `"`))
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}
