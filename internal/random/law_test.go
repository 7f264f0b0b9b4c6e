package random

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/stattest"
)

// logFalling is ln n(n−1)…(n−k+1) for every k up to most, by plain summation.
func logFalling(n, most int64) []float64 {
	sums := make([]float64, most+1)
	for k := range most {
		sums[k+1] = sums[k] + math.Log(float64(max(n-k, 0)))
	}
	return sums
}

func hypergeometricWeights(population, marked, drawn int64) map[int64]float64 {
	hit, miss := logFalling(marked, drawn), logFalling(population-marked, drawn)
	ways, all := logFalling(drawn, drawn), logFalling(population, drawn)
	law := make(map[int64]float64)
	for k := range drawn + 1 {
		law[k] = math.Exp(hit[k] + miss[drawn-k] + ways[k] + ways[drawn-k] - ways[drawn] - all[drawn])
	}
	return law
}

func binomialWeights(n int64, p float64) map[int64]float64 {
	most := min(n, 20_000)
	ways := logFalling(n, most)
	law := make(map[int64]float64)
	for k := range most + 1 {
		factorial, _ := math.Lgamma(float64(k + 1))
		law[k] = math.Exp(ways[k] - factorial + float64(k)*math.Log(p) + float64(n-k)*math.Log1p(-p))
	}
	return law
}

func poissonWeights(mean float64) map[int64]float64 {
	// Ratios from the mode keep the digits that a difference of large logarithms would lose.
	mode := int64(mean)
	law := map[int64]float64{mode: distuv.Poisson{Lambda: mean}.Prob(float64(mode))}
	for k := mode; law[k] > 1e-280; k++ {
		law[k+1] = law[k] * mean / float64(k+1)
	}
	for k := mode; k > 0 && law[k] > 1e-280; k-- {
		law[k-1] = law[k] * float64(k) / mean
	}
	return law
}

var (
	poissons  = []float64{1e-90, 1e-12, 1e-3, 0.12, 0.7, 1, 5, 11.99, 12, 40.5, 127.9, 128, 1279, 1281, 2600, 1e5}
	binomials = []struct {
		n int64
		p float64
	}{{1, 0.5}, {5, 0.3}, {40, 0.97}, {100, 0.01}, {513, 0.5}, {1200, 0.1}, {1430, 0.1}, {10_000, 0.9}, {1e7, 1e-12}, {1e15, 3e-15}, {1e12, 1.01e-10}, {1e12, 1.29e-10}, {2e17, 1e-14}}
	hypergeometrics = [][3]int64{{1, 1, 1}, {5, 2, 3}, {10, 9, 8}, {40, 20, 20}, {100, 17, 17}, {1000, 950, 300}, {1700, 850, 850}, {2100, 1050, 1050}, {5000, 900, 900}, {1e6, 1e5, 5000}, {1e7, 3, 2}, {1e15, 1e13, 2000}}
)

func TestDrawsFollowTheirLaws(t *testing.T) {
	s := For(1, Samples, 0)
	for _, c := range binomials {
		stattest.Follows(t, binomialWeights(c.n, c.p), 100_000, func(int) int64 { return s.Binomial(c.n, c.p) })
	}
	for _, c := range hypergeometrics {
		stattest.Follows(t, hypergeometricWeights(c[0], c[1], c[2]), 100_000, func(int) int64 { return s.Hypergeometric(c[0], c[1], c[2]) })
	}
	for _, mean := range poissons {
		stattest.Follows(t, poissonWeights(mean), 100_000, func(int) int64 { return s.Poisson(mean) })
	}
	if k := s.Poisson(0); k != 0 {
		t.Errorf("a mean of 0 gives %d", k)
	}
}

func TestHugeDrawsAreNormal(t *testing.T) {
	s := For(1, Samples, 0)
	const n = 1_000_000_000_000_000
	percentile := func(x int64, mean, variance float64) int {
		return int(100 * distuv.Normal{Mu: mean, Sigma: math.Sqrt(variance)}.CDF(float64(x)))
	}
	stattest.Follows(t, uniform(100), 100_000, func(int) int { return percentile(s.Binomial(n, 0.3), 0.3*n, 0.21*n) })
	stattest.Follows(t, uniform(100), 100_000, func(int) int { return percentile(s.Hypergeometric(n, n/2, n/5), n/10, n*0.04) })
	stattest.Follows(t, uniform(100), 100_000, func(int) int { return percentile(s.Poisson(n/2), n/2, n/2) })
}

