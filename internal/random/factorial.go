package random

import "math"

// LogFactorial returns ln n!.
func LogFactorial(n int64) float64 {
	if n < 2 {
		return 0
	}
	x := float64(n)
	return x*math.Log(x) - x + LogFactorialRemainder(x)
}

// LogFactorialRemainder returns ln x! − (x ln x − x), for an x that is whole or large.
func LogFactorialRemainder(x float64) float64 {
	if x == 0 {
		return 0
	}
	return math.Log(x)/2 + halfLogTwoPi + stirlingError(x)
}

// LogFactorialRatio returns ln((n+d)!/n!). It stays accurate where n is so
// large that the difference of two LogFactorials is noise.
func LogFactorialRatio(n, d int64) float64 {
	x := float64(n + 1)
	return float64(d)*math.Log(x) + logGammaRemainder(x, float64(d))
}

// LogChoose returns the logarithm of the number of ways to choose k of n.
func LogChoose(n, k int64) float64 {
	k = min(k, n-k)
	return LogFactorialRatio(n-k, k) - LogFactorial(k)
}

// logGammaRemainder returns ln Γ(x+d) − ln Γ(x) − d·ln x, for whole x and x+d from 1.
func logGammaRemainder(x, d float64) float64 {
	return (x+d-0.5)*logStep(x, d) - d + stirlingError(x+d) - stirlingError(x)
}

// logQuotient returns ln(x/y).
func logQuotient(x, y float64) float64 { return logStep(y, x-y) }

// logStep returns ln(1 + d/x), by the series of 2·atanh when d is small beside x.
func logStep(x, d float64) float64 {
	v := d / (2*x + d)
	if s := v * v; s < 0.004 {
		return v * (2 + s*(2.0/3+s*(2.0/5+s*(2.0/7+s*(2.0/9+s*(2.0/11+s*(2.0/13)))))))
	}
	return math.Log((x + d) / x)
}

const halfLogTwoPi = 0.9189385332046728

// stirlingError returns ln x! less Stirling's formula, for a whole x from 1.
func stirlingError(x float64) float64 {
	if x < float64(len(stirlingErrors)) {
		return stirlingErrors[int(x)]
	}
	r := 1 / x
	return r * (1.0/12 - r*r*(1.0/360-r*r*(1.0/1260)))
}

var stirlingErrors = func() (table [64]float64) {
	for n := 1; n < len(table); n++ {
		x := float64(n)
		exact, _ := math.Lgamma(x + 1)
		table[n] = exact - (x+0.5)*math.Log(x) + x - halfLogTwoPi
	}
	return table
}()
