package sparse

import "github.com/graphspace/graphspace/internal/array"

// stripRows is how many rows of two blocks fit a core's own cache.
const stripRows = 6144

type entry struct {
	row, column uint32
	value       float64
}

// striped returns the entries by strips of rows and then by column, or nil if a block
// fits the cache anyway. A product then reads memory in order, and adds each
// row's terms in the same order as it would row by row.
func (m *Matrix) striped() []entry {
	if m.Columns <= 4*stripRows {
		return nil
	}
	m.striping.Do(func() {
		m.strips = array.Make[entry](len(m.Targets))
		var next []uint32
		for first := 0; first < m.Rows(); first += stripRows {
			next = append(next, m.Offsets[first])
		}
		transpose := m.Transpose()
		for column := range m.Columns {
			rows, values := transpose.Row(column)
			for i, row := range rows {
				m.strips[next[row/stripRows]] = entry{row, uint32(column), values[i]}
				next[row/stripRows]++
			}
		}
	})
	return m.strips
}

// Mul sets dst to m·x. The matrix must not change afterwards.
func (m *Matrix) Mul(dst, x Block) {
	entries := m.striped()
	if entries == nil {
		for u := range dst {
			targets, values := m.Row(u)
			combine(&dst[u], targets, values, x)
		}
		return
	}
	for first := 0; first < len(dst); first += stripRows {
		end := min(first+stripRows, len(dst))
		clear(dst[first:end])
		for _, e := range entries[m.Offsets[first]:m.Offsets[end]] {
			s, w, y := &dst[e.row], e.value, &x[e.column]
			s[0], s[1], s[2], s[3] = s[0]+w*y[0], s[1]+w*y[1], s[2]+w*y[2], s[3]+w*y[3]
			s[4], s[5], s[6], s[7] = s[4]+w*y[4], s[5]+w*y[5], s[6]+w*y[6], s[7]+w*y[7]
		}
	}
}

// combine sets dst to the sum of values[i]·x[rows[i]]. It is unrolled by hand,
// which keeps the sums in registers.
func combine(dst *[Width]float64, rows []uint32, values []float64, x Block) {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	values = values[:len(rows)]
	for i, v := range rows {
		w, y := values[i], &x[v]
		s0, s1, s2, s3 = s0+w*y[0], s1+w*y[1], s2+w*y[2], s3+w*y[3]
		s4, s5, s6, s7 = s4+w*y[4], s5+w*y[5], s6+w*y[6], s7+w*y[7]
	}
	dst[0], dst[1], dst[2], dst[3], dst[4], dst[5], dst[6], dst[7] = s0, s1, s2, s3, s4, s5, s6, s7
}

// mul sets dst to the currents that the potentials x drive out of each node.
func (c *Circuit) mul(dst, x Block) {
	entries := c.Weights.striped()
	for first := 0; first < len(dst); first += stripRows {
		end := min(first+stripRows, len(dst))
		for u := first; u < end; u++ {
			dst[u] = x[u]
			scaleAndAdd(&dst[u], c.Grounds[u], new([Width]float64))
			if entries == nil {
				targets, values := c.Weights.Row(u)
				for i, v := range targets {
					addCurrent(&dst[u], values[i], &x[u], &x[v])
				}
			}
		}
		if entries != nil {
			for _, e := range entries[c.Weights.Offsets[first]:c.Weights.Offsets[end]] {
				addCurrent(&dst[e.row], e.value, &x[e.row], &x[e.column])
			}
		}
	}
}

func addCurrent(s *[Width]float64, w float64, from, to *[Width]float64) {
	s[0], s[1], s[2], s[3] = s[0]+w*(from[0]-to[0]), s[1]+w*(from[1]-to[1]), s[2]+w*(from[2]-to[2]), s[3]+w*(from[3]-to[3])
	s[4], s[5], s[6], s[7] = s[4]+w*(from[4]-to[4]), s[5]+w*(from[5]-to[5]), s[6]+w*(from[6]-to[6]), s[7]+w*(from[7]-to[7])
}
