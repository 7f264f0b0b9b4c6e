// Package random provides seeded streams and the discrete laws of edge counts.
// Every draw follows its law exactly, up to float64 rounding.
package random

import "math/bits"

// Purpose keeps apart the streams that one seed gives to different uses.
type Purpose uint64

// The numbers are part of every result: changing one changes all its draws.
const (
	Samples    Purpose = 1 // the graphs that a test ranks
	References Purpose = 2 // the graphs that Monte-Carlo EDEV pools
	Fitting    Purpose = 3
	Output     Purpose = 4  // graphs drawn for the user
	Hub        Purpose = 5  // the start that a Markov chain's legs share
	Refitting  Purpose = 6  // the seed of each graph's own fit
	Diagnosis  Purpose = 7  // the graphs behind a report's figures
	Counting   Purpose = 8  // estimates of how many graphs a model has
	Posterior  Purpose = 9  // the blocks of nodes that inference leaves in doubt, and an ERGM's coefficients
	Sources    Purpose = 10 // the nodes from which distances are sampled
)

// Stream is Blackman and Vigna's xoroshiro128++ generator. It is two words, so
// a hot loop can hold a copy in registers. Get one from For.
type Stream struct{ a, b uint64 }

// For returns the stream of one draw. Randomness belongs to the draw, not to
// the thread, worker or attempt that makes it.
func For(seed uint64, purpose Purpose, index int) Stream {
	// A Feistel network is a bijection, so no two draws share a state.
	a, b := seed, uint64(purpose)<<56|uint64(index)
	for range 2 {
		a ^= mix(b)
		b ^= mix(a)
	}
	return Stream{a, b}
}

// mix is one step of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// next works on values, so that its callers' state need not live in memory.
func (s Stream) next() (Stream, uint64) {
	x := s.a ^ s.b
	return Stream{bits.RotateLeft64(s.a, 49) ^ x ^ x<<21, bits.RotateLeft64(x, 28)},
		bits.RotateLeft64(s.a+s.b, 17) + s.a
}

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() (word uint64) {
	*s, word = s.next()
	return word
}

// Coin returns true half of the time.
func (s *Stream) Coin() bool { return int64(s.Uint64()) < 0 }

// Float64 returns a uniform number strictly between 0 and 1.
func (s *Stream) Float64() float64 { return (float64(int64(s.Uint64()>>12)) + 0.5) * 0x1p-52 }

// Below returns a uniform integer in [0, n), by Lemire's multiplication.
func (s *Stream) Below(n uint64) uint64 {
	for {
		if x, rest := bits.Mul64(s.Uint64(), n); unbiased(rest, n) {
			return x
		}
	}
}

// Try is one attempt of Below, on a copy that a hot loop can keep in registers.
func (s Stream) Try(n uint64) (next Stream, x uint64, ok bool) {
	s, x = s.next()
	x, rest := bits.Mul64(x, n)
	return s, x, unbiased(rest, n)
}

// unbiased reports whether a word may be used, given what is left of it after
// multiplying by bounds whose product is n. The division is rarely reached.
func unbiased(rest, n uint64) bool { return rest >= n || rest >= -n%n }
