package random

import (
	"fmt"
	"math"
	"testing"

	"github.com/graphspace/graphspace/internal/stattest"
)

// occupiedLaw is the exact law of the number of occupied cells, ball by ball.
func occupiedLaw(balls, cells int64) map[int64]float64 {
	p := make([]float64, min(balls, cells)+1)
	p[0] = 1
	for range balls {
		for d := len(p) - 1; d > 0; d-- {
			p[d] = p[d]*float64(d)/float64(cells) + p[d-1]*(1-float64(d-1)/float64(cells))
		}
		p[0] = 0
	}
	law := make(map[int64]float64)
	for d, x := range p {
		law[int64(d)] = x
	}
	return law
}

func TestOccupancy(t *testing.T) {
	s := For(1, Samples, 0)
	// Throwing, skipping, and each after a head start.
	for _, c := range [][2]int64{{1, 1}, {9, 1}, {6, 4}, {55, 100}, {5, 100}, {200, 1500}, {2000, 1e6}, {2000, 15_000}, {400, 500}, {1500, 300}, {400, 25}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			const draws = 30_000
			var o Occupancy
			o.Reset(900, 900)
			o.Reset(c[0], c[1])
			var levels []int64
			sums := make([]float64, 100)
			stattest.Follows(t, occupiedLaw(c[0], c[1]), draws, func(int) int64 {
				levels = o.Draw(append(levels[:0], 7), &s)
				var balls int64
				for i, cells := range levels[1:] {
					balls += cells
					sums[i] += float64(cells)
				}
				if balls != c[0] || levels[0] != 7 || levels[len(levels)-1] != 0 {
					t.Fatalf("drew %v", levels)
				}
				return levels[1]
			})
			// Each cell is binomial, and their counts vary less than a Poisson's.
			cell, tail := binomialWeights(c[0], min(1/float64(c[1]), 1-1e-15)), 1.0
			for i, sum := range sums {
				tail -= cell[int64(i)]
				if want := max(tail, 0) * float64(c[1]) * draws; math.Abs(sum-want) > 5*math.Sqrt(want)+3 {
					t.Errorf("%g cells held over %d balls, want about %g", sum, i, want)
				}
			}
		})
	}
}
