package measure

import (
	"math/bits"

	"github.com/graphspace/graphspace/pkg/graph"
)

// bitMatrix is the adjacency matrix of the simplified, undirected graph. It is
// stored in strips of 64 columns, so that comparing one row with many others
// stays within a strip.
type bitMatrix struct {
	nodes   int
	words   []uint64
	degrees []uint32

	neighbours []uint32 // scratch
}

// dense reports whether the bit matrix beats the skeleton: it must have few
// words for the number of pairs, and fewer still once it outgrows the cache.
func (v *View) dense() bool {
	const cachedWords = 1 << 16
	n, pairs := v.graph.Nodes(), v.graph.Pairs()
	words := uint64(n) * uint64(stripCount(n))
	if words <= cachedWords {
		return words <= 2*uint64(pairs)
	}
	return 2*words <= uint64(pairs)
}

func (v *View) bitMatrix() *bitMatrix {
	if v.mustBuild(formMatrix) {
		v.matrix.build(v.graph)
	}
	return &v.matrix
}

func stripCount(nodes int) int { return (nodes + 63) / 64 }

// strip returns, for each node, its neighbours among nodes 64k to 64k+63.
func (m *bitMatrix) strip(k int) []uint64 { return m.words[k*m.nodes:][:m.nodes] }

func (m *bitMatrix) build(g *graph.Graph) {
	n := g.Nodes()
	words := zeroed(m.words, n*stripCount(n))
	m.nodes, m.words = n, words
	m.degrees, m.neighbours = zeroed(m.degrees, n), graph.Resize(m.neighbours, n)
	for u := range n {
		strip, bit := m.strip(u/64), uint64(1)<<(uint(u)%64)
		for _, w := range g.Row(u) {
			strip[w] |= bit
			words[int(w/64)*n+u] |= 1 << (w % 64)
		}
		strip[u] &^= bit
	}
	for k := range stripCount(n) {
		for u, word := range m.strip(k) {
			m.degrees[u] += uint32(bits.OnesCount64(word))
		}
	}
}

// edgesAmongNeighbours counts the edges between those neighbours of u that are
// numbered first or higher.
func (m *bitMatrix) edgesAmongNeighbours(u, first int) uint64 {
	var twice uint64
	met := m.neighbours[:0]
	skipped := uint64(1)<<(uint(first)%64) - 1
	for k := first / 64; k < stripCount(m.nodes); k++ {
		strip := m.strip(k)
		word, earlier := strip[u]&^skipped, len(met)
		skipped = 0
		if word == 0 {
			continue
		}
		// An edge within this strip is seen from both ends, and one from an
		// earlier strip only once.
		met = appendNodes(met, k, word)
		twice += 2*sharedBits(strip, met[:earlier], word) + sharedBits(strip, met[earlier:], word)
	}
	return twice / 2
}

// appendNodes appends the nodes that a word of strip k stands for.
func appendNodes(nodes []uint32, k int, word uint64) []uint32 {
	for ; word != 0; word &= word - 1 {
		nodes = append(nodes, uint32(64*k+bits.TrailingZeros64(word)))
	}
	return nodes
}

// sharedBits sums, over the nodes, the bits that their words share with word.
func sharedBits(strip []uint64, nodes []uint32, word uint64) uint64 {
	shared := 0
	for _, w := range nodes {
		shared += bits.OnesCount64(word & strip[w])
	}
	return uint64(shared)
}
