package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graph"
)

func written(t *testing.T, f Figure, format Format) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := f.Write(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// textOf fails unless the picture is well-formed XML with finite coordinates.
func textOf(t *testing.T, svg []byte) (text string) {
	t.Helper()
	if bytes.Contains(svg, []byte("NaN")) || bytes.Contains(svg, []byte("Inf")) {
		t.Errorf("the picture has a coordinate that is not finite:\n%s", svg)
	}
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text
		} else if err != nil {
			t.Fatal(err)
		}
		if data, ok := token.(xml.CharData); ok {
			text += string(data)
		}
	}
}

func TestEqualFiguresGiveEqualBytes(t *testing.T) {
	f := Figure{Title: "θ − 1", Panels: []*plot.Plot{Null("a", "x", []float64{1, 2, 2, 3}, 2.5), nil}, Width: 72, Height: 72}
	for format, start := range map[Format]string{SVG: "<?xml", PDF: "%PDF", PNG: "\x89PNG"} {
		if first := written(t, f, format); !bytes.HasPrefix(first, []byte(start)) || !bytes.Equal(first, written(t, f, format)) {
			t.Errorf("%s starts with %.8q, or differs the second time", format, first)
		}
	}
	if pdf := written(t, f, PDF); bytes.Count(pdf, []byte("(D:19700101")) != 2 {
		t.Error("the PDF's dates are not fixed")
	}
	if size, err := png.DecodeConfig(bytes.NewReader(written(t, f, PNG))); err != nil || size.Width != 2*dotsPerInch {
		t.Errorf("two inches are %d dots: %v", size.Width, err)
	}
	if format, err := FormatOf("a.b/Null.PDF"); format != PDF || err != nil {
		t.Errorf("got %q, %v", format, err)
	}
	if _, err := FormatOf("null.jpg"); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func TestLabelsStayText(t *testing.T) {
	label := "</text><script>&\"\x00\xff\u202e\ufffe"
	text := textOf(t, written(t, Figure{Title: label, Panels: []*plot.Plot{Scores(label, []Score{{Name: label, Z: 1}}, 1)}}, SVG))
	if want := `</text><script>&"\x00\xff\u202e\ufffe`; strings.Count(text, want) != 3 {
		t.Errorf("the text is %q", text)
	}
}

func TestNullSaysWhereTheGraphLies(t *testing.T) {
	spread := []float64{-1, 0, 1}
	for _, c := range []struct {
		samples  []float64
		observed float64
		want     string
		broken   bool
	}{
		{spread, 0.5, "observed 0.500", false},
		{spread, 700, "700 s.d. above", true},
		{spread, -1e9, "s.d. below", true},
		{[]float64{0.99999 - 1e-12, 0.99999, 0.99999 + 1e-12}, 0.99999 + 2e-12, "observed 0.999990000002", false},
		{[]float64{0, 0}, 3, "observed 3", true},
		{[]float64{0, 0}, 0, "observed 0", false},
		{spread, math.NaN(), "samples", false},
		{nil, math.NaN(), "samples", false},
	} {
		text := textOf(t, written(t, Figure{Panels: []*plot.Plot{Null("", "", c.samples, c.observed)}}, SVG))
		if !strings.Contains(text, c.want) || Broken(c.samples, c.observed) != c.broken {
			t.Errorf("%v against %v: broken is %v, and the text %q", c.observed, c.samples, !c.broken, strings.Fields(text))
		}
	}
}

func TestCountsMakeNoComb(t *testing.T) {
	var values []float64
	for i := range 45 {
		values = append(values, float64(i)/7)
	}
	if h := NewHistogram(values, 20); !slices.Equal(h.Counts, slices.Repeat([]int{3}, 15)) {
		t.Errorf("evenly spread values give the bars %v", h.Counts)
	}
}

func TestTicksSayWhereTheyAre(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(-10, 10).Draw(t, "digits") * math.Pow10(rapid.IntRange(-12, 15).Draw(t, "size"))
		span := max(math.Abs(low), 1e-20) * rapid.Float64Range(1, 10).Draw(t, "share") * math.Pow10(rapid.IntRange(-13, 2).Draw(t, "narrowness"))
		ticks := roundTicks{}.Ticks(low, low+span)
		if len(ticks) < 2 || len(ticks) > 8 {
			t.Fatalf("from %g over %g: %v", low, span, ticks)
		}
		for _, tick := range ticks {
			said, err := strconv.ParseFloat(strings.ReplaceAll(tick.Label, "−", "-"), 64)
			if err != nil || math.Abs(said-tick.Value) > span/100 {
				t.Fatalf("the mark at %g says %s", tick.Value, tick.Label)
			}
		}
	})
}

func TestEnvelopesBearZeros(t *testing.T) {
	for _, points := range [][]Point{nil, {{X: 1}}, {{1, 1, 0, 0.5, 1}, {10, 0, 0, 0, 0.1}, {100, 0.01, 0, 0, 0}}} {
		for _, log := range []bool{false, true} {
			panel := Envelope{Points: points, Log: log}.Panel("", "across", "up")
			if text := textOf(t, written(t, Figure{Panels: []*plot.Plot{panel}}, SVG)); !strings.Contains(text, "across") || !strings.Contains(text, "up") {
				t.Errorf("the axes lack their labels: %q", text)
			}
		}
	}
}
