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
	d.chosen = AppendSubset(d, d.chosen[:0], s, k, n)
	return d.chosen
}

type number interface{ ~int64 | ~uint64 }

// AppendSubset is Draw into the caller's memory. On the way it may need
// SubsetCapacity(k) of that memory.
func AppendSubset[T number](d *Subsets, dst []T, s *Stream, k int, n uint64) []T {
	start := len(dst)
	switch {
	case n <= floydSize:
		if d.taken == nil {
			d.taken = new([floydSize]uint8)
		}
		dst = slices.Grow(dst, k)[:start+k]
		*s = floyd(*s, dst[start:], d.taken, n-uint64(k))
		if n <= 32*uint64(k) {
			clear(d.taken[:n])
			return dst
		}
		for _, x := range dst[start:] {
			d.taken[uint16(x)] = 0
		}
		return dst
	case k < 12 || n>>36 > uint64(k): // gaps this long would lose their low bits
		dst = slices.Grow(dst, k)[:start+k]
		redraw(s, dst[start:], n)
		return dst
	}
	return skip(s, slices.Grow(dst, SubsetCapacity(k)), k, n)
}

// SubsetCapacity is the most numbers that a draw of k is likely to hold at once.
func SubsetCapacity(k int) int { return k + int(6*math.Sqrt(float64(k))) }

// floyd is Floyd's algorithm, which needs one draw for each number. The first is at most last.
func floyd[T number](s Stream, chosen []T, taken *[floydSize]uint8, last uint64) Stream {
	// No address here waits for a load, so the processor can run draws ahead.
	take := func(x uint64) T {
		clash := taken[uint16(x)]
		taken[uint16(last)], taken[uint16(x)] = clash, 1
		if clash != 0 {
			x = last
		}
		last++
		return T(x)
	}
	for i := 0; i < len(chosen); {
		var word uint64
		s, word = s.next()
		if product := (last + 1) * (last + 2); !unbiased(word*product, product) {
			continue
		}
		x, word := bits.Mul64(word, last+1)
		chosen[i] = take(x)
		if i+1 < len(chosen) {
			x, _ = bits.Mul64(word, last+1)
			chosen[i+1] = take(x)
		}
		i += 2
	}
	return s
}

// redraw starts again after any repeat, which is rare when k² is far below n.
func redraw[T number](s *Stream, chosen []T, n uint64) {
	for distinct := 0; distinct < len(chosen); distinct = len(slices.Compact(chosen)) {
		for i := range chosen {
			chosen[i] = T(s.Below(n))
		}
		slices.Sort(chosen)
	}
}

// skip takes each number with a probability that gives a few too many, jumping
// from one to the next. Whatever their count, they are a uniform set, and so is
// what is left after dropping some at random.
func skip[T number](s *Stream, dst []T, k int, n uint64) []T {
	scale := gapScale(min((float64(k)+2*math.Sqrt(float64(k)))/float64(n), 1))
	start := len(dst)
	for len(dst) < start+k {
		*s, dst = jump(*s, dst[:start], n, scale)
	}
	for chosen := dst[start:]; len(chosen) > k; {
		_, chosen = Take(s, chosen)
	}
	return dst[:start+k]
}

// jump is apart from skip so that its loop has the registers to itself.
func jump[T number](s Stream, found []T, n uint64, scale float64) (Stream, []T) {
	for x := uint64(0); ; x++ {
		var word uint64
		s, word = s.next()
		gap, ok := quickExponential(word)
		if !ok {
			s, gap = s.finishExponential(word)
		}
		x += uint64(int64(gap * scale))
		if x >= n {
			return s, found
		}
		found = append(found, T(x))
	}
}

// Take removes a uniformly random element from x, and fills its place with the last.
func Take[T any](s *Stream, x []T) (taken T, rest []T) {
	i, last := s.Below(uint64(len(x))), len(x)-1
	taken, x[i] = x[i], x[last]
	return taken, x[:last]
}
