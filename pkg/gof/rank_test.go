package gof

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/random"
)

func pValue(tail Tail, columns ...[]float64) float64 {
	var rankings []ranking
	for _, values := range columns {
		rankings = append(rankings, newRanking(slices.Clone(values), 1e-12, tail))
	}
	return slices.Min(adjust(rankings))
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

func TestContinuousRanks(t *testing.T) {
	got := continuousRanks([]float64{5, -3, 1, 2, 2, 9}, 1)
	want := []float64{4 + 3.0/7, math.Exp(-4.0 / 9), 1 + 4.0/5, 3, 3, 5.5}
	if !floats.EqualApprox(got, want, 1e-15) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func normals(graphs int, rng *random.Stream) []float64 {
	values := make([]float64, graphs)
	for i := range values {
		values[i] = rng.Normal()
	}
	return values
}

// By the largest |z|, each sample that differs in a count would tie with the graph or beat it.
func TestNearlyConstantCountsDoNotBuryAMisfit(t *testing.T) {
	rng := random.For(1, random.Samples, 0)
	columns := [][]float64{normals(100, &rng)}
	columns[0][0] = 12
	for differing := 1; differing <= 20; differing++ {
		count := slices.Repeat([]float64{1}, 100)
		count[differing] = 2
		columns = append(columns, count)
	}
	if p := pValue(Both, columns...); p != 0.01 {
		t.Errorf("p = %g, want 0.01", p)
	}
	// A regression parts the ties of each count by a little.
	scores := newRegression(100)
	scores.include(normals(100, &rng))
	var rankings []ranking
	for _, values := range columns {
		r, _ := newRanking(values, 0, Both).regressed(scores, 0)
		rankings = append(rankings, r)
	}
	if p := slices.Min(adjust(rankings)); p != 0.01 {
		t.Errorf("after a regression p = %g, want 0.01", p)
	}
}

func TestRegressionAgreesWithTheHatMatrix(t *testing.T) {
	const graphs = 30
	rng := random.For(2, random.Samples, 0)
	a, b, y := normals(graphs, &rng), normals(graphs, &rng), normals(graphs, &rng)
	r, x := newRegression(graphs), mat.NewDense(graphs, 3, nil)
	for k, column := range [][]float64{slices.Repeat([]float64{7}, graphs), a, b} {
		x.SetCol(k, column)
		r.include(column)
	}
	sum := floats.AddScaledTo(make([]float64, graphs), a, 1e6, b)
	r.include(sum)
	if len(r.basis) != 2 || r.moved(sum) != nil {
		t.Errorf("a constant or a sum of the scores counts: there are %d columns", len(r.basis))
	}
	var gram, inverse, hat mat.Dense
	gram.Mul(x.T(), x)
	if err := inverse.Inverse(&gram); err != nil {
		t.Fatal(err)
	}
	hat.Product(x, &inverse, x.T())
	residual := func(i int) float64 { return (y[i] - floats.Dot(hat.RawRowView(i), y)) / math.Sqrt(1-hat.At(i, i)) }
	for i, got := range r.moved(y) {
		if want := y[0] + residual(i) - residual(0); math.Abs(got-want) > 1e-12 {
			t.Errorf("graph %d moves to %g, want %g", i, got, want)
		}
	}
}

func TestOnlyFarScoresExtrapolate(t *testing.T) {
	rng := random.For(3, random.Samples, 0)
	for own, want := range map[float64]bool{0: false, 4: false, 12: true} {
		score, r := normals(200, &rng), newRegression(200)
		score[0] = own
		r.include(score)
		if r.extrapolates() != want {
			t.Errorf("a score of %g extrapolates: %t", own, !want)
		}
	}
}
