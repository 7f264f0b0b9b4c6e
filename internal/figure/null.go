package figure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Histogram counts values in bins of one width.
type Histogram struct {
	Low, Width float64 // bin i starts at Low + i·Width
	Counts     []int
}

// NewHistogram sorts the finite values into at most so many bins. Where they lie on
// a lattice, as counts do, every bin spans the same number of its points, so that
// the bars show no false comb.
func NewHistogram(values []float64, bins int) Histogram {
	sorted := slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return math.IsNaN(x - x) })
	if len(sorted) == 0 {
		return Histogram{}
	}
	slices.Sort(sorted)
	low, high := sorted[0], sorted[len(sorted)-1]
	noise, step := 4e-16*max(-low, high), math.Inf(1)
	for i, x := range sorted[1:] {
		if gap := x - sorted[i]; gap > max(noise, 1e-7*(high-low)) {
			step = min(step, gap)
		}
	}
	if math.IsInf(step, 1) { // all are equal
		step = math.Abs(low) / 100
		if step == 0 {
			step = 0.01
		}
	}
	points := math.Round((high-low)/step) + 1
	h := Histogram{Low: low - step/2, Width: step * math.Ceil(points/float64(bins))}
	h.Counts = make([]int, min(int((high-h.Low)/h.Width)+1, bins))
	for _, x := range sorted {
		h.Counts[min(int((x-h.Low)/h.Width), len(h.Counts)-1)]++
	}
	return h
}

// High returns the end of the last bin.
func (h Histogram) High() float64 { return h.Low + h.Width*float64(len(h.Counts)) }

// Far says whether an axis that reached x would squeeze the bars out of shape.
func (h Histogram) Far(x float64) bool {
	return max(h.Low-x, x-h.High()) > 1.5*(h.High()-h.Low)
}

// Null returns a panel with the histogram of a statistic's samples, and the observed
// value marked unless it is NaN. The axis is broken where that value lies far away.
func Null(title, x string, samples []float64, observed float64) *plot.Plot {
	p := New(title, x, "samples")
	n := null{Histogram: barsOf(samples), observed: observed}
	if len(n.Counts) == 0 {
		return p
	}
	p.Y.Min, p.Y.Max = 0, 1.28*float64(slices.Max(n.Counts)) // with room for the note
	p.Y.Tick.Marker = roundTicks{whole: true, characters: 26}
	low, high := n.Low, n.High()
	if len(n.Counts) < 5 {
		low, high = low-n.Width, high+n.Width
	}
	p.X.Min, p.X.Max = low, high
	if !math.IsNaN(observed - observed) {
		n.describe(samples)
		n.broken = n.Far(observed)
		switch {
		case !n.broken:
			pad := (max(high, observed) - min(low, observed)) / 25
			p.X.Min, p.X.Max = min(low, observed-pad), max(high, observed+pad)
		case observed > high:
			p.X.Max += (high - low) * breakShare / (1 - breakShare)
		default:
			p.X.Min -= (high - low) * breakShare / (1 - breakShare)
		}
	}
	if n.broken {
		p.X.Tick.Marker = plot.ConstantTicks(roundTicks{characters: 33}.Ticks(low, high))
	}
	p.Add(n)
	return p
}

// Broken says whether Null would break its axis.
func Broken(samples []float64, observed float64) bool { return barsOf(samples).Far(observed) }

func barsOf(samples []float64) Histogram {
	return NewHistogram(samples, min(max(int(math.Sqrt(float64(len(samples)))), 8), 30))
}

// breakShare is the share of a broken axis that the bars leave free.
const breakShare = 0.26

type null struct {
	Histogram
	observed float64
	note     string
	broken   bool
}

func (n *null) describe(samples []float64) {
	mean, sd := stat.MeanStdDev(samples, nil)
	gap := math.Abs(n.observed - mean)
	power := int(math.Floor(math.Log10(max(n.Width, gap/100))))
	large := math.Abs(n.observed) >= 1e9 // written out, it would overrun the panel
	if n.observed == math.Round(n.observed) && gap >= n.Width && !large {
		power = 0
	} else if n.observed != 0 { // at least three digits
		power = min(power, int(math.Floor(math.Log10(math.Abs(n.observed))))-2)
	}
	if !large {
		power = min(power, 0)
	}
	n.note = "observed " + label(n.observed, power)
	if z := gap / sd; z >= 3 && len(n.Counts) > 1 {
		side := " s.d. above the mean"
		if n.observed < mean {
			side = " s.d. below the mean"
		}
		n.note += "\n" + label(z, min(int(math.Log10(z))-1, 0)) + side
	}
}

func (n null) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	for i, count := range n.Counts {
		if count == 0 {
			continue
		}
		// A lone sample in the tail must still be seen.
		left, right, top := x(n.Low+float64(i)*n.Width), x(n.Low+float64(i+1)*n.Width), max(y(float64(count)), y(0)+0.6)
		gap := min(0.25, (right-left)/10)
		c.SetColor(Tint(Model, 0.6))
		c.Fill(vg.Rectangle{Min: vg.Point{X: left + gap, Y: y(0)}, Max: vg.Point{X: right - gap, Y: top}}.Path())
	}
	if n.note == "" {
		return
	}
	at := x(n.observed)
	if n.broken {
		mark, cut := 0.2*breakShare, 0.65*breakShare
		if n.observed > n.Low {
			mark, cut = 1-mark, 1-cut
		}
		at = c.X(mark)
		cutAxis(c, vg.Point{X: c.X(cut), Y: c.Min.Y - p.X.Padding})
	}
	c.StrokeLine2(Stroke(Observed, 1.6), at, c.Min.Y-p.X.Padding, at, c.Max.Y)
	style, offset := Text(), vg.Length(4)
	style.Color, style.YAlign = Observed, draw.YTop
	if at > c.Center().X {
		style.XAlign, offset = draw.XRight, -offset
	}
	c.FillText(style, vg.Point{X: at + offset, Y: c.Max.Y}, n.note)
}

// cutAxis draws the two slashes that say a stretch of the axis is left out.
func cutAxis(c draw.Canvas, at vg.Point) {
	c.StrokeLine2(Stroke(White, 3), at.X-2, at.Y, at.X+2, at.Y)
	for _, x := range []vg.Length{at.X - 2, at.X + 2} {
		c.StrokeLine2(Stroke(ink, 0.7), x-2, at.Y-4, x+2, at.Y+4)
	}
}
