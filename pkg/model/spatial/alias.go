package spatial

import (
	"math"
	"math/bits"
)

// aliasColumn is one column of Walker's alias table.
type aliasColumn struct {
	cut        uint32 // its own item's share of the column, out of 2^32
	own, other uint32
}

// appendAliasTable appends a table for the items from first on, whose weights have a sum above 0.
func appendAliasTable(table []aliasColumn, weights []float64, first uint32) []aliasColumn {
	start, n, total := len(table), len(weights), sum(weights)
	shares := make([]float64, n)
	var small, large []uint32
	for i, w := range weights {
		shares[i] = w / total * float64(n)
		if shares[i] < 1 {
			small = append(small, uint32(i))
		} else {
			large = append(large, uint32(i))
		}
		table = append(table, aliasColumn{math.MaxUint32, first + uint32(i), first + uint32(i)})
	}
	for len(small) > 0 && len(large) > 0 {
		s, l := small[len(small)-1], large[len(large)-1]
		table[start+int(s)] = aliasColumn{uint32(shares[s] * (1 << 32)), first + s, first + l}
		shares[l] -= 1 - shares[s]
		if shares[l] < 1 {
			small[len(small)-1], large = l, large[:len(large)-1]
		} else {
			small = small[:len(small)-1]
		}
	}
	return table
}

// drawAlias turns a random word into an item of the n columns from start on.
func drawAlias(table []aliasColumn, start, n uint32, word uint64) uint32 {
	column, rest := bits.Mul64(word, uint64(n))
	c := &table[start+uint32(column)]
	// Arithmetic, because a branch on the coin could not be predicted.
	own := uint32((int64(rest>>32) - int64(c.cut)) >> 63)
	return c.other ^ (c.own^c.other)&own
}
