// Package bisect cuts a set of nodes in two. It gives each a position on a line, whose sign is its half.
package bisect

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/array"
)

// Matrix has a row for each node of the set, and a column for each far end of their
// edges. Its memory serves one set after another.
type Matrix struct {
	rowOf, columnOf []int32 // the index plus 1, or 0 if there is none
	rows, columns   []int
	entries         []entry
	// By row: the degree, the weight of the walks that backtrack, and two iterates.
	degree, back, x, next []float64
	scale, y              []float64 // by column
}

type entry struct {
	row, column int32
	weight      float64
}

// New returns an empty matrix, for nodes and far ends that are numbered below the given bounds.
func New(nodes, ends int) *Matrix {
	return &Matrix{rowOf: make([]int32, nodes), columnOf: make([]int32, ends)}
}

// Reset empties the matrix.
func (m *Matrix) Reset() {
	for _, u := range m.rows {
		m.rowOf[u] = 0
	}
	for _, end := range m.columns {
		m.columnOf[end] = 0
	}
	m.rows, m.columns, m.entries = m.rows[:0], m.columns[:0], m.entries[:0]
}

// Row returns the row of node u, which it adds to the set if need be.
func (m *Matrix) Row(u int) int32 { return index(m.rowOf, &m.rows, u) }

// Add gives a row an edge.
func (m *Matrix) Add(row int32, end int, weight float64) {
	m.entries = append(m.entries, entry{row, index(m.columnOf, &m.columns, end), weight})
}

func index(indexOf []int32, list *[]int, item int) int32 {
	if indexOf[item] == 0 {
		*list = append(*list, item)
		indexOf[item] = int32(len(*list))
	}
	return indexOf[item] - 1
}

// sumDegrees leaves the sums of the rows in degree, and those of the columns in scale.
func (m *Matrix) sumDegrees() {
	m.degree, m.scale = array.Zeroed(m.degree, len(m.rows)), array.Zeroed(m.scale, len(m.columns))
	for _, e := range m.entries {
		m.degree[e.row] += e.weight
		m.scale[e.column] += e.weight
	}
}

// Spectral moves the nodes' positions towards the matrix's second singular vector. It runs
// the power method on walks of two steps, which find nodes that share neighbours, whether or not
// they are joined. Walks that backtrack are left out and degrees are regularised, or a sparse
// graph's noise would lead. Layers is the number of graphs whose edges the matrix pools.
func (m *Matrix) Spectral(position []float64, layers, iterations int) {
	if len(m.entries) == 0 {
		return
	}
	m.sumDegrees()
	edges := floats.Sum(m.degree)
	regulariser, common := edges/float64(len(m.columns)), 0.0
	for c, degree := range m.scale {
		m.scale[c] = 1 / (degree + regulariser)
		common += degree * degree * m.scale[c]
	}
	m.back, m.x = array.Zeroed(m.back, len(m.rows)), array.Zeroed(m.x, len(m.rows))
	for _, e := range m.entries {
		m.back[e.row] += e.weight * e.weight * m.scale[e.column]
		m.x[e.row] += e.weight * (1 - regulariser*m.scale[e.column])
	}
	for i, u := range m.rows {
		// What all rows have in common is no noise, and in a dense graph it is nearly all.
		m.back[i] -= m.x[i] * m.x[i] / (common * float64(layers))
		m.x[i] = position[u]
	}
	m.standardise(edges)
	meanDegree := edges / float64(len(m.rows))
	for range iterations {
		m.y, m.next = array.Zeroed(m.y, len(m.columns)), array.Zeroed(m.next, len(m.rows))
		x, y, next := m.x, m.y, m.next
		for _, e := range m.entries {
			y[e.column] += e.weight * x[e.row]
		}
		for c, scale := range m.scale {
			y[c] *= scale
		}
		for _, e := range m.entries {
			next[e.row] += e.weight * y[e.column]
		}
		for i, degree := range m.degree {
			x[i] = (next[i] - 0.9*m.back[i]*x[i]) / (degree + meanDegree)
		}
		m.standardise(edges)
	}
	for i, u := range m.rows {
		if m.degree[i] > 0 {
			position[u] = m.x[i] + 0.25*position[u]
		}
	}
}

// standardise centres and scales the iterate, and clips it so that it cannot gather on a few nodes.
func (m *Matrix) standardise(edges float64) {
	var mean, variance float64
	for i, x := range m.x {
		mean += m.degree[i] * x
	}
	mean /= edges
	for i, x := range m.x {
		variance += m.degree[i] * (x - mean) * (x - mean)
	}
	scale := 1 / math.Sqrt(variance/edges+1e-300)
	for i, x := range m.x {
		m.x[i] = min(max((x-mean)*scale, -3), 3)
	}
}

// ByDegree sets the positions so as to cut where the square roots of the degrees fall best into two groups.
func (m *Matrix) ByDegree(position []float64) {
	m.sumDegrees()
	m.x = m.x[:0]
	for _, degree := range m.degree {
		m.x = append(m.x, math.Sqrt(degree))
	}
	slices.Sort(m.x)
	all, n := floats.Sum(m.x), float64(len(m.x))
	threshold, widest, below := math.Inf(1), 0.0, 0.0
	for i, x := range m.x[:len(m.x)-1] {
		below += x
		k := float64(i + 1)
		if gap := (all-below)/(n-k) - below/k; x < m.x[i+1] && k*(n-k)*gap*gap > widest {
			threshold, widest = x, k*(n-k)*gap*gap
		}
	}
	for i, u := range m.rows {
		position[u] = math.Sqrt(m.degree[i]) - threshold
	}
}
