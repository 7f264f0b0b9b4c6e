package vem

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/array"
)

// presenceModel is a model of who is present. A node that has an edge is. One that has
// none may be absent or merely isolated, and the likelihood sums over both.
type presenceModel int

const (
	allPresent presenceModel = iota
	constant                 // each node is present with one probability
	varying                  // the probability differs between snapshots
)

// nuisance is what is fitted besides the blocks and their parameters.
type nuisance struct {
	presenceModel  presenceModel
	presence       []float64 // the probability of being present, by snapshot
	dispersion     float64
	dispersionTerm float64 // the part of the log-likelihood that has the dispersion, and no mean
	timeVarying    bool    // the connectivity between blocks has been seen to change
}

// presentIfEdgeless is the probability that a node without edges is present, and the
// log-likelihood of its having none. Isolated is that of a node that is present.
func presentIfEdgeless(presence, isolated float64) (presentChance, logEdgeless float64) {
	if presence >= 1 {
		return 1, isolated
	}
	both := presence * math.Exp(isolated)
	return both / (1 - presence + both), math.Log(1 - presence + both)
}

// resetPresence starts from the number of nodes that is expected to be present.
func (f *fit) resetPresence() {
	f.presentChance = array.Zeroed(f.presentChance, len(f.edgelessCounts))
	for t := range f.Snapshots {
		presentChance := 1.0
		if edgelessCounts := floats.Sum(f.vector(f.edgelessCounts, t)); f.presenceModel != allPresent && edgelessCounts > 0 {
			presentChance = min(max(1-(1-f.presence[t])*float64(f.n)/edgelessCounts, 0), 1)
		}
		for r := range f.q {
			f.presentChance[t*f.q+r] = presentChance
		}
	}
}

// stepPresence is both steps of EM for presence. It needs the connectivity.
func (f *fit) stepPresence() {
	f.logEdgeless = array.Zeroed(f.logEdgeless, len(f.edgelessCounts))
	presence := make([]float64, f.Snapshots)
	for t := range presence {
		presence[t] = 1
		for r := range f.q {
			i, own := t*f.q+r, f.psi[0][r*(f.q+1)]
			isolated := f.half * f.loop * own
			for k := range f.directions {
				isolated += f.field[k][i] - min(f.edgelessCounts[i], 1)*f.presentChance[i]*own
			}
			f.presentChance[i], f.logEdgeless[i] = presentIfEdgeless(f.presenceAt(t), min(isolated, 0))
			presence[t] -= max(f.edgelessCounts[i], 0) * (1 - f.presentChance[i]) / float64(f.n)
		}
	}
	if f.presenceModel == constant {
		presence = slices.Repeat([]float64{floats.Sum(presence) / float64(f.Snapshots)}, f.Snapshots)
	}
	f.presence = presence
}

func (f *fit) presenceAt(t int) float64 {
	if f.presenceModel == allPresent {
		return 1
	}
	return f.presence[t]
}

// presenceLikelihood is the expected ln P(presence), with its posterior's entropy.
func (f *fit) presenceLikelihood() (sum float64) {
	if f.presenceModel == allPresent {
		return 0
	}
	for t, presence := range f.presence {
		var absent float64
		for r, edgelessCounts := range f.vector(f.edgelessCounts, t) {
			presentChance := f.presentChance[t*f.q+r]
			absent += edgelessCounts * (1 - presentChance)
			sum -= edgelessCounts * (xlogy(presentChance, presentChance) + xlogy(1-presentChance, 1-presentChance))
		}
		sum += xlogy(absent, 1-presence) + xlogy(float64(f.n)-absent, presence)
	}
	return sum
}

func (f *fit) presencePenalty() float64 {
	n, snapshots := float64(f.n), float64(f.Snapshots)
	return [...]float64{allPresent: 0, constant: math.Log(n * snapshots), varying: snapshots * math.Log(n)}[f.presenceModel] / 2
}

// fitPresence fits presence to the blocks as they stand, and returns the score.
func (f *fit) fitPresence() float64 { return f.fitPresenceWithin(10) }

func (f *fit) fitPresenceWithin(steps int) float64 {
	score := f.score()
	for i := 0; i < steps && f.presenceModel != allPresent; i++ {
		f.maximiseConnectivity()
		f.stepPresence()
		before := score
		score = f.score()
		if score < before+0.01+1e-5*float64(len(f.edgeless)) {
			break
		}
	}
	return score
}

// fitNuisance chooses the nuisance that gives the blocks, as they stand, their best score.
func (f *fit) fitNuisance() {
	if f.Bursts && f.counted() {
		f.fitDispersion()
	}
	if !slices.Contains(f.edgeless, true) {
		return
	}
	best, highest := f.nuisance, math.Inf(-1)
	for _, f.presenceModel = range []presenceModel{allPresent, constant, varying} {
		f.presence = make([]float64, f.Snapshots)
		for t := range f.presence {
			f.presence[t] = 1 - 0.9*floats.Sum(f.vector(f.edgelessCounts, t))/float64(f.n)
		}
		f.resetPresence()
		if score := f.fitPresenceWithin(200); score > highest {
			best, highest = f.nuisance, score
		}
	}
	f.nuisance = best
	f.resetPresence()
}

// fitDispersion searches the dispersion's logarithm, on ever finer grids.
func (f *fit) fitDispersion() {
	pairsOf := make(map[int64]float64)
	for _, w := range f.Graph.Weights {
		pairsOf[w]++
	}
	weights := slices.Sorted(maps.Keys(pairsOf))
	f.dispersion, f.dispersionTerm = 0, 0
	f.countPairs()
	best, highest := f.nuisance, f.edgeScore()
	centre, top := 0.0, math.Inf(-1)
	for step := 4.0; step > 0.05; step /= 2 {
		for _, x := range []float64{centre - step, centre, centre + step} {
			f.dispersion, f.dispersionTerm = math.Exp(x), 0
			shape, _ := math.Lgamma(1 / f.dispersion)
			for _, w := range weights {
				rising, _ := math.Lgamma(float64(w) + 1/f.dispersion)
				f.dispersionTerm += pairsOf[w] * (rising - shape + float64(w)*x)
			}
			score := f.edgeScore()
			if score > top {
				centre, top = x, score
			}
			if score > highest {
				best, highest = f.nuisance, score
			}
		}
	}
	f.nuisance = best
}
