package report

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/pkg/gof"
)

// The histogram's size in characters.
const (
	histogramBins = 28
	histogramRows = 4
)

// Histogram draws the samples of the statistic that tells most against the model,
// with the graph's value marked. It writes nothing if no statistic counts.
func Histogram(w io.Writer, r *gof.Result) error {
	s, ok := statisticNamed(r, r.Worst())
	h := figure.NewHistogram(s.Values, histogramBins)
	if !ok || len(h.Counts) == 0 || math.IsNaN(s.Observed) {
		return nil
	}
	// The axis has the bars from 0 to span, and the mark wherever it falls.
	wide := min(histogramBins/len(h.Counts), 3)
	span := wide * len(h.Counts)
	mark, cut := int(math.Floor((s.Observed-h.Low)/h.Width*float64(wide))), 0
	if h.Far(s.Observed) {
		mark, cut = span+6, span+2
		if s.Observed < h.Low {
			mark, cut = -7, -4
		}
	}
	left := max(-mark, 0)
	axis := []rune(strings.Repeat("─", left+max(span, mark+1)))
	axis[left+mark] = '▲'
	if cut != 0 {
		copy(axis[left+cut:], []rune("//"))
	}
	var p page
	digits := digitsFor(s.Observed, h.High()-h.Low)
	p.line("\n%s: %s from %s to %s, and the graph (▲) at %s", plain(s.Name), count(r.Samples, "sample"),
		number(slices.Min(s.Values), digits), number(slices.Max(s.Values), digits), number(s.Observed, digits))
	eighths, tallest := []rune(" ▁▂▃▄▅▆▇█"), slices.Max(h.Counts)
	for row := histogramRows - 1; row >= 0; row-- {
		line := strings.Repeat(" ", left)
		for _, samples := range h.Counts {
			height := (8*histogramRows*samples + tallest - 1) / tallest
			line += strings.Repeat(string(eighths[min(max(height-8*row, 0), 8)]), wide)
		}
		p.line("  %s", strings.TrimRight(line, " "))
	}
	p.line("  %s", string(axis))
	return p.flush(w)
}
