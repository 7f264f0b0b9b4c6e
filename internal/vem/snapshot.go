package vem

import (
	"context"
	"math"
	"slices"
)

// searchSnapshots searches each snapshot on its own. One may lump two blocks together and cut
// a third in two, and connectivity of its own then keeps it so.
func (s *search) searchSnapshots(ctx context.Context, from candidate) (candidate, error) {
	s.restore(from)
	s.maximise(true)
	labels := slices.Clone(from.labels)
	for t := range s.Snapshots {
		if err := s.searchSnapshot(ctx, labels, t); err != nil {
			return from, err
		}
	}
	if slices.Equal(labels, from.labels) {
		return from, nil
	}
	return s.improve(ctx, labels, 10)
}

// searchSnapshot halves the blocks of a snapshot's nodes that have edges, merges them back, and
// keeps the partition on the way that best suits the parameters and the other snapshots.
func (s *search) searchSnapshot(ctx context.Context, labels []uint32, t int) error {
	p := Problem{Snapshots: 1, Seed: s.rng.Uint64()}
	var nodes []int
	var own []uint32
	to := make([]uint32, s.n)
	for u := range to {
		if v := t*s.n + u; !s.edgeless[v] {
			to[u], nodes, own = uint32(len(nodes)), append(nodes, v), append(own, labels[v])
			if s.Sides != nil {
				p.Sides = append(p.Sides, s.Sides[u])
			}
		}
	}
	p.Graph = s.Graph.Snapshot(t, s.Snapshots).Relabel(to, len(nodes))
	alone := newSearch(newFit(newData(p)))
	alone.dispersion = s.dispersion
	alone.load(own)
	blocks := alone.q
	best, highest := s.matchNames(alone.fit, own, nodes, labels)
	for sweeps, start := 5, alone.split(own, blocks, 2*blocks, cut{span: 1}); ; sweeps = 2 {
		c, err := alone.refine(ctx, start, sweeps, 1e-3)
		if err != nil {
			return err
		}
		if names, score := s.matchNames(alone.fit, c.labels, nodes, labels); score > highest+1 {
			best, highest = names, score
		}
		mergers := alone.mergers(true)
		if c.blocks < blocks || len(mergers) == 0 {
			break
		}
		start = merged(c.labels, c.blocks, mergers[:min(max((c.blocks-s.q)/2, 1), len(mergers))])
	}
	for i, v := range nodes {
		labels[v] = best[i]
	}
	return nil
}

// matchNames gives the names that suit them best to the blocks of one snapshot's nodes, with
// which alone is loaded. It returns each node's, and the log-likelihood that they touch.
func (f *fit) matchNames(alone *fit, blocks []uint32, nodes []int, labels []uint32) (names []uint32, score float64) {
	// Each block takes a row of its own side, for assign to permute.
	q, rows, taken := f.q, make([]int, alone.q), make([]bool, f.q)
	for r, side := range alone.side {
		for rows[r] < q && (taken[rows[r]] || f.side[rows[r]] != side) {
			rows[r]++
		}
		if rows[r] == q {
			return nil, math.Inf(-1)
		}
		taken[rows[r]] = true
	}
	alone.countPairs()
	affinity := make([]float64, q*q)
	for r, row := range rows {
		for s := range alone.q {
			if r != s {
				score += f.half * alone.cell(alone.edges[r*alone.q+s], alone.pairs[r*alone.q+s])
			}
		}
		for name := range q {
			affinity[row*q+name] = f.within(alone, 0, r, name)
		}
	}
	for i, v := range nodes {
		row := f.vector(affinity, rows[blocks[i]])
		if v >= f.n {
			addScaled(row, 1, f.vector(f.logTransition, int(labels[v-f.n])))
		}
		for name := 0; name < q && v+f.n < len(labels); name++ {
			row[name] += f.logTransition[name*q+int(labels[v+f.n])]
		}
	}
	nameOf := f.assign(affinity)
	for _, row := range rows {
		score += affinity[row*q+nameOf[row]]
	}
	names = make([]uint32, len(nodes))
	for i, r := range blocks {
		names[i] = uint32(nameOf[rows[r]])
	}
	return names, score
}
