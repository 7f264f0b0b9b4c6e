package report

import (
	"math"
	"strconv"
)

func grouped[T int | int64](n T) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func count[T int | int64](n T, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

// number writes x with at least so many significant digits, and never rounds a
// whole part away.
func number(x float64, digits int) string {
	switch {
	case math.IsNaN(x):
		return "undefined"
	case x == 0:
		return "0"
	case math.Abs(x) < 1e15 && math.Round(math.Abs(x)) >= math.Pow10(digits-1):
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

func magnitude(x float64) int { return int(math.Floor(math.Log10(math.Abs(x)))) }

// digitsFor returns how many digits of x it takes to show differences of the given size.
func digitsFor(x, difference float64) int {
	if x == 0 || !(math.Abs(difference) > 0) || math.IsNaN(x) {
		return 4
	}
	return min(max(magnitude(x)-magnitude(difference)+2, 4), 16)
}

// percent writes a share, and rounds none up to 100% that is short of it.
func percent(share float64, digits int) string {
	if short := 1 - share; short > 1e-12 { // or else it is only rounding
		digits = max(digits, 1-magnitude(short))
	}
	return number(100*share, digits) + "%"
}

// pValue writes p with at least so many digits, and enough to show on which side of the level it lies.
func pValue(p, alpha float64, digits int) string {
	for digits < 16 && p != alpha && number(p, digits) == number(alpha, digits) {
		digits++
	}
	return number(p, digits)
}
