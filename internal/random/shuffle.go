package random

import (
	"math/bits"
	"runtime"
)

// Shuffle puts x in uniformly random order.
func (s *Stream) Shuffle(x []uint32) { s.Select(x, len(x)) }

// Select moves a uniformly random k of x's elements, in random order, to its end.
func (s *Stream) Select(x []uint32, k int) {
	n, stop := len(x), max(len(x)-k, 1)
	for n > stop {
		if n <= 1<<20 && n-stop >= 3 {
			*s, n = s.selectByThrees(x[:n], stop)
			continue
		}
		j := s.Below(uint64(n))
		n--
		x[n], x[j] = x[j], x[n]
	}
}

// selectByThrees takes three draws from each word, which is enough while their bounds
// multiply to under 2^60. It returns how many elements are left, at least stop.
func (s Stream) selectByThrees(x []uint32, stop int) (Stream, int) {
	n := len(x)
	for safe := uint64(n) * uint64(n) * uint64(n); n >= stop+3 && n >= 3 && n <= len(x); { // the last two spare range checks
		var word uint64
		s, word = s.next()
		i, rest := bits.Mul64(word, uint64(n))
		j, rest := bits.Mul64(rest, uint64(n-1))
		l, rest := bits.Mul64(rest, uint64(n-2))
		if rest < safe && !unbiased(rest, uint64(n)*uint64(n-1)*uint64(n-2)) {
			continue
		}
		x[n-1], x[i] = x[i], x[n-1]
		x[n-2], x[j] = x[j], x[n-2]
		x[n-3], x[l] = x[l], x[n-3]
		n -= 3
	}
	return s, n
}

// cached is how many elements can be shuffled without waiting for memory.
const cached = 1 << 18

// ShuffleInto fills dst with src, which is as long, in uniformly random order.
// A long src is first scattered into random buckets that each fit the cache, which
// is as uniform (Rao 1961, Sandelius 1962).
func (s *Stream) ShuffleInto(dst, src []uint32) {
	if len(src) <= cached {
		copy(dst, src)
		s.Shuffle(dst)
		return
	}
	mask := uint8(1<<min(bits.Len(uint(len(src)/cached))+1, 8) - 1)
	var cursors [256]uint32
	s.countBuckets(&cursors, len(src), mask)
	var start uint32
	for b, size := range cursors {
		cursors[b], start = start, start+size
	}
	*s = s.scatter(&cursors, dst, src, mask)
	start = 0
	for _, end := range cursors[:int(mask)+1] {
		prefetch(dst[start:end])
		s.Shuffle(dst[start:end])
		start = end
	}
}

// prefetch brings x into the cache, which is much quicker in order than at random.
func prefetch(x []uint32) {
	var touched uint32
	for i := 0; i < len(x); i += 16 {
		touched |= x[i]
	}
	runtime.KeepAlive(touched)
}

// countBuckets replays the words that scatter will use, one byte for each element.
func (s Stream) countBuckets(sizes *[256]uint32, n int, mask uint8) {
	var bytes [256]uint32
	var word uint64
	for ; n >= 8; n -= 8 {
		s, word = s.next()
		bytes[uint8(word)]++
		bytes[uint8(word>>8)]++
		bytes[uint8(word>>16)]++
		bytes[uint8(word>>24)]++
		bytes[uint8(word>>32)]++
		bytes[uint8(word>>40)]++
		bytes[uint8(word>>48)]++
		bytes[uint8(word>>56)]++
	}
	for _, word = s.next(); n > 0; n, word = n-1, word>>8 {
		bytes[uint8(word)]++
	}
	for b, count := range bytes {
		sizes[uint8(b)&mask] += count
	}
}

func (s Stream) scatter(cursors *[256]uint32, dst, src []uint32, mask uint8) Stream {
	put := func(bits uint64, x uint32) {
		cursor := &cursors[uint8(bits)&mask]
		at := *cursor
		*cursor = at + 1
		dst[at] = x
	}
	var word uint64
	for ; len(src) >= 8; src = src[8:] {
		s, word = s.next()
		put(word, src[0])
		put(word>>8, src[1])
		put(word>>16, src[2])
		put(word>>24, src[3])
		put(word>>32, src[4])
		put(word>>40, src[5])
		put(word>>48, src[6])
		put(word>>56, src[7])
	}
	s, word = s.next()
	for i, x := range src {
		put(word>>(8*i), x)
	}
	return s
}
