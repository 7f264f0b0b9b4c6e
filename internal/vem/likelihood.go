package vem

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The laws of a pair have variance μ + κμ², and the same sufficient statistics.
// The dispersion κ is 0 for Poisson's, and positive for the negative binomial.
const bernoulli = -1

// natural returns η and ψ, where ln P(w) is wη + ψ and a term without the mean.
func natural(mean, dispersion float64) (eta, psi float64) {
	if dispersion == 0 {
		return math.Log(mean), -mean
	}
	spread := math.Log1p(dispersion * mean)
	return math.Log(mean) - spread, -spread / dispersion
}

// cell is the log-likelihood of so many edges on so many pairs, at their own mean.
func (f *fit) cell(edges, pairs float64) float64 {
	if edges < 1e-9 || pairs < 1e-9 || f.dispersion == bernoulli && edges >= pairs {
		return 0
	}
	eta, psi := natural(edges/pairs, f.dispersion)
	return edges*eta + pairs*psi
}

// edgeLikelihood is the expected ln P(edges | blocks, presence), at its best parameters.
func (f *fit) edgeLikelihood() float64 {
	var sum float64
	for r := range f.q {
		sum += f.half * f.cell(f.allEdges[r*f.q+r], f.allPairs[r*f.q+r])
	}
	periods, edges, pairs := f.periods()
	for t := range periods {
		edges, pairs := f.matrix(edges, t), f.matrix(pairs, t)
		for r := range f.q {
			for s := r + 1; s < f.q; s++ {
				sum += f.cell(edges[r*f.q+s], pairs[r*f.q+s])
				if len(f.directions) == 2 {
					sum += f.cell(edges[s*f.q+r], pairs[s*f.q+r])
				}
			}
		}
	}
	return sum + f.constant + f.dispersionTerm
}

// periods returns the tables of the stretches of time that have their own connectivity between blocks.
func (f *fit) periods() (count int, edges, pairs []float64) {
	if f.steady {
		return 1, f.allEdges, f.allPairs
	}
	return f.Snapshots, f.edges, f.pairs
}

// pathLikelihood is the expected ln P(blocks), at its best parameters.
func (f *fit) pathLikelihood() (sum float64) {
	sizes := f.sideSizes()
	for r, count := range f.first {
		sum += xlogy(count, count/float64(sizes[f.side[r]]))
		row := f.vector(f.moves, r)
		leaving := floats.Sum(row)
		for _, moves := range row {
			sum += xlogy(moves, moves/leaving)
		}
	}
	return sum
}

// penalty charges each parameter half the logarithm of the observations behind it.
func (f *fit) penalty(blocks [2]int) (sum float64) {
	snapshots := float64(f.Snapshots)
	for side, size := range f.sideSizes() {
		if q, n := float64(blocks[side]), float64(size); f.Snapshots == 1 {
			sum += xlogy(q-1, n)
		} else {
			sum += xlogy(q*(q-1), n*(snapshots-1))
		}
	}
	within, between := f.connectivities(blocks)
	if f.dispersion > 0 {
		within++
	}
	if f.steady {
		within, between = within+between, 0
	}
	sum += xlogy(within, snapshots*f.pairCount) + xlogy(snapshots*between, f.pairCount)
	return sum/2 + f.presencePenalty()
}

// connectivities counts those of one snapshot.
func (f *fit) connectivities(blocks [2]int) (within, between float64) {
	if f.Sides != nil {
		return 0, 2 * f.half * float64(blocks[0]*blocks[1])
	}
	return float64(blocks[0]), f.half * float64(blocks[0]*(blocks[0]-1))
}

func (f *fit) blocksBySide() (blocks [2]int) {
	for _, side := range f.side {
		blocks[side]++
	}
	return blocks
}

// score is the penalised variational bound. Just after a load the posterior has no
// entropy, and the score is then the partition's ICL.
func (f *fit) score() float64 {
	f.countPairs()
	return f.edgeScore() + f.pathLikelihood() + f.presenceLikelihood() + f.entropy
}

// edgeScore is the edges' likelihood less the whole penalty. It chooses whether the
// connectivity between blocks is steady: on a long timeline, a price for each
// snapshot would outweigh blocks that all of them together leave in no doubt.
func (f *fit) edgeScore() float64 {
	scoreIf := func(steady bool) float64 {
		f.steady = steady
		return f.edgeLikelihood() - f.penalty(f.blocksBySide())
	}
	free := scoreIf(false)
	if f.Snapshots == 1 || f.timeVarying {
		return free
	}
	steady := scoreIf(true)
	f.steady = steady > free
	return max(steady, free)
}

// variesOverTime reports whether the snapshots' own connectivities gain twice what chance
// would give them. Holding them steady would then call for more blocks to mimic them.
func (f *fit) variesOverTime() bool {
	defer func(steady bool) { f.steady = steady }(f.steady)
	f.steady = false
	gain := f.edgeLikelihood()
	f.steady = true
	_, between := f.connectivities(f.blocksBySide())
	return gain-f.edgeLikelihood() > between*float64(f.Snapshots-1)+10
}
