package random

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/graphspace/graphspace/internal/stattest"
)

func uniform(n int) map[int]float64 {
	law := make(map[int]float64)
	for i := range n {
		law[i] = 1
	}
	return law
}

func count(n int) []uint32 {
	x := make([]uint32, n)
	for i := range x {
		x[i] = uint32(i)
	}
	return x
}

func TestNeighbouringStreamsAreIndependent(t *testing.T) {
	top := func(seed int, purpose Purpose, index int) int {
		s := For(uint64(seed), purpose, index)
		return int(s.Below(4))
	}
	stattest.Follows(t, uniform(256), 50_000, func(i int) int {
		i *= 2
		return top(i, Samples, i) + 4*top(i, Samples, i+1) + 16*top(i+1, Samples, i) + 64*top(i, References, i)
	})
}

func TestBelowIsUnbiasedForHugeBounds(t *testing.T) {
	// Without rejection, multiples of 3 would be twice as likely as the rest.
	s := For(1, Samples, 0)
	stattest.Follows(t, uniform(3), 30_000, func(int) int { return int(s.Below(3<<62) % 3) })
}

func TestExponential(t *testing.T) {
	law := make(map[int]float64)
	for i := range 2000 {
		law[i] = math.Exp(-float64(i) / 50)
	}
	s := For(1, Samples, 0)
	stattest.Follows(t, law, 2_000_000, func(int) int {
		var x float64
		s, x = s.finishExponential(s.Uint64())
		return int(x * 50)
	})
}

func TestSelectIsUniform(t *testing.T) {
	s := For(1, Samples, 0)
	for _, size := range [][2]int{{2, 2}, {3, 3}, {4, 4}, {5, 5}, {6, 6}, {7, 1}, {7, 3}, {7, 4}} {
		n, k := size[0], size[1]
		law := make(map[string]float64)
		var extend func(chosen []uint32)
		extend = func(chosen []uint32) {
			if len(chosen) == k {
				law[fmt.Sprint(chosen)] = 1
				return
			}
			for _, x := range count(n) {
				if !slices.Contains(chosen, x) {
					extend(append(chosen, x))
				}
			}
		}
		extend(nil)
		stattest.Follows(t, law, 30_000, func(int) string {
			x := count(n)
			s.Select(x, k)
			return fmt.Sprint(x[n-k:])
		})
	}
}

func TestLongShufflesMixEveryRegion(t *testing.T) {
	s := For(1, Samples, 0)
	for _, n := range []int{cached + 8, cached + 13, 1<<20 + 999} {
		into, inPlace := make([]uint32, n), count(n)
		s.ShuffleInto(into, count(n))
		s.Shuffle(inPlace)
		for _, x := range [][]uint32{into, inPlace} {
			// The eighths in which a place, its element and the next element lie.
			stattest.Follows(t, uniform(512), n/2, func(i int) int {
				return 2*i*8/n + 8*(int(x[2*i])*8/n) + 64*(int(x[2*i+1])*8/n)
			})
			slices.Sort(x)
			if !slices.Equal(x, count(n)) {
				t.Errorf("shuffling %d elements lost some", n)
			}
		}
	}
}

func TestSubsets(t *testing.T) {
	s := For(1, Samples, 0)
	var subsets Subsets
	law := make(map[int]float64)
	for mask := range 1 << 6 {
		if len(slices.DeleteFunc(count(6), func(x uint32) bool { return mask>>x&1 == 0 })) == 3 {
			law[mask] = 1
		}
	}
	stattest.Follows(t, law, 20_000, func(int) (mask int) {
		for _, x := range subsets.Draw(&s, 3, 6) {
			mask |= 1 << x
		}
		return mask
	})

	for _, c := range []struct {
		k int
		n uint64
	}{{30, 60_000}, {5, 1 << 20}, {40, 1 << 20}, {40, 1 << 40}, {40, 1 << 57}} {
		// How many fall in the last quarter and are odd is hypergeometric.
		stattest.Follows(t, hypergeometricWeights(int64(c.n), int64(c.n/8), int64(c.k)), 20_000, func(int) (hits int64) {
			for _, x := range subsets.Draw(&s, c.k, c.n) {
				if x >= int64(c.n/4*3) && x%2 == 1 {
					hits++
				}
			}
			return hits
		})
	}

	for _, k := range []int{0, 1, 50_000, 99_999, 100_000} {
		got := slices.Compact(slices.Sorted(slices.Values(subsets.Draw(&s, k, 100_000))))
		if len(got) != k || k > 0 && got[k-1] >= 100_000 {
			t.Errorf("asked for %d distinct numbers below 100000, got %d", k, len(got))
		}
	}
}

func BenchmarkShuffleInto(b *testing.B) {
	for _, n := range []int{1e3, 1e5, 1e6, 1e7} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s, src, dst := For(1, Samples, 0), count(n), count(n)
			for b.Loop() {
				s.ShuffleInto(dst, src)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/element")
		})
	}
}
