package random

import (
	"math"
	"math/bits"
	"slices"
)

// Subsets draws uniform subsets, reusing its memory. The zero value is ready.
type Subsets struct {
	chosen []int64
	taken  *[floydSize]uint8 // all zero between draws
}

const floydSize = 1 << 16

// Draw returns k distinct numbers below n, every such set being as likely. The
// slice is the caller's until the next draw. It is not in random order: a long
// one is nearly ascending, which keeps its user's memory accesses close together.
func (d *Subsets) Draw(s *Stream, k int, n uint64) []int64 {
	switch {
	case n <= floydSize:
		d.floyd(s, k, n)
	case k < 12 || n>>36 > uint64(k): // gaps this long would lose their low bits
		d.redraw(s, k, n)
	default:
		d.skip(s, k, n)
	}
	return d.chosen
}

// floyd is Floyd's algorithm, which needs exactly k draws.
func (d *Subsets) floyd(s *Stream, k int, n uint64) {
	if d.taken == nil {
		d.taken = new([floydSize]uint8)
	}
	d.chosen = slices.Grow(d.chosen[:0], k)[:k]
	chosen, taken, state := d.chosen, d.taken, *s
	// No address here waits for a load, so the processor can run draws ahead.
	take := func(x, last uint64) int64 {
		clash := taken[uint16(x)]
		taken[uint16(last)], taken[uint16(x)] = clash, 1
		return int64(x ^ (x^last)&-uint64(clash))
	}
	for rest, last := chosen, n-uint64(k); len(rest) > 0; {
		var word uint64
		state, word = state.next()
		x, word := bits.Mul64(word, last+1)
		y, word := bits.Mul64(word, last+2)
		if word < 1<<33 && !unbiased(word, (last+1)*(last+2)) {
			continue
		}
		if rest[0] = take(x, last); len(rest) == 1 {
			break
		}
		rest[1] = take(y, last+1)
		rest, last = rest[2:], last+2
	}
	*s = state
	if n <= 32*uint64(k) {
		clear(taken[:n])
		return
	}
	for _, x := range chosen {
		taken[uint16(x)] = 0
	}
}

// redraw starts again after any repeat, which is rare when k² is far below n.
func (d *Subsets) redraw(s *Stream, k int, n uint64) {
	for d.chosen = d.chosen[:0]; len(d.chosen) < k; d.chosen = slices.Compact(d.chosen) {
		d.chosen = d.chosen[:0]
		for range k {
			d.chosen = append(d.chosen, int64(s.Below(n)))
		}
		slices.Sort(d.chosen)
	}
}

// skip takes each number with a probability that gives a few too many, jumping
// from one to the next. Whatever their count, they are a uniform set, and so is
// what is left after dropping some at random.
func (d *Subsets) skip(s *Stream, k int, n uint64) {
	spread := math.Sqrt(float64(k))
	scale := gapScale(min((float64(k)+2*spread)/float64(n), 1))
	chosen := slices.Grow(d.chosen[:0], k+int(6*spread))
	state := *s
	for len(chosen) < k {
		chosen = chosen[:0]
		for x := uint64(0); ; x++ {
			var word uint64
			state, word = state.next()
			gap, ok := quickExponential(word)
			if !ok {
				state, gap = state.finishExponential(word)
			}
			if x += uint64(int64(gap * scale)); x >= n {
				break
			}
			chosen = append(chosen, int64(x))
		}
	}
	*s = state
	for len(chosen) > k {
		_, chosen = Take(s, chosen)
	}
	d.chosen = chosen
}

// Take removes a uniformly random element from x, and fills its place with the last.
func Take[T any](s *Stream, x []T) (taken T, rest []T) {
	i, last := s.Below(uint64(len(x))), len(x)-1
	taken, x[i] = x[i], x[last]
	return taken, x[:last]
}
