package vem

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
)

// cut is a way to halve a block.
type cut struct {
	byDegree bool // or else by whom the nodes are joined to
	span     int  // how many snapshots are pooled
}

// splitter halves blocks. It treats one block in one span of time as a matrix, with
// a row for each member, and a column for each far end and way.
type splitter struct {
	*data
	rng *random.Stream

	position      []float64 // of each node on the line along which its block is cut
	rowOf, column []int32   // a node's row or column plus 1, or 0
	rows, columns []int
	entries       []entry
	snapshots     int // that the entries come from
	// By row: the degree, the weight of the paths straight back, and two iterates.
	degree, back, x, next []float64
	reach, y              []float64 // by column
}

type entry struct {
	row, column int32
	weight      float64
}

func newSplitter(d *data, rng *random.Stream) *splitter {
	return &splitter{data: d, rng: rng, position: make([]float64, d.n), rowOf: make([]int32, d.n), column: make([]int32, 2*d.n)}
}

// split returns labels in which each of the q blocks is halved. Above the limit,
// the smallest blocks stay whole.
func (s *splitter) split(labels []uint32, q, limit int, c cut) []uint32 {
	members := make([][]int, q)
	for v, r := range labels {
		members[r] = append(members[r], v)
	}
	slices.SortStableFunc(members, func(a, b []int) int { return len(b) - len(a) })
	labels = slices.Clone(labels)
	for k, block := range members[:max(min(q, limit-q), 0)] {
		var spans [][]int
		for len(block) > 0 {
			end, _ := slices.BinarySearch(block, (block[0]/s.n/c.span+1)*c.span*s.n)
			spans, block = append(spans, block[:end]), block[end:]
		}
		for _, span := range spans {
			for _, v := range span {
				s.position[v%s.n] = s.rng.Float64() - 0.5
			}
		}
		// Each span starts from where the one before ended, so that all cut alike.
		iterations := 25
		for i := len(spans) - 1; i > 0 && !c.byDegree; i-- {
			s.tabulate(spans[i])
			s.placeByNeighbours(iterations)
			iterations = 5
		}
		for _, span := range spans {
			s.tabulate(span)
			if c.byDegree {
				s.placeByDegree()
			} else {
				s.placeByNeighbours(iterations)
			}
			for _, v := range span {
				if s.position[v%s.n] > 0 {
					labels[v] = uint32(q + k)
				}
			}
		}
	}
	return labels
}

// tabulate lists the entries. Square roots even out the noise of counts.
func (s *splitter) tabulate(members []int) {
	s.rows, s.columns, s.entries = s.rows[:0], s.columns[:0], s.entries[:0]
	s.snapshots = members[len(members)-1]/s.n - members[0]/s.n + 1
	for _, v := range members {
		u := v % s.n
		if s.rowOf[u] == 0 {
			s.rows = append(s.rows, u)
			s.rowOf[u] = int32(len(s.rows))
		}
		for k, w := range s.ways {
			for i := w.Offsets[v]; i < w.Offsets[v+1]; i++ {
				far := k*s.n + int(w.Targets[i]) - (v - u)
				if s.column[far] == 0 {
					s.columns = append(s.columns, far)
					s.column[far] = int32(len(s.columns))
				}
				s.entries = append(s.entries, entry{s.rowOf[u] - 1, s.column[far] - 1, math.Sqrt(float64(w.Weight(i)))})
			}
		}
	}
	for _, u := range s.rows {
		s.rowOf[u] = 0
	}
	for _, far := range s.columns {
		s.column[far] = 0
	}
	s.degree, s.reach = zeros(s.degree, len(s.rows)), zeros(s.reach, len(s.columns))
	for _, e := range s.entries {
		s.degree[e.row] += e.weight
		s.reach[e.column] += e.weight
	}
}

// placeByNeighbours runs the power method on walks of two steps, which find nodes
// that share neighbours, whether or not they are joined. Walks straight back are
// left out and degrees are padded, or a sparse graph's noise would lead.
func (s *splitter) placeByNeighbours(iterations int) {
	if len(s.entries) == 0 {
		return
	}
	edges := total(s.degree)
	padding, common := edges/float64(len(s.columns)), 0.0
	for c, degree := range s.reach {
		s.reach[c] = 1 / (degree + padding)
		common += degree * degree * s.reach[c]
	}
	s.back, s.x = zeros(s.back, len(s.rows)), zeros(s.x, len(s.rows))
	for _, e := range s.entries {
		s.back[e.row] += e.weight * e.weight * s.reach[e.column]
		s.x[e.row] += e.weight * (1 - padding*s.reach[e.column])
	}
	for i, u := range s.rows {
		// What all rows have in common is no noise, and in a dense graph it is nearly all.
		s.back[i] -= s.x[i] * s.x[i] / (common * float64(s.snapshots))
		s.x[i] = s.position[u]
	}
	s.standardise(edges)
	for range iterations {
		s.y, s.next = zeros(s.y, len(s.columns)), zeros(s.next, len(s.rows))
		for _, e := range s.entries {
			s.y[e.column] += e.weight * s.x[e.row]
		}
		for c, reach := range s.reach {
			s.y[c] *= reach
		}
		for _, e := range s.entries {
			s.next[e.row] += e.weight * s.y[e.column]
		}
		for i, x := range s.x {
			s.x[i] = (s.next[i] - 0.9*s.back[i]*x) / (s.degree[i] + edges/float64(len(s.rows)))
		}
		s.standardise(edges)
	}
	for i, u := range s.rows {
		if s.degree[i] > 0 {
			s.position[u] = s.x[i] + 0.25*s.position[u]
		}
	}
}

// standardise centres and scales the iterate, and clips it so that it cannot gather on a few nodes.
func (s *splitter) standardise(edges float64) {
	var mean, variance float64
	for i, x := range s.x {
		mean += s.degree[i] * x / edges
	}
	for i, x := range s.x {
		variance += s.degree[i] * (x - mean) * (x - mean) / edges
	}
	scale := 1 / math.Sqrt(variance+1e-300)
	for i, x := range s.x {
		s.x[i] = min(max((x-mean)*scale, -3), 3)
	}
}

// placeByDegree cuts where the square roots of the degrees fall best into two groups.
func (s *splitter) placeByDegree() {
	s.x = s.x[:0]
	for _, degree := range s.degree {
		s.x = append(s.x, math.Sqrt(degree))
	}
	slices.Sort(s.x)
	all, n := total(s.x), float64(len(s.x))
	threshold, widest, below := math.Inf(1), 0.0, 0.0
	for i, x := range s.x[:len(s.x)-1] {
		below += x
		k := float64(i + 1)
		if gap := (all-below)/(n-k) - below/k; x < s.x[i+1] && k*(n-k)*gap*gap > widest {
			threshold, widest = x, k*(n-k)*gap*gap
		}
	}
	for i, u := range s.rows {
		s.position[u] = math.Sqrt(s.degree[i]) - threshold
	}
}
