// Package stattest checks observed frequencies against a law, for tests.
package stattest

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// Level is the chance that one check fails although the law is right. There are
// some hundreds of checks, and a wrong law misses it by many orders of magnitude.
const Level = 1e-6

// Follows fails the test unless draws independent calls of draw fit the law, by
// Pearson's test. The law's weights need not add up to 1.
func Follows[K cmp.Ordered](t testing.TB, law map[K]float64, draws int, draw func(i int) K) {
	t.Helper()
	got := make(map[K]int)
	for i := range draws {
		outcome := draw(i)
		if law[outcome] == 0 {
			t.Fatalf("drew the impossible outcome %v", outcome)
		}
		got[outcome]++
	}
	outcomes := slices.Sorted(maps.Keys(law))
	var total float64
	for _, outcome := range outcomes {
		total += law[outcome]
	}
	// Rare outcomes share a cell, until it expects enough for the χ² law to hold.
	var expected, observed []float64
	for _, outcome := range outcomes {
		if len(expected) == 0 || expected[len(expected)-1] >= 20 {
			expected, observed = append(expected, 0), append(observed, 0)
		}
		expected[len(expected)-1] += law[outcome] / total * float64(draws)
		observed[len(observed)-1] += float64(got[outcome])
	}
	cells := len(expected)
	if cells > 1 && expected[cells-1] < 20 {
		cells--
		expected[cells-1] += expected[cells]
		observed[cells-1] += observed[cells]
	}
	var chi2 float64
	for i := range cells {
		chi2 += (observed[i] - expected[i]) * (observed[i] - expected[i]) / expected[i]
	}
	if cells == 1 {
		return
	}
	if p := (distuv.ChiSquared{K: float64(cells - 1)}).Survival(chi2); p < Level {
		t.Errorf("frequencies do not follow the law: χ² = %.1f on %d cells, p = %.2g", chi2, cells, p)
	}
}
