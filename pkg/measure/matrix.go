package measure

import (
	"math/bits"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// bitMatrix is an adjacency matrix without loops. A node's row starts as the
// sources of the pairs stored towards it, which in an undirected graph are its
// lower neighbours; once symmetric, it holds all its neighbours. The matrix is
// stored in strips of 64 columns, so that comparing one row with many others
// stays within a strip.
type bitMatrix struct {
	nodes, strips int
	words         []uint64
	degrees       []uint32 // of the symmetric matrix

	neighbours []uint32 // scratch
}

// dense reports whether the bit matrix beats the ranked graph. The limits are
// measured: they tighten as the matrix outgrows each cache, and an undirected
// graph needs no transposing.
func (v *View) dense() bool {
	g := v.graph
	words, pairs := uint64(g.Nodes())*uint64(stripCount(g.Nodes())), uint64(g.Pairs())
	switch {
	case g.Nodes() > 1<<14:
		return 4*words <= pairs
	case g.Nodes() > 1<<12 || g.Space.Directed:
		return words <= pairs
	}
	return words <= 3*pairs
}

func (v *View) bitMatrix() *bitMatrix {
	if v.mustBuild(formMatrix) {
		v.matrix.build(v.graph, &v.simpleDegrees)
		v.built |= formSimpleDegrees
	}
	return &v.matrix
}

func (v *View) symmetricMatrix() *bitMatrix {
	m := v.bitMatrix()
	if v.mustBuild(formSymmetric) {
		m.addTranspose(v.graph.Space.Directed)
		m.degrees = m.countBits(m.degrees)
	}
	return m
}

func stripCount(nodes int) int { return (nodes + 63) / 64 }

// strip returns, for each node, its neighbours among nodes 64k to 64k+63.
func (m *bitMatrix) strip(k int) []uint64 { return m.words[k*64*m.strips:][:m.nodes] }

// tile returns the part of strip k for the nodes 64j to 64j+63.
func (m *bitMatrix) tile(k, j int) *[64]uint64 { return (*[64]uint64)(m.words[64*(k*m.strips+j):]) }

// build also counts the simple degrees, which cost almost nothing here.
func (m *bitMatrix) build(g *graph.Graph, simple *simpleDegrees) {
	n := g.Nodes()
	m.nodes, m.strips = n, stripCount(n)
	m.words, m.neighbours = array.Zeroed(m.words, 64*m.strips*m.strips), array.Resize(m.neighbours, n)
	simple.looped = simple.looped[:0]
	for u := range n {
		strip, bit := m.strip(u/64), uint64(1)<<(uint(u)%64)
		for _, w := range g.Row(u) {
			strip[w] |= bit
		}
		if strip[u]&bit != 0 {
			strip[u] &^= bit
			simple.looped = append(simple.looped, uint32(u))
		}
	}
	simple.in = m.countBits(simple.in)
	simple.complete(g)
}

// countBits returns the number of bits in each node's row, in the memory of dst.
func (m *bitMatrix) countBits(dst []uint32) []uint32 {
	dst = array.Zeroed(dst, m.nodes)
	for k := range m.strips {
		for u, word := range m.strip(k) {
			dst[u] += uint32(bits.OnesCount64(word))
		}
	}
	return dst
}

func (m *bitMatrix) addTranspose(directed bool) {
	for k := range m.strips {
		for j := k; j < m.strips; j++ {
			tile, opposite := m.tile(k, j), m.tile(j, k)
			// The opposite tile of an undirected graph is still empty.
			if directed || j == k {
				flipped := *opposite
				transpose(&flipped)
				for i := range tile {
					tile[i] |= flipped[i]
				}
			}
			if j != k {
				*opposite = *tile
				transpose(opposite)
			}
		}
	}
}

// transpose swaps the off-diagonal quarters of the tile, then those of each
// quarter, and so on down to single bits.
func transpose(tile *[64]uint64) {
	swapQuarters(tile, 32, 0x00000000FFFFFFFF, 16, 0x0000FFFF0000FFFF)
	swapQuarters(tile, 8, 0x00FF00FF00FF00FF, 4, 0x0F0F0F0F0F0F0F0F)
	swapQuarters(tile, 2, 0x3333333333333333, 1, 0x5555555555555555)
}

// swapQuarters does two levels of a transposition in one pass over the tile.
func swapQuarters(tile *[64]uint64, outer uint, outerMask uint64, inner uint, innerMask uint64) {
	both := outer | inner
	for i := uint(0); i < 64; i = ((i | both) + 1) &^ both {
		a, c := exchange(tile[i], tile[(i|outer)%64], outer, outerMask)
		b, d := exchange(tile[(i|inner)%64], tile[(i|both)%64], outer, outerMask)
		tile[i], tile[(i|inner)%64] = exchange(a, b, inner, innerMask)
		tile[(i|outer)%64], tile[(i|both)%64] = exchange(c, d, inner, innerMask)
	}
}

// exchange swaps the bits of b under the mask with those of a that lie shift higher.
func exchange(a, b uint64, shift uint, mask uint64) (uint64, uint64) {
	differ := (a>>(shift%64) ^ b) & mask
	return a ^ differ<<(shift%64), b ^ differ
}

// neighboursFrom lists the nodes in u's row that are numbered first or higher.
func (m *bitMatrix) neighboursFrom(u, first int) []uint32 {
	nodes, count := m.neighbours, 0
	skipped := lowBits(first)
	for k := first / 64; k < m.strips; k++ {
		for word := m.strip(k)[u] &^ skipped; word != 0; word &= word - 1 {
			nodes[count] = uint32(64*k + bits.TrailingZeros64(word))
			count++
		}
		skipped = 0
	}
	return nodes[:count]
}

// lowBits marks the nodes that come before u in its strip.
func lowBits(u int) uint64 { return 1<<(uint(u)%64) - 1 }

// common sums, over the nodes, what their rows share with u's row in the columns
// before end.
func (m *bitMatrix) common(u int, nodes []uint32, end int) uint64 {
	shared, k := 0, 0
	for ; k+4 <= end/64; k += 4 {
		a, b, c, d := m.strip(k), m.strip(k+1), m.strip(k+2), m.strip(k+3)
		b, c, d = b[:len(a)], c[:len(a)], d[:len(a)]
		au, bu, cu, du := a[u], b[u], c[u], d[u]
		for _, w := range nodes {
			shared += bits.OnesCount64(au&a[w]) + bits.OnesCount64(bu&b[w]) +
				bits.OnesCount64(cu&c[w]) + bits.OnesCount64(du&d[w])
		}
	}
	for ; 64*k < end; k++ {
		strip := m.strip(k)
		word := strip[u]
		if k == end/64 {
			word &= lowBits(end)
		}
		if word != 0 {
			shared += sharedBits(strip, nodes, word)
		}
	}
	return uint64(shared)
}

// sharedBits stays out of line so that its loop keeps its values in registers.
//
//go:noinline
func sharedBits(strip []uint64, nodes []uint32, word uint64) int {
	shared := 0
	for _, w := range nodes {
		shared += bits.OnesCount64(word & strip[w])
	}
	return shared
}
