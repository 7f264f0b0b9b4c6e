package diagnosis

import (
	"cmp"
	"context"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// The most that a picture shows along one side.
const (
	matrixCells      = 160
	historyNodes     = 300
	historySnapshots = 240
)

// Matrix is the adjacency matrix, summed over any snapshots. Nodes go by side,
// then by block, then by falling degree.
type Matrix struct {
	Nodes int
	Span  int // the nodes along a cell's side; the last cell may have fewer
	// These have the edges in each cell, row by row: of the graph, of one sample,
	// and of the samples on average.
	Observed, Sample, Mean []float32
	// Borders has the place of each block's first node. It is nil if there are no
	// blocks or sides, or more blocks than can be shown.
	Borders []int
	Blocked bool // the nodes have blocks
}

// Cells returns the length of a row.
func (m *Matrix) Cells() int { return (m.Nodes + m.Span - 1) / m.Span }

// History is the blocks over time, of evenly spaced nodes and snapshots if there
// are many. Nodes go by their usual block, and then by their course.
type History struct {
	Starts []string // the time at which each snapshot starts
	Blocks []uint32 // a row for each node; ensemble.Absent where it is not in the snapshot
}

// partitionOf returns the model's blocks, or else the input's, or nil. They are
// for the stacked graph, or the same in all snapshots.
func partitionOf(job *shard.Job) []uint32 {
	if p, ok := job.Spec.Estimate.(ensemble.Partitioned); ok {
		if blocks, _ := p.Partition(); blocks != nil {
			return blocks
		}
	}
	return job.Input.Blocks
}

// usualBlocks returns the block in which each node is most often.
func usualBlocks(nodes int, blocks []uint32) []uint32 {
	if len(blocks) == nodes {
		return blocks
	}
	usual, times := slices.Repeat([]uint32{ensemble.Absent}, nodes), make(map[uint32]int)
	for u := range usual {
		clear(times)
		for at := u; at < len(blocks); at += nodes {
			if block := blocks[at]; block != ensemble.Absent {
				times[block]++
				if times[block] > times[usual[u]] {
					usual[u] = block
				}
			}
		}
	}
	return usual
}

// nodesBy returns the nodes in the given order, and by number where that is a tie.
func nodesBy(nodes int, compare func(u, v uint32) int) []uint32 {
	order := make([]uint32, nodes)
	for u := range order {
		order[u] = uint32(u)
	}
	slices.SortFunc(order, func(u, v uint32) int { return cmp.Or(compare(u, v), cmp.Compare(u, v)) })
	return order
}

func newMatrix(ctx context.Context, spec *model.Spec, blocks []uint32, graphs []*graph.Graph) (*Matrix, error) {
	n := spec.Nodes
	m := &Matrix{Nodes: n, Span: (n + matrixCells - 1) / matrixCells, Blocked: blocks != nil}
	groups, degrees := make([]uint64, n), make([]int64, n)
	for u, block := range usualBlocks(n, blocks) {
		groups[u] = uint64(block)
	}
	for u, side := range spec.Sides {
		groups[u] |= uint64(side) << 32
	}
	for e := range graphs[0].All() {
		degrees[int(e.From)%n] += e.Weight
		degrees[int(e.To)%n] += e.Weight
	}
	order := nodesBy(n, func(u, v uint32) int {
		return cmp.Or(cmp.Compare(groups[u], groups[v]), cmp.Compare(degrees[v], degrees[u]))
	})
	cellOf := make([]uint8, n)
	for place, u := range order {
		cellOf[u] = uint8(place / m.Span)
		if place == 0 || groups[u] != groups[order[place-1]] {
			m.Borders = append(m.Borders, place)
		}
	}
	if len(m.Borders) == 1 || len(m.Borders) > matrixCells/2 {
		m.Borders = nil
	}
	cellOf = slices.Repeat(cellOf, spec.Timeline.Len())
	cells := m.Cells()
	mean := func(graphs []*graph.Graph) []float32 {
		sums := make([]int64, cells*cells)
		for _, g := range graphs {
			if ctx.Err() != nil {
				break
			}
			for e := range g.All() {
				r, s := int(cellOf[e.From]), int(cellOf[e.To])
				sums[r*cells+s] += e.Weight
				if !g.Space.Directed && e.From != e.To {
					sums[s*cells+r] += e.Weight
				}
			}
		}
		means := make([]float32, len(sums))
		for i, sum := range sums {
			means[i] = float32(float64(sum) / float64(len(graphs)))
		}
		return means
	}
	m.Observed, m.Sample, m.Mean = mean(graphs[:1]), mean(graphs[1:2]), mean(graphs[1:])
	return m, ctx.Err()
}

// newHistory returns nil unless the blocks can change over time.
func newHistory(spec *model.Spec, blocks []uint32) *History {
	n, snapshots := spec.Nodes, spec.Timeline.Len()
	if len(blocks) <= n {
		return nil
	}
	usual := usualBlocks(n, blocks)
	order := nodesBy(n, func(u, v uint32) int {
		order := cmp.Compare(usual[u], usual[v])
		for at := 0; order == 0 && at < len(blocks); at += n {
			order = cmp.Compare(blocks[at+int(u)], blocks[at+int(v)])
		}
		return order
	})
	h, rows, stride := new(History), min(n, historyNodes), (snapshots+historySnapshots-1)/historySnapshots
	for t := 0; t < snapshots; t += stride {
		h.Starts = append(h.Starts, spec.Timeline.Label(t))
	}
	for row := range rows {
		for t := 0; t < snapshots; t += stride {
			h.Blocks = append(h.Blocks, blocks[t*n+int(order[row*n/rows])])
		}
	}
	return h
}