// The ratio-of-uniforms method is exact only if its hat covers the law and its bounds hold.
func TestHatCoversTheLaw(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		population := rapid.Int64Range(2, 2000).Draw(t, "population")
		marked, drawn := rapid.Int64Range(1, population/2).Draw(t, "marked"), rapid.Int64Range(1, population/2).Draw(t, "drawn")
		p := float64(marked) / float64(population)
		for l, weights := range map[Law]map[int64]float64{
			HypergeometricLaw(population, marked, drawn): hypergeometricWeights(population, marked, drawn),
			BinomialLaw(drawn, p):                        binomialWeights(drawn, p),
			PoissonLaw(float64(drawn) * p):               poissonWeights(float64(drawn) * p),
		} {
			centre, width := l.hat(l.Mean())
			for k, weight := range weights {
				height := math.Sqrt(weight / weights[int64(l.mode())])
				if reach := max(float64(k+1)-centre, centre-float64(k)); height > 1+1e-9 || height*reach > width/2 {
					t.Fatalf("%+v: the hat misses %d", l, k)
				}
				if height < 1e-100 {
					continue
				}
				rough, slack := l.roughLogRatio(l.mode(), float64(k))
				if exact := l.logRatio(l.mode(), float64(k)-l.mode()); math.Abs(exact-2*math.Log(height)) > 1e-8 || math.Abs(rough-exact) > slack+1e-9 {
					t.Fatalf("%+v at %d: the log ratio is %g, not %g or %g ± %g", l, k, 2*math.Log(height), exact, rough, slack)
				}
			}
		}
	})
}

func checkExpectations(t *testing.T, l Law, weights map[int64]float64) {
	t.Helper()
	expect := func(f func(k float64) float64) float64 {
		var sum, mass float64
		for k, p := range weights {
			sum, mass = sum+p*f(float64(k)), mass+p
		}
		return sum / mass
	}
	mean, sd := l.Mean(), math.Sqrt(l.variance())
	check := func(what string, got, want float64) {
		if !(math.Abs(got-want) <= 1e-10*want) {
			t.Errorf("%+v: %s = %.15g, want %.15g", l, what, got, want)
		}
	}
	check("mean", mean, expect(func(k float64) float64 { return k }))
	for z := -12.0; z <= 12; z += 0.5 {
		w := max(1, math.Round(mean+z*sd))
		check(fmt.Sprintf("E min(%g, X)", w), l.ExpectedMin(int64(w)), expect(func(k float64) float64 { return min(w, k) }))
		check(fmt.Sprintf("the quick E min(%g, X)", w), l.QuickExpectedMin(int64(w)), l.ExpectedMin(int64(w)))
	}
	check("E min(mean, X)", l.ExpectedMinWithMean(), expect(func(k float64) float64 { return min(mean, k) }))
	if mean > 1 {
		check("E ln X!", l.LogFactorialExcess()+mean*math.Log(mean)-mean, expect(func(k float64) float64 { x, _ := math.Lgamma(k + 1); return x }))
	}
}

func TestExpectationsMatchPlainSums(t *testing.T) {
	for _, c := range binomials {
		checkExpectations(t, BinomialLaw(c.n, c.p), binomialWeights(c.n, c.p))
	}
	for _, c := range hypergeometrics {
		checkExpectations(t, HypergeometricLaw(c[0], c[1], c[2]), hypergeometricWeights(c[0], c[1], c[2]))
	}
	for _, mean := range poissons {
		checkExpectations(t, PoissonLaw(mean), poissonWeights(mean))
	}
	checkExpectations(t, PoissonLaw(0), map[int64]float64{0: 1})
	checkExpectations(t, BinomialLaw(7, 1), map[int64]float64{7: 1})
	checkExpectations(t, BinomialLaw(7, 0), map[int64]float64{0: 1})
}

