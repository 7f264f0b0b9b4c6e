package mdl

import (
	"math"
	"testing"
)

func logPartitions(m, n int64) float64 { return logPartitionsOf([]split{{m, n}}) }

func TestPartitionsAreCountedExactly(t *testing.T) {
	var all []split
	var total float64
	for s, want := range map[split]float64{
		{0, 5}: 1, {7, 3}: 8, {9, 1}: 1, {100, 500}: 190569292,
		{10_000, 2}: 5001, {9997, 3}: math.Round(1e8 / 12), // the nearest integer to (m+3)²/12
	} {
		if got := logPartitions(s.total, s.parts); math.Abs(got-math.Log(want)) > 1e-12 {
			t.Errorf("q%v = %g, want %g", s, math.Exp(got), want)
		}
		all, total = append(all, s), total+math.Log(want)
	}
	if got := logPartitionsOf(all); math.Abs(got-total) > 1e-12 {
		t.Errorf("together they give %g, want %g", got, total)
	}
}

func TestApproximatePartitions(t *testing.T) {
	for _, n := range []int64{1, 2, 3, 9, 10, 40, 70, 300, 3000} {
		for _, m := range []int64{100, smallTotal - 1, smallTotal, 2000, exactTotal} {
			if got, want := sharedTables().partitions(m, n), logPartitions(m, n); math.Abs(got-want) > 0.06 {
				t.Errorf("the search's ln q(%d, %d) is %g, want %g", m, n, got, want)
			}
		}
		if got, want := logPartitionsLarge(split{exactTotal, n}), logPartitions(exactTotal, n); math.Abs(got-want) > 0.06 {
			t.Errorf("the approximate ln q(%d, %d) is %g, want %g", exactTotal, n, got, want)
		}
		for _, m := range []int64{1e6, 1e10, 2e15} {
			if got, want := sharedTables().partitions(m, n), logPartitions(m, n); !(math.Abs(got-want) < 0.3+1e-4*want) {
				t.Errorf("the search's ln q(%d, %d) is %g, and the length's %g", m, n, got, want)
			}
		}
	}
}
