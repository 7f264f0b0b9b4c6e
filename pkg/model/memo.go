package model

import (
	"math/bits"

	"github.com/graphspace/graphspace/pkg/random"
)

// memo remembers E[min(w, X)] for a model's numbered laws. It only ever returns
// what it would compute, so what it forgets cannot change a result.
type memo struct {
	law     func(number int64) random.Law
	entries []memoEntry
	shift   uint
}

type memoEntry struct {
	number, weight int64
	value          float64
}

func newMemo(laws int64, law func(number int64) random.Law) memo {
	size := min(bits.Len64(uint64(laws))+7, 19)
	return memo{law, make([]memoEntry, 1<<size), uint(64 - size)}
}

// expectedMin needs a weight of 1 or more. A law's weights lie side by side.
func (m *memo) expectedMin(number, weight int64) float64 {
	e := &m.entries[(uint64(number)*0x9e3779b97f4a7c15>>(m.shift%64)+uint64(weight))&uint64(len(m.entries)-1)]
	if e.number != number || e.weight != weight {
		*e = memoEntry{number, weight, m.law(number).ExpectedMin(weight)}
	}
	return e.value
}

// sum adds with Kahan's compensation. Equal overlaps must come out equal in
// whatever order their terms are met, or a tie would pass for a difference.
type sum struct{ value, lost float64 }

func (s *sum) add(x float64) {
	x -= s.lost
	next := s.value + x
	s.value, s.lost = next, next-s.value-x
}
