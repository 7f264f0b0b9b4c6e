package vem

import (
	"context"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
)

// blockWeight is an amount that falls to one block.
type blockWeight struct {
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
	onlyBlock []int32 // the node's only such block, or −1
	mixed     [][]blockWeight
	pointMass []blockWeight // block r with probability 1, at r
	entropy   float64

	// The expected statistics. Each snapshot has a vector, or a matrix, of blocks.
	edges          []float64
	overlap        []float64    // what the product of two masses counts that is no pair
	mass           [2][]float64 // the scales of the nodes that have edges, by direction
	edgelessCounts []float64    // the nodes that have none
	// presentChance is the probability that such a node is present.
	presentChance []float64
	pairs         []float64
	first         []float64 // the blocks of the first snapshot
	moves         []float64 // from block to block, over all time

	allEdges, allPairs []float64 // summed over time
	steady             bool      // the score holds the connectivity between blocks constant

	nuisance
	parameters
	sweeper
}

func newFit(d *data) *fit {
	f := &fit{data: d, onlyBlock: make([]int32, len(d.edgeless)), mixed: make([][]blockWeight, len(d.edgeless))}
	if !d.counted() {
		f.dispersion = bernoulli
	}
	return f
}

func (f *fit) vector(x []float64, t int) []float64 { return x[t*f.q:][:f.q] }
func (f *fit) matrix(x []float64, t int) []float64 { return x[t*f.q*f.q:][:f.q*f.q] }

func (f *fit) posterior(v int) []blockWeight {
	if r := f.onlyBlock[v]; r >= 0 {
		return f.pointMass[r : r+1]
	}
	return f.mixed[v]
}

// load starts from a partition, whose blocks it renumbers without gaps.
func (f *fit) load(labels []uint32) {
	numbers := make([]uint32, slices.Max(labels)+1)
	f.side, f.pointMass = f.side[:0], f.pointMass[:0]
	for v, r := range labels {
		if numbers[r] == 0 {
			f.side, f.pointMass = append(f.side, f.sideOf(v%f.n)), append(f.pointMass, blockWeight{len(f.side), 1})
			numbers[r] = uint32(len(f.side))
		}
		if numbers[r]-1 != r { // threads share labels that need no change
			labels[v] = numbers[r] - 1
		}
	}
	f.q = len(f.side)
	f.relabel(labels)
}

// relabel starts from a partition into the blocks that the fit has, of which some may be empty.
func (f *fit) relabel(labels []uint32) {
	f.entropy = 0
	q, vectors := f.q, f.Snapshots*f.q
	f.edges, f.overlap, f.pairs = array.Zeroed(f.edges, vectors*q), array.Zeroed(f.overlap, vectors*q), array.Zeroed(f.pairs, vectors*q)
	f.mass, f.edgelessCounts = [2][]float64{array.Zeroed(f.mass[0], vectors), array.Zeroed(f.mass[1], vectors)}, array.Zeroed(f.edgelessCounts, vectors)
	f.first, f.moves = array.Zeroed(f.first, q), array.Zeroed(f.moves, q*q)
	g := f.Graph
	for t := range f.Snapshots {
		edges := f.matrix(f.edges, t)
		for v := t * f.n; v < (t+1)*f.n; v++ {
			r := int(labels[v])
			f.onlyBlock[v] = int32(r)
			if f.edgeless[v] {
				f.edgelessCounts[t*q+r]++
			} else {
				f.addMass(t, v, 1)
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
	f.resetPresence()
}

// addMass adds node v, which has edges, to the masses of its blocks, or with a sign of −1 takes it out.
func (f *fit) addMass(t, v int, sign float64) {
	row := f.posterior(v)
	overlap, both := f.matrix(f.overlap, t), sign*f.directions[0].scale(v)*f.opposite(0).scale(v)
	for _, a := range row {
		for k := range f.directions {
			f.mass[k][t*f.q+a.block] += sign * a.p * f.directions[k].scale(v)
		}
		overlap[a.block*(f.q+1)] -= both * a.p * f.loop
		for _, b := range row {
			overlap[a.block*f.q+b.block] += both * a.p * b.p
		}
	}
}

// present is the mass of the nodes that are in block r, and in snapshot t.
func (f *fit) present(direction, t, r int) float64 {
	i := t*f.q + r
	return max(f.mass[direction][i]+f.edgelessCounts[i]*f.presentChance[i], 0)
}

func (f *fit) countPairs() {
	in := make([]float64, f.q)
	f.allEdges, f.allPairs = array.Zeroed(f.allEdges, f.q*f.q), array.Zeroed(f.allPairs, f.q*f.q)
	for t := range f.Snapshots {
		pairs, overlap := f.matrix(f.pairs, t), f.matrix(f.overlap, t)
		for s := range in {
			in[s] = f.present(len(f.directions)-1, t, s)
		}
		for r := range f.q {
			out := f.present(0, t, r)
			for s := range in {
				count := out*in[s] - overlap[r*f.q+s]
				if r == s {
					presentChance := f.presentChance[t*f.q+r]
					count -= f.edgelessCounts[t*f.q+r] * presentChance * (presentChance - f.loop)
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
	labels := make([]uint32, len(f.onlyBlock))
	for v := range labels {
		labels[v] = uint32(mode(f.posterior(v)))
	}
	return labels
}

func mode(shares []blockWeight) int {
	var best blockWeight
	for _, a := range shares {
		if a.p > best.p {
			best = a
		}
	}
	return best.block
}
