package measure

import "math/bits"

// int128 is a two's-complement integer. Statistics subtract large, nearly equal
// products in it, so that only their last step rounds.
type int128 struct{ hi, lo uint64 }

func wide(a uint64) int128 { return int128{lo: a} }

func product(a, b uint64) int128 {
	hi, lo := bits.Mul64(a, b)
	return int128{hi, lo}
}

func (a int128) plus(b int128) int128 {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return int128{a.hi + b.hi + carry, lo}
}

func (a int128) minus(b int128) int128 {
	lo, borrow := bits.Sub64(a.lo, b.lo, 0)
	return int128{a.hi - b.hi - borrow, lo}
}

func (a int128) times(b uint64) int128 {
	p := product(a.lo, b)
	p.hi += a.hi * b
	return p
}

func (a int128) negative() bool { return a.hi>>63 != 0 }

func (a int128) float() float64 {
	sign := 1.0
	if a.negative() {
		sign, a = -1, int128{}.minus(a)
	}
	return sign * (float64(a.hi)*0x1p64 + float64(a.lo))
}

// compensatedSum adds non-negative terms with an error that does not grow with
// their number (Kahan–Babuška summation).
type compensatedSum struct{ sum, lost float64 }

func (s *compensatedSum) add(x float64) {
	next := s.sum + x
	if s.sum < x {
		s.sum, x = x, s.sum
	}
	s.lost += s.sum - next + x
	s.sum = next
}

func (s *compensatedSum) value() float64 { return s.sum + s.lost }

func choose2(n uint32) uint64 { return uint64(n) * (uint64(n) - 1) / 2 }

func choose3(n int) int128 {
	if n < 3 {
		return int128{}
	}
	pairs, rest := choose2(uint32(n)), uint64(n-2)
	if pairs%3 == 0 {
		return product(pairs/3, rest)
	}
	return product(pairs, rest/3)
}

// indicator compiles to no branch.
func indicator(b bool) int {
	if b {
		return 1
	}
	return 0
}
