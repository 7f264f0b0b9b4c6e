// Package sparse is the linear algebra of graphs: spectra and Laplacian systems. No result depends on the threads.
package sparse

import (
	"slices"
	"sync"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Matrix is in compressed rows, each sorted by column. Sums therefore run in
// one order, whatever the order of the graph that the matrix came from.
type Matrix struct {
	Columns int
	Offsets []uint32 // row u is Offsets[u]:Offsets[u+1]
	Targets []uint32
	Values  []float64

	striping sync.Once
	strips   []entry
}

// Arcs returns the weights as g stores them: above the diagonal if it is undirected.
func Arcs(g *graph.Graph) *Matrix { return reversed(g).Transpose() }

// Undirected returns the symmetric adjacency matrix. An arc counts as an edge,
// and a loop adds 2 to the diagonal, so that a row sums to the degree.
func Undirected(g *graph.Graph) *Matrix {
	in := reversed(g)
	return in.Plus(in.Transpose())
}

func reversed(g *graph.Graph) *Matrix {
	unsorted := Matrix{Columns: g.Nodes(), Offsets: g.Offsets, Targets: g.Targets, Values: make([]float64, g.Pairs())}
	for i := range unsorted.Values {
		unsorted.Values[i] = float64(g.Weight(uint32(i)))
	}
	return unsorted.Transpose()
}

// Diagonal returns the diagonal matrix of the values.
func Diagonal(values []float64) *Matrix {
	m := empty(len(values), len(values), len(values))
	for u, value := range values {
		m.add(uint32(u), value)
		m.endRow()
	}
	return m
}

func empty(rows, columns, entries int) *Matrix {
	return &Matrix{Columns: columns, Offsets: make([]uint32, 1, rows+1), Targets: make([]uint32, 0, entries), Values: make([]float64, 0, entries)}
}

func (m *Matrix) add(v uint32, value float64) {
	if value != 0 {
		m.Targets, m.Values = append(m.Targets, v), append(m.Values, value)
	}
}

func (m *Matrix) endRow() { m.Offsets = append(m.Offsets, uint32(len(m.Targets))) }

// Rows returns the number of rows.
func (m *Matrix) Rows() int { return max(len(m.Offsets)-1, 0) }

// Row returns the columns and values of row u's entries.
func (m *Matrix) Row(u int) ([]uint32, []float64) {
	first, end := m.Offsets[u], m.Offsets[u+1]
	return m.Targets[first:end], m.Values[first:end]
}

// At returns one entry.
func (m *Matrix) At(u, v int) float64 {
	targets, values := m.Row(u)
	if i, ok := slices.BinarySearch(targets, uint32(v)); ok {
		return values[i]
	}
	return 0
}

// Equal reports whether two matrices are the same.
func (m *Matrix) Equal(other *Matrix) bool {
	return slices.Equal(m.Offsets, other.Offsets) && slices.Equal(m.Targets, other.Targets) && slices.Equal(m.Values, other.Values)
}

// RowSums returns the sum of each row.
func (m *Matrix) RowSums() []float64 {
	sums := make([]float64, m.Rows())
	for u := range sums {
		_, values := m.Row(u)
		for _, value := range values {
			sums[u] += value
		}
	}
	return sums
}

// Transpose returns the transpose.
func (m *Matrix) Transpose() *Matrix {
	rows := array.NewRows(nil, m.Columns)
	for _, v := range m.Targets {
		rows.Count(v)
	}
	entries := rows.Allot()
	t := &Matrix{Columns: m.Rows(), Targets: array.Make[uint32](entries), Values: array.Make[float64](entries)}
	for u := range m.Rows() {
		targets, values := m.Row(u)
		for i, v := range targets {
			at := rows.Place(v)
			t.Targets[at], t.Values[at] = uint32(u), values[i]
		}
	}
	t.Offsets = rows.Starts()
	return t
}

// Plus returns the sum of two matrices of one shape.
func (m *Matrix) Plus(other *Matrix) *Matrix {
	sum := empty(m.Rows(), m.Columns, len(m.Targets)+len(other.Targets))
	for u := range m.Rows() {
		left, x := m.Row(u)
		right, y := other.Row(u)
		for i, j := 0, 0; i < len(left) || j < len(right); {
			switch {
			case j == len(right) || i < len(left) && left[i] < right[j]:
				sum.add(left[i], x[i])
				i++
			case i == len(left) || right[j] < left[i]:
				sum.add(right[j], y[j])
				j++
			default:
				sum.add(left[i], x[i]+y[j])
				i, j = i+1, j+1
			}
		}
		sum.endRow()
	}
	return sum
}

// Map returns the matrix with f applied to each entry. Zeros are dropped.
func (m *Matrix) Map(f func(u, v int, value float64) float64) *Matrix {
	mapped := empty(m.Rows(), m.Columns, len(m.Targets))
	for u := range m.Rows() {
		targets, values := m.Row(u)
		for i, v := range targets {
			mapped.add(v, f(u, int(v), values[i]))
		}
		mapped.endRow()
	}
	return mapped
}

// OffDiagonal returns the matrix without its diagonal.
func (m *Matrix) OffDiagonal() *Matrix {
	return m.Map(func(u, v int, value float64) float64 {
		if u == v {
			return 0
		}
		return value
	})
}

// Sub returns the given rows and columns, which ascend.
func (m *Matrix) Sub(rows, columns []uint32) *Matrix {
	if len(rows) == m.Rows() && len(columns) == m.Columns {
		return m
	}
	sub := empty(len(rows), len(columns), 0)
	for _, u := range rows {
		targets, values := m.Row(int(u))
		for i, v := range targets {
			if place, ok := slices.BinarySearch(columns, v); ok {
				sub.add(uint32(place), values[i])
			}
		}
		sub.endRow()
	}
	return sub
}

// Components numbers the connected components of a symmetric matrix from 0.
func (m *Matrix) Components() (labels []uint32, count int) {
	labels = make([]uint32, m.Rows())
	seen := make([]bool, m.Rows())
	var stack []uint32
	for root := range labels {
		if seen[root] {
			continue
		}
		for seen[root], stack = true, append(stack, uint32(root)); len(stack) > 0; {
			u := stack[len(stack)-1]
			labels[u], stack = uint32(count), stack[:len(stack)-1]
			targets, _ := m.Row(int(u))
			for _, v := range targets {
				if !seen[v] {
					seen[v], stack = true, append(stack, v)
				}
			}
		}
		count++
	}
	return labels, count
}

// Members lists the indices that bear each label below count, in ascending order.
func Members[T uint8 | uint32](labels []T, count int) [][]uint32 {
	members := make([][]uint32, count)
	for u, label := range labels {
		members[label] = append(members[label], uint32(u))
	}
	return members
}
