package random

import (
	"math"
	"math/bits"
	"slices"
	"sort"
)

// Shift draws t with probability proportional to 1 / ∏ (a_i + t)! (b_i − t)!,
// which is the law of the weight that goes one way round a triangle.
func (s *Stream) Shift(a, b [3]int64) int64 {
	least, most := -slices.Min(a[:]), slices.Min(b[:])
	if least == most {
		return 0
	}
	mode := least + int64(sort.Search(int(most-least), func(i int) bool {
		ratio := 1.0
		for k := range 3 {
			ratio *= float64(b[k]-least-int64(i)) / float64(a[k]+least+int64(i)+1)
		}
		return ratio < 1
	}))
	logRatio := func(d int64) (sum float64) {
		if mode+d < least || mode+d > most {
			return math.Inf(-1)
		}
		for k := range 3 {
			sum -= LogFactorialRatio(a[k]+mode, d) + LogFactorialRatio(b[k]-mode, -d)
		}
		return sum
	}
	// The law is log-concave. So once it has halved within some width of the mode,
	// it halves again in each further width, and such steps make a hat.
	width := 1 + int64(math.Sqrt(float64(min(mode-least, most-mode)))/2)
	for max(logRatio(width), logRatio(-width)) > -math.Ln2 {
		width *= 2
	}
	for {
		step := int64(bits.TrailingZeros64(s.Uint64()))
		d := step*width + int64(s.Below(uint64(width)))
		if s.Coin() {
			d = -d - 1
		}
		if math.Log(s.Float64()) <= logRatio(d)+float64(step)*math.Ln2 {
			return mode + d
		}
	}
}
