package vem

import (
	"context"
	"slices"
)

// share is an amount that falls to one block.
type share struct {
	block int
	p     float64
}

// fit is one run of EM: the blocks' approximate posterior, the statistics that it
// implies, and the parameters. Its memory serves one run after another.
type fit struct {
	*data
	q    int     // the number of blocks
	side []uint8 // of each block

	// A node's posterior lists only the blocks that are likely enough to matter.
	sure    []int32 // the node's only such block, or −1
	unsure  [][]share
	certain []share // block r with probability 1, at r
	entropy float64

	// The expected statistics. Each snapshot has a vector, or a matrix, of blocks.
	edges   []float64
	overlap []float64    // what the product of two masses counts that is no pair
	mass    [2][]float64 // the scales of the nodes that have edges, by way
	idlers  []float64    // the nodes that have none
	// attending is the probability that such a node is present.
	attending []float64
	pairs     []float64
	first     []float64 // the blocks of the first snapshot
	moves     []float64 // from block to block, over all time

	allEdges, allPairs []float64 // summed over time
	steady             bool      // the score holds the connectivity between blocks constant

	nuisance
	parameters
	sweeper
}

func newFit(d *data) *fit {
	f := &fit{data: d, sure: make([]int32, len(d.idle)), unsure: make([][]share, len(d.idle))}
	if !d.counted() {
		f.dispersion = bernoulli
	}
	return f
}

func (f *fit) vector(x []float64, t int) []float64 { return x[t*f.q:][:f.q] }
func (f *fit) matrix(x []float64, t int) []float64 { return x[t*f.q*f.q:][:f.q*f.q] }

func (f *fit) posterior(v int) []share {
	if r := f.sure[v]; r >= 0 {
		return f.certain[r : r+1]
	}
	return f.unsure[v]
}

// load starts from a partition, whose blocks it renumbers without gaps.
func (f *fit) load(labels []uint32) {
	numbers := make([]uint32, slices.Max(labels)+1)
	f.side, f.certain = f.side[:0], f.certain[:0]
	for v, r := range labels {
		if numbers[r] == 0 {
			f.side, f.certain = append(f.side, f.sideOf(v%f.n)), append(f.certain, share{len(f.side), 1})
			numbers[r] = uint32(len(f.side))
		}
		if numbers[r]-1 != r { // threads share labels that need no change
			labels[v] = numbers[r] - 1
		}
	}
	f.q, f.entropy = len(f.side), 0
	q, vectors := f.q, f.Snapshots*f.q
	f.edges, f.overlap, f.pairs = zeros(f.edges, vectors*q), zeros(f.overlap, vectors*q), zeros(f.pairs, vectors*q)
	f.mass, f.idlers = [2][]float64{zeros(f.mass[0], vectors), zeros(f.mass[1], vectors)}, zeros(f.idlers, vectors)
	f.first, f.moves = zeros(f.first, q), zeros(f.moves, q*q)
	g := f.Graph
	for t := range f.Snapshots {
		edges := f.matrix(f.edges, t)
		for v := t * f.n; v < (t+1)*f.n; v++ {
			r := int(labels[v])
			f.sure[v] = int32(r)
			if f.idle[v] {
				f.idlers[t*q+r]++
			} else {
				f.weigh(t, v, 1)
			}
			if t == 0 {
				f.first[r]++
			} else {
				f.moves[int(labels[v-f.n])*q+r]++
			}
			for i := g.Offsets[v]; i < g.Offsets[v+1]; i++ {
				s, w := int(labels[g.Targets[i]]), float64(g.Weight(i))
				edges[r*q+s] += w
				if !g.Space.Directed {
					edges[s*q+r] += w
				}
			}
		}
	}
	f.resetAttendance()
}

// weigh adds node v, which has edges, to the masses of its blocks, or with a sign of −1 takes it out.
func (f *fit) weigh(t, v int, sign float64) {
	row := f.posterior(v)
	overlap, both := f.matrix(f.overlap, t), sign*f.ways[0].scale(v)*f.opposite(0).scale(v)
	for _, a := range row {
		for k := range f.ways {
			f.mass[k][t*f.q+a.block] += sign * a.p * f.ways[k].scale(v)
		}
		overlap[a.block*(f.q+1)] -= both * a.p * f.loop
		for _, b := range row {
			overlap[a.block*f.q+b.block] += both * a.p * b.p
		}
	}
}

// present is the mass of the nodes that are in block r, and in snapshot t.
func (f *fit) present(way, t, r int) float64 {
	i := t*f.q + r
	return max(f.mass[way][i]+f.idlers[i]*f.attending[i], 0)
}

func (f *fit) countPairs() {
	in := make([]float64, f.q)
	f.allEdges, f.allPairs = zeros(f.allEdges, f.q*f.q), zeros(f.allPairs, f.q*f.q)
	for t := range f.Snapshots {
		pairs, overlap := f.matrix(f.pairs, t), f.matrix(f.overlap, t)
		for s := range in {
			in[s] = f.present(len(f.ways)-1, t, s)
		}
		for r := range f.q {
			out := f.present(0, t, r)
			for s := range in {
				count := out*in[s] - overlap[r*f.q+s]
				if r == s {
					attending := f.attending[t*f.q+r]
					count -= f.idlers[t*f.q+r] * attending * (attending - f.loop)
				}
				if !f.joinable(r, s) {
					count = 0
				}
				pairs[r*f.q+s] = max(count, 0)
			}
		}
		addScaled(f.allEdges, 1, f.matrix(f.edges, t))
		addScaled(f.allPairs, 1, pairs)
	}
}

func (f *fit) joinable(r, s int) bool { return f.Sides == nil || f.side[r] != f.side[s] }

// iterate alternates the two steps of EM, until the posterior moves by less than
// the tolerance for each node that has edges.
func (f *fit) iterate(ctx context.Context, sweeps int, tolerance float64) error {
	for i := range sweeps {
		f.maximise(i == 0)
		moved, err := f.sweep(ctx, nil)
		if err != nil || moved <= tolerance && (i > 0 || f.Snapshots == 1) {
			return err
		}
	}
	return nil
}

// likeliest returns each node's most probable block.
func (f *fit) likeliest() []uint32 {
	labels := make([]uint32, len(f.sure))
	for v := range labels {
		labels[v] = uint32(mode(f.posterior(v)))
	}
	return labels
}

func mode(shares []share) int {
	var best share
	for _, a := range shares {
		if a.p > best.p {
			best = a
		}
	}
	return best.block
}
