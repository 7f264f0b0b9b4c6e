package gof

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func pValue(tail Tail, columns ...[]float64) float64 {
	var rankings []ranking
	for _, values := range columns {
		rankings = append(rankings, newRanking(slices.Clone(values), 1e-12, tail))
	}
	highest := combine(rankings)
	if highest == nil {
		return 1
	}
	return rank(highest, highest[0])
}

func TestPValues(t *testing.T) {
	beyond := make([]float64, 100)
	for i := range beyond {
		beyond[i] = float64(i % 7)
	}
	beyond[0] = 50
	for _, c := range []struct {
		name   string
		values []float64
		tail   Tail
		want   float64
	}{
		{"beyond all 99", beyond, Both, 0.01},
		{"beyond all 99, on the side that counts", beyond, Greater, 0.01},
		{"beyond all 99, on the other side", beyond, Less, 1},
		{"tied with all", slices.Repeat([]float64{0.3}, 100), Both, 1},
		{"tied within rounding", []float64{math.Nextafter(0.3, 1), 0.3, 0.3, 0.3}, Both, 1},
		{"tied with the mirror image", []float64{0.1, 0.2, 0.2, 0.2, 0.3}, Both, 0.4},
		{"a tiny difference that is real", []float64{1 + 1e-9, 1, 1, 1}, Both, 0.25},
		{"an undefined sample still counts", []float64{9, 1, math.NaN(), 2}, Both, 0.25},
	} {
		if got := pValue(c.tail, c.values); got != c.want {
			t.Errorf("%s: p = %g, want %g", c.name, got, c.want)
		}
	}
}

func TestALargeStatisticDoesNotBluntTheOthers(t *testing.T) {
	telling, large := make([]float64, 100), make([]float64, 100)
	for i := range telling {
		telling[i], large[i] = float64(i%5), 1e13+float64(i%2*30)
	}
	telling[0] = 7
	if got := pValue(Both, telling, large); got != 0.01 {
		t.Errorf("p = %g, want 0.01", got)
	}
}

// The definition: θ*_j is θ with sample j in the observed graph's place.
func TestRankIsThatOfTheta(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := rapid.SliceOfN(rapid.IntRange(-5, 5), 2, 30).Draw(t, "values")
		var values []float64
		total := 0
		for _, x := range whole {
			values, total = append(values, float64(x)/10), total+x
		}
		q, reaching := len(whole)-1, 0
		for _, x := range whole {
			// q·θ, in integers.
			if theta, star := total-whole[0]-q*whole[0], total-x-q*x; star*star >= theta*theta {
				reaching++
			}
		}
		if got, want := pValue(Both, values), float64(reaching)/float64(q+1); got != want {
			t.Fatalf("p = %g, want %g", got, want)
		}
	})
}

// Whatever the values, at most k of the q+1 graphs would get p ≤ k/(q+1) as the observed one.
func TestCombinedPValueIsExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		graphs := rapid.IntRange(2, 12).Draw(t, "graphs")
		value := rapid.SampledFrom([]float64{0, 0.1, 0.2, 0.3, -7, 1e9, math.NaN()})
		columns := rapid.SliceOfN(rapid.SliceOfN(value, graphs, graphs), 1, 4).Draw(t, "columns")
		tail := rapid.SampledFrom([]Tail{Both, Greater, Less}).Draw(t, "tail")
		var pValues []float64
		for range graphs {
			pValues = append(pValues, pValue(tail, columns...))
			for c, values := range columns {
				columns[c] = append(values[1:], values[0])
			}
		}
		slices.Sort(pValues)
		for k, p := range pValues {
			if p < float64(k+1)/float64(graphs) {
				t.Fatalf("p-values %v", pValues)
			}
		}
	})
}

func TestMixingIsJudgedAgainstItsStandardError(t *testing.T) {
	noisy := func(mean float64) []float64 { return slices.Repeat([]float64{mean - 0.01, mean + 0.01}, 16) }
	if _, warnings := mixing(noisy(0.205), noisy(0.2)); warnings != nil {
		t.Error("a gap of two standard errors was taken for poor mixing")
	}
	if m, warnings := mixing(noisy(0.22), noisy(0.2)); warnings == nil || math.Abs(m.Surviving-0.22)+math.Abs(m.Expected-0.2) > 1e-12 {
		t.Errorf("a gap of eight standard errors gave %+v and %v", m, warnings)
	}
}
