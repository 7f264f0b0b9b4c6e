package vem

import (
	"math"
	"slices"
)

// cut is a way to halve a block.
type cut struct {
	byDegree bool // or else by whom the nodes are joined to
	span     int  // how many snapshots are pooled
}

// split returns labels in which each of the q blocks is halved. Above the limit,
// the smallest blocks stay whole.
func (s *search) split(labels []uint32, q, limit int, c cut) []uint32 {
	members := make([][]int, q)
	for v, r := range labels {
		members[r] = append(members[r], v)
	}
	slices.SortStableFunc(members, func(a, b []int) int { return len(b) - len(a) })
	labels, position := slices.Clone(labels), make([]float64, s.n)
	for k, block := range members[:max(min(q, limit-q), 0)] {
		for _, v := range block {
			position[v%s.n] = s.rng.Float64() - 0.5
		}
		var spans [][]int
		for len(block) > 0 {
			end, _ := slices.BinarySearch(block, (block[0]/s.n/c.span+1)*c.span*s.n)
			spans, block = append(spans, block[:end]), block[end:]
		}
		iterations := 25
		place := func(span []int) {
			s.tabulate(span)
			if c.byDegree {
				s.bisection.ByDegree(position)
			} else {
				s.bisection.Spectral(position, span[len(span)-1]/s.n-span[0]/s.n+1, iterations)
			}
		}
		// Each span starts from where the one before ended, so that all cut alike.
		for i := len(spans) - 1; i > 0 && !c.byDegree; i-- {
			place(spans[i])
			iterations = 5
		}
		for _, span := range spans {
			place(span)
			for _, v := range span {
				if position[v%s.n] > 0 {
					labels[v] = uint32(q + k)
				}
			}
		}
	}
	return labels
}

// tabulate makes the matrix of one block in one span of time, with a column for each
// far end and direction. Square roots even out the noise of counts.
func (s *search) tabulate(members []int) {
	s.bisection.Reset()
	for _, v := range members {
		u := v % s.n
		row := s.bisection.Row(u)
		for k, w := range s.directions {
			for i := w.Offsets[v]; i < w.Offsets[v+1]; i++ {
				s.bisection.Add(row, k*s.n+int(w.Targets[i])-(v-u), math.Sqrt(float64(w.Weight(i))))
			}
		}
	}
}
