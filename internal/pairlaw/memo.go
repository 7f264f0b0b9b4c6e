package pairlaw

import (
	"math/bits"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/random"
)

// Memo remembers E[min(w, X)] for a model's numbered laws. It only ever returns
// what it would compute, so what it forgets cannot change a result.
type Memo struct {
	law     func(number int64) random.Law
	entries []memoEntry
	shift   uint
	// A wide law takes too many values to list, so its expansion is kept instead.
	expansions []*memoExpansion
}

type memoEntry struct {
	number, weight int64
	value          float64
}

type memoExpansion struct {
	number int64
	wide   bool
	random.Expansion
}

// NewMemo returns a memo for one goroutine, with memory to suit about so many laws.
func NewMemo(laws int64, law func(number int64) random.Law) *Memo {
	size := bits.Len64(uint64(laws))
	entries := min(size+6, 18)
	return &Memo{law, array.Make[memoEntry](1 << entries), uint(64 - entries), make([]*memoExpansion, 1<<min(size, 17))}
}

// ExpectedMin needs a weight of 1 or more. A law's weights lie side by side.
func (m *Memo) ExpectedMin(number, weight int64) float64 {
	if weight > 64 { // a wide law seldom gives less
		if e := m.expansion(number); e.wide {
			return e.ExpectedMin(weight)
		}
	}
	e := &m.entries[(uint64(number)*0x9e3779b97f4a7c15>>(m.shift%64)+uint64(weight))&uint64(len(m.entries)-1)]
	if e.number != number || e.weight != weight {
		*e = memoEntry{number, weight, m.law(number).ExpectedMin(weight)}
	}
	return e.value
}

func (m *Memo) expansion(number int64) *memoExpansion {
	slot := &m.expansions[number&int64(len(m.expansions)-1)]
	if *slot == nil {
		*slot = &memoExpansion{number: -1}
	}
	e := *slot
	if e.number != number {
		e.number, e.wide = number, m.law(number).Expand(&e.Expansion)
	}
	return e
}
