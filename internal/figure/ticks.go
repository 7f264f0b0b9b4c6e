package figure

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/plot"
)

// roundTicks marks a linear axis at round numbers, with as many digits as tell them
// apart: EDEV may be 0.99999 and vary in its twelfth place.
type roundTicks struct {
	whole      bool // mark only whole numbers
	characters int  // that fit along the axis; 0 suits the default panel
}

// Ticks implements plot.Ticker.
func (t roundTicks) Ticks(low, high float64) []plot.Tick {
	// Steps finer than this would be lost in rounding.
	least := max((high-low)/7, 1e-15*max(-low, high))
	if t.whole {
		least = max(least, 1)
	}
	if !(least > 0) || math.IsInf(least, 0) {
		return nil
	}
	var finer []plot.Tick
	for power := int(math.Floor(math.Log10(least))); ; power++ {
		for _, multiple := range []float64{1, 2, 5} {
			step := multiple * math.Pow10(power)
			if step < least {
				continue
			}
			var ticks []plot.Tick
			length := 0
			for k := math.Ceil(low/step - 1e-9); k <= high/step+1e-9; k++ {
				ticks = append(ticks, plot.Tick{Value: min(max(k*step, low), high), Label: label(k*step, power)})
				length += utf8.RuneCountInString(ticks[len(ticks)-1].Label) + 2
			}
			switch {
			case len(ticks) < 2 && finer != nil: // one mark gives no scale
				return []plot.Tick{finer[0], finer[len(finer)-1]}
			case len(ticks) <= 2 || length <= cmp.Or(t.characters, 44):
				return ticks
			}
			finer = ticks
		}
	}
}

// label writes x to the place of 10^power.
func label(x float64, power int) string {
	var text string
	switch size := math.Abs(x); {
	case size < math.Pow10(power)/2:
		return "0"
	case size < 1e-4 || size >= 1e6 && power >= 4:
		digits := max(int(math.Floor(math.Log10(size)+1e-9))-power, 0)
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits, 64), "e")
		n, _ := strconv.Atoi(exponent)
		text = mantissa + "e" + strconv.Itoa(n)
	default:
		text = strconv.FormatFloat(x, 'f', max(-power, 0), 64)
	}
	return strings.ReplaceAll(text, "-", "−")
}

// Log makes an axis logarithmic. Call it once the data are added, and add only positive values.
func Log(axis *plot.Axis) {
	if !(axis.Min > 0 && axis.Min <= axis.Max) {
		axis.Min, axis.Max = 1, 10
	} else if axis.Min == axis.Max {
		axis.Min, axis.Max = axis.Min/2, axis.Max*2
	}
	axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(logTicks)
}

func logTicks(low, high float64) (ticks []plot.Tick) {
	decades := math.Log10(high / low)
	if decades < 0.8 {
		return roundTicks{}.Ticks(low, high)
	}
	stride := int(decades/6) + 1
	for power := int(math.Floor(math.Log10(low))); math.Pow10(power) <= high; power++ {
		for _, multiple := range []float64{1, 2, 5} {
			tick := plot.Tick{Value: multiple * math.Pow10(power)}
			if multiple == 1 && power%stride == 0 || decades < 2.2 {
				tick.Label = label(tick.Value, power)
			}
			if tick.Value >= low && tick.Value <= high && (multiple == 1 || stride == 1) {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}
