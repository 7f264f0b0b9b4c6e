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
		v.viewComplement(v.symmetricMatrix(), false)
	}
	return v.complementView
}

// viewComplement points v.complementView at the graph with the bits that the matrix lacks.
func (v *View) viewComplement(m *bitMatrix, directed bool) {
	if v.complementView == nil {
		v.complementView = NewView(nil)
	}
	g := v.complementView.graph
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
	v.complementView.Reset(g)
}

// trianglesByComplement is Goodman's formula: three nodes that are a triangle of neither
// graph have two nodes at which an edge meets a non-edge.
func (v *View) trianglesByComplement() uint64 {
	n, c := v.graph.Nodes(), v.complement()
	var mixed uint64
	for _, d := range c.simple().total {
		mixed += uint64(d) * (uint64(n-1) - uint64(d))
	}
	return choose3(n).lo - mixed/2 - c.triangleCount()
}

// nodeTrianglesByComplement takes, from a node's pairs of neighbours, the non-edges
// that have no end outside them.
func (v *View) nodeTrianglesByComplement(perNode []uint64) {
	c := v.complement()
	c.symmetricMatrix().countNodeTriangles(perNode)
	degrees := c.simple().total
	for u, d := range degrees {
		perNode[u] = choose2(uint32(len(degrees)-1)-d) - c.simple().pairs - perNode[u]
	}
	for e := range c.graph.All() {
		perNode[e.From] += uint64(degrees[e.To])
		perNode[e.To] += uint64(degrees[e.From])
	}
}

// fourCyclesByComplement includes and excludes the cycles of the complete graph by the non-edges on them.
func (v *View) fourCyclesByComplement() uint64 {
	n, c := uint64(v.graph.Nodes()), v.complement()
	if n < 4 {
		return 0
	}
	degrees, m := c.simple().total, c.simple().pairs
	var twoPaths, threePaths uint64 // of so many non-edges
	for _, d := range degrees {
		twoPaths += choose2(d)
	}
	for e := range c.graph.All() {
		threePaths += uint64(degrees[e.From]-1) * uint64(degrees[e.To]-1)
	}
	threePaths -= 3 * c.triangleCount()
	apart := choose2(uint32(m)) - twoPaths
	return choose2(uint32(n))*choose2(uint32(n-2))/2 - m*(n-2)*(n-3) + twoPaths*(n-3) + 2*apart - threePaths + c.ranked().countFourCycles()
}

// triadsByComplement gives each class the count of the class with the other arcs.
func (v *View) triadsByComplement(values *[len(triadClasses)]float64) {
	if !v.graph.Space.Directed {
		v.complement()
	} else {
		v.built &^= formMatrix | formSymmetric | formComplement
		v.viewComplement(v.bitMatrix(), true) // whose rows hold sources, so its arcs are reversed
	}
	opposite := func(w dyad) dyad { return (dyadMutual &^ w).reversed() }
	for i, class := range triadClasses {
		values[i] = v.complementView.triadCounts()[triadClassOf[opposite(class.dyads[0])][opposite(class.dyads[1])][opposite(class.dyads[2])]]
	}
}
