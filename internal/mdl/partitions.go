package mdl

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/graphspace/graphspace/internal/random"
)

// This file counts q(m, n), the ways to write m as a sum of at most n positive integers.

// exactTotal is the largest m whose q is counted exactly.
const exactTotal = 10_000

// split is the m and n of one q.
type split struct{ total, parts int64 }

// logPartitionsOf returns the sum of ln q. One row of counts serves them all.
func logPartitionsOf(splits []split) (nats float64) {
	var exact []split
	var largest int64
	for _, s := range splits {
		s.parts = min(s.parts, s.total)
		if s.total > exactTotal {
			nats += logPartitionsLarge(s)
		} else {
			exact, largest = append(exact, s), max(largest, s.total)
		}
	}
	slices.SortStableFunc(exact, func(a, b split) int { return cmp.Compare(a.parts, b.parts) })
	counts, parts := make([]float64, largest+1), 0
	counts[0] = 1
	for _, s := range exact {
		for int64(parts) < s.parts {
			parts++
			allowParts(counts, parts)
		}
		nats += math.Log(counts[s.total])
	}
	return nats
}

// allowParts turns q(·, n−1) into q(·, n). The counts stay below 10^107.
func allowParts(counts []float64, n int) {
	for m := n; m < len(counts); m++ {
		counts[m] += counts[m-n]
	}
}

func logPartitionsLarge(s split) float64 {
	m, n := float64(s.total), float64(s.parts)
	root := math.Sqrt(m)
	if n*n < root { // so few parts are all distinct
		return random.LogChoose(s.total-1, s.parts-1) - random.LogFactorial(s.parts)
	}
	logF, g := szekeres(n / root)
	return logF - math.Log(m) + root*g
}

// szekeres returns the functions of u = n/√m in q ≈ f·exp(g√m)/m (Szekeres 1953).
func szekeres(u float64) (logF, g float64) {
	v := u * min(u, math.Pi/math.Sqrt(6))
	for range 60 { // each step halves the error or better
		last := v
		v = u * math.Sqrt(real(mathext.Li2(complex(-math.Expm1(-v), 0))))
		if math.Abs(v-last) <= 1e-14*v {
			break
		}
	}
	rest := -math.Expm1(-v)
	logF = math.Log(v/(2*math.Sqrt2*math.Pi*u)) - math.Log(rest-u*u/2*math.Exp(-v))/2
	return logF, 2*v/u - u*math.Log(rest)
}