// For a whole mean m, E min(m, X) = m − m·P(m). The entropy has known series at both ends.
func TestPoissonClosedForms(t *testing.T) {
	for _, m := range []float64{1e6, 1e9, 1e12, 1e15} {
		l, atMean := PoissonLaw(m), math.Exp(-1/(12*m))/math.Sqrt(2*math.Pi*m)
		if got, want := m-l.ExpectedMin(int64(m)), m*atMean; math.Abs(got-want) > 1e-9*want+2e-16*m {
			t.Errorf("with mean %g, E (m − X)+ = %.15g, want %.15g", m, got, want)
		}
		if got, want := l.LogFactorialExcess(), math.Log(2*math.Pi*math.E*m)/2-1/(12*m); math.Abs(got-want) > 1e-12 {
			t.Errorf("with mean %g, the entropy is %.15g, want %.15g", m, got, want)
		}
	}
	for _, m := range []float64{1e-200, 1e-30, 1e-13} {
		l := PoissonLaw(m)
		if got, want := l.LogFactorialExcess(), m*(1-math.Log(m)); math.Abs(got-want) > 1e-12*want || l.Mean() != m || l.variance() != m {
			t.Errorf("with mean %g, the entropy is %.15g, want %.15g", m, got, want)
		}
	}
}

func TestLogChoose(t *testing.T) {
	for _, c := range [][2]int64{{1, 0}, {5, 5}, {10, 3}, {70, 64}, {5000, 2000}, {2e17, 1000}} {
		want := logFalling(c[0], c[1])[c[1]] - logFalling(c[1], c[1])[c[1]]
		if got := LogChoose(c[0], c[1]); math.Abs(got-want) > 1e-12*(1+want) {
			t.Errorf("LogChoose%v = %v, want %v", c, got, want)
		}
	}
}

func TestShift(t *testing.T) {
	s := For(1, Samples, 0)
	for _, c := range [][2][3]int64{{{1, 1, 1}, {0, 0, 0}}, {{0, 5, 9}, {0, 3, 3}}, {{40, 2, 900}, {7, 30, 11}}, {{500, 600, 700}, {0, 0, 9000}}} {
		logs, law := make(map[int64]float64), make(map[int64]float64)
		highest := math.Inf(-1)
		for shift := -min(c[0][0], c[0][1], c[0][2]); shift <= min(c[1][0], c[1][1], c[1][2]); shift++ {
			for i := range 3 {
				x, _ := math.Lgamma(float64(c[0][i] + shift + 1))
				y, _ := math.Lgamma(float64(c[1][i] - shift + 1))
				logs[shift] -= x + y
			}
			highest = max(highest, logs[shift])
		}
		for shift, x := range logs {
			law[shift] = math.Exp(x - highest)
		}
		stattest.Follows(t, law, 30_000, func(int) int64 { return s.Shift(c[0], c[1]) })
	}
}

func TestUrn(t *testing.T) {
	lots := []Lot{{0, 3}, {1, 0}, {2, 1}, {3, 4}, {4, 2}}
	law := make(map[int]float64)
	for a := range int64(4) {
		for b := range int64(2) {
			for c := range int64(5) {
				if d := 4 - a - b - c; d >= 0 && d <= 2 {
					law[int(a+100*b+1000*c+10000*d)] = math.Exp(LogChoose(3, a) + LogChoose(4, c) + LogChoose(2, d))
				}
			}
		}
	}
	s := For(1, Samples, 0)
	var urn Urn
	stattest.Follows(t, law, 30_000, func(int) (digits int) {
		// A second draw has the law of a first only if the first was taken out.
		urn.Fill(lots)
		first := urn.Draw(nil, 5, &s)
		second := urn.Draw(nil, 4, &s)
		left := []int64{3, 0, 1, 4, 2}
		for _, lot := range append(first, second...) {
			left[lot.Label] -= lot.Count
			if left[lot.Label] < 0 {
				t.Fatalf("drew more of label %d than there was", lot.Label)
			}
		}
		for _, lot := range second {
			digits += int(lot.Count) * int(math.Pow10(int(lot.Label)))
		}
		return digits
	})
}

func BenchmarkHypergeometric(b *testing.B) {
	for _, k := range []int64{10, 1e3, 1e4, 1e5, 1e6} {
		b.Run(fmt.Sprint(k), func(b *testing.B) {
			s := For(1, Samples, 0)
			for b.Loop() {
				s.Hypergeometric(1e7, k, k)
			}
		})
	}
}

func BenchmarkExpectedMin(b *testing.B) {
	for _, k := range []int64{10, 1e4, 3e4, 1e6} {
		b.Run(fmt.Sprint(k), func(b *testing.B) {
			for l := HypergeometricLaw(1e7, k, k); b.Loop(); {
				l.ExpectedMin(1 + k*k/1e7)
			}
		})
	}
}
