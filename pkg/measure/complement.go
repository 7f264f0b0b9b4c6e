package measure

import (
	"math/bits"

	"github.com/graphspace/graphspace/internal/array"
)

// Heavy weights make a model's samples nearly complete, however sparse the observed
// graph is. Their subgraphs are counted from those of the few pairs that they lack.

// nearlyComplete reports whether over two thirds of the pairs are joined, either way.
func (v *View) nearlyComplete() bool {
	if !v.dense() {
		return false
	}
	var ends uint64
	for _, d := range v.neighbourCounts() {
		ends += uint64(d)
	}
	return 3*ends > 4*choose2(uint32(v.graph.Nodes()))
}

// complement views the undirected graph of the pairs that are joined neither way.
func (v *View) complement() *View {
	if v.mustBuild(formComplement) {
		v.viewGaps(v.symmetricMatrix(), false)
	}
	return v.gaps
}

// viewGaps points v.gaps at the graph with the bits that the matrix lacks.
func (v *View) viewGaps(m *bitMatrix, directed bool) {
	if v.gaps == nil {
		v.gaps = NewView(nil)
	}
	g := v.gaps.graph
	g.Space.Directed, g.Offsets, g.Targets = directed, array.Zeroed(g.Offsets, m.nodes+1), g.Targets[:0]
	for u := range m.nodes {
		first := u * indicator(!directed)
		for k := first / 64; k < m.strips; k++ {
			for word := ^m.strip(k)[u]; word != 0; word &= word - 1 {
				if w := 64*k + bits.TrailingZeros64(word); w >= first && w != u && w < m.nodes {
					g.Targets = append(g.Targets, uint32(w))
				}
			}
		}
		g.Offsets[u+1] = uint32(len(g.Targets))
	}
	v.gaps.Reset(g)
}

// trianglesFromGaps is Goodman's formula: three nodes that are a triangle of neither
// graph have two corners where an edge meets a gap.
func (v *View) trianglesFromGaps() uint64 {
	n, gaps := v.graph.Nodes(), v.complement()
	var corners uint64
	for _, d := range gaps.simple().total {
		corners += uint64(d) * (uint64(n-1) - uint64(d))
	}
	return choose3(n).lo - corners/2 - gaps.triangleCount()
}

// cornersFromGaps takes, from a node's pairs of neighbours, the gaps that have no end
// outside them.
func (v *View) cornersFromGaps(corners []uint64) {
	gaps := v.complement()
	gaps.symmetricMatrix().countCorners(corners)
	degrees := gaps.simple().total
	for u, d := range degrees {
		corners[u] = choose2(uint32(len(degrees)-1)-d) - gaps.simple().pairs - corners[u]
	}
	for e := range gaps.graph.All() {
		corners[e.From] += uint64(degrees[e.To])
		corners[e.To] += uint64(degrees[e.From])
	}
}

// fourCyclesFromGaps includes and excludes the cycles of the complete graph by the gaps on them.
func (v *View) fourCyclesFromGaps() uint64 {
	n, gaps := uint64(v.graph.Nodes()), v.complement()
	if n < 4 {
		return 0
	}
	degrees, m := gaps.simple().total, gaps.simple().pairs
	var twoGaps, threeGaps uint64 // the paths of so many
	for _, d := range degrees {
		twoGaps += choose2(d)
	}
	for e := range gaps.graph.All() {
		threeGaps += uint64(degrees[e.From]-1) * uint64(degrees[e.To]-1)
	}
	threeGaps -= 3 * gaps.triangleCount()
	apart := choose2(uint32(m)) - twoGaps
	return choose2(uint32(n))*choose2(uint32(n-2))/2 - m*(n-2)*(n-3) + twoGaps*(n-3) + 2*apart - threeGaps + gaps.ranked().countFourCycles()
}

// triadsFromGaps gives each class the count of the class with the other arcs.
func (v *View) triadsFromGaps(values *[len(triadClasses)]float64) {
	if !v.graph.Space.Directed {
		v.complement()
	} else {
		v.built &^= formMatrix | formSymmetric | formComplement
		v.viewGaps(v.bitMatrix(), true) // whose rows hold sources, so its arcs are reversed
	}
	other := func(w way) way { return (wayMutual &^ w).reversed() }
	for i, class := range triadClasses {
		values[i] = v.gaps.triadCounts()[triadClassOf[other(class.ways[0])][other(class.ways[1])][other(class.ways[2])]]
	}
}
