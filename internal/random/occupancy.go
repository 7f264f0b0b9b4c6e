package random

import (
	"math"
	"math/bits"
	"slices"
)

// MaxLoad is the most balls per cell for which an Occupancy is meant. Above it,
// drawing cell by cell is cheaper.
const MaxLoad = 16

// Occupancy is the law of how full the cells are when balls fall independently
// and uniformly into them, without saying which cell is which. A draw is exact,
// and costs about the square root of the number of balls at most.
type Occupancy struct {
	balls, cells int64
	// scale spaces the balls that might land on another; it is 0 if most might.
	scale float64
	// continuation[t] is P(X > t | X ≥ t) for poissonStart, if that is worth it.
	continuation []float64
}

// Reset sets the law, reusing its memory. There must be at most MaxLoad balls per cell.
func (o *Occupancy) Reset(balls, cells int64) {
	*o = Occupancy{balls: balls, cells: cells, continuation: o.continuation[:0]}
	m, n := float64(balls), float64(cells)
	if m > 0 && m < n/6 {
		o.scale = gapScale(m / n)
	}
	if m > 300 && m*m/n > 60 {
		o.continuation = poissonContinuation(o.continuation, (m-math.Sqrt(m))/n)
	}
}

// poissonContinuation starts at a level that no cell reaches, and works down by
// P(X ≥ t)/P(X = t) = 1 + λ/(t+1) · P(X ≥ t+1)/P(X = t+1).
func poissonContinuation(continuation []float64, mean float64) []float64 {
	levels := 24 + int(24*math.Sqrt(mean))
	continuation = slices.Grow(continuation, levels)[:levels]
	continuation[levels-1] = 0
	beyond := 0.0
	for t := len(continuation) - 2; t >= 0; t-- {
		beyond = mean / float64(t+1) * (1 + beyond)
		continuation[t] = beyond / (1 + beyond)
	}
	return continuation
}

// Draw appends to dst the numbers of cells that hold at least 1, 2, 3 … balls,
// and then a 0.
func (o *Occupancy) Draw(dst []int64, s *Stream) []int64 {
	start, left := len(dst), o.balls
	if len(o.continuation) > 0 {
		dst, left = o.poissonStart(dst, s)
	}
	dst = append(dst, 0, 0, 0, 0)
	if o.scale > 0 {
		dst = o.skip(dst, start, left, s)
	} else {
		dst = o.dropEach(dst, start, left, s)
	}
	end := start
	for dst[end] > 0 {
		end++
	}
	return dst[:end+1]
}

// poissonStart gives every cell an independent Poisson count, a little too low on
// average. Given their total, that is exactly how so many balls fall.
func (o *Occupancy) poissonStart(dst []int64, s *Stream) (_ []int64, left int64) {
	for start := len(dst); ; dst = dst[:start] {
		left = o.balls
		for t, cells := 0, o.cells; cells > 0; t++ {
			cells = s.Binomial(cells, o.continuation[t])
			dst = append(dst, cells)
			left -= cells
		}
		if left >= 0 {
			return dst, left
		}
	}
}

// addBall adds a ball to the cell of the given rank, the fullest cell being first.
// The search starts at level t, and levels always ends in a 0.
func addBall(levels []int64, t int, rank int64) []int64 {
	for rank < levels[t] {
		t++
	}
	levels[t]++
	if t == len(levels)-1 {
		levels = append(levels, 0)
	}
	return levels
}

// skip jumps between the balls that land among the first ranks, as many as
// there are balls. No other rank can be occupied, so the rest find empty cells.
func (o *Occupancy) skip(levels []int64, start int, left int64, s *Stream) []int64 {
	for {
		word := s.Uint64()
		gap, ok := quickExponential(word)
		if !ok {
			*s, gap = s.finishExponential(word)
		}
		gap *= o.scale
		if gap >= float64(left) {
			levels[start] += left
			return levels
		}
		levels[start] += int64(gap)
		left -= int64(gap) + 1
		levels = addBall(levels, start, int64(s.Below(uint64(o.balls))))
	}
}

// dropEach drops the balls one by one. The three lowest levels are updated by
// arithmetic, since a branch on them could not be predicted.
func (o *Occupancy) dropEach(levels []int64, start int, left int64, s *Stream) []int64 {
	state, cells := *s, uint64(o.cells)
	one, two, three := levels[start], levels[start+1], levels[start+2]
	for left > 0 {
		var word uint64
		state, word = state.next()
		x, rest := bits.Mul64(word, cells)
		if !unbiased(rest, cells) {
			continue
		}
		left--
		rank := int64(x)
		if rank < three {
			levels = addBall(levels, start+3, rank)
			continue
		}
		hasOne, hasTwo := (rank-one)>>63, (rank-two)>>63 // −1 for yes
		one += 1 + hasOne
		two += hasTwo - hasOne
		three -= hasTwo
	}
	levels[start], levels[start+1], levels[start+2] = one, two, three
	*s = state
	return levels
}
