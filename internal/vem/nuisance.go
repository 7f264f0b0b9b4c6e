package vem

import (
	"maps"
	"math"
	"slices"
)

// attendance is a model of who is present. A node that has an edge is. One that has
// none may be absent or merely isolated, and the likelihood sums over both.
type attendance int

const (
	everyone attendance = iota
	constant            // each node is present with one probability
	varying             // the probability differs between snapshots
)

// nuisance is what is fitted besides the blocks and their parameters.
type nuisance struct {
	attendance attendance
	presence   []float64 // the probability of being present, by snapshot
	dispersion float64
	burstTerm  float64 // the part of the log-likelihood that has the dispersion, and no mean
	restless   bool    // the connectivity between blocks has been seen to change
}

// attendingGiven is the probability that a node without edges is present, and the
// log-likelihood of its having none. Isolated is that of a node that is present.
func attendingGiven(presence, isolated float64) (attending, idling float64) {
	if presence >= 1 {
		return 1, isolated
	}
	both := presence * math.Exp(isolated)
	return both / (1 - presence + both), math.Log(1 - presence + both)
}

// resetAttendance starts from the number of nodes that is expected to be present.
func (f *fit) resetAttendance() {
	f.attending = zeros(f.attending, len(f.idlers))
	for t := range f.Snapshots {
		attending := 1.0
		if idlers := total(f.vector(f.idlers, t)); f.attendance != everyone && idlers > 0 {
			attending = min(max(1-(1-f.presence[t])*float64(f.n)/idlers, 0), 1)
		}
		for r := range f.q {
			f.attending[t*f.q+r] = attending
		}
	}
}

// attend is both steps of EM for presence. It needs the connectivity.
func (f *fit) attend() {
	f.idling = zeros(f.idling, len(f.idlers))
	presence := make([]float64, f.Snapshots)
	for t := range presence {
		presence[t] = 1
		for r := range f.q {
			i, own := t*f.q+r, f.psi[0][r*(f.q+1)]
			isolated := f.half * f.loop * own
			for k := range f.ways {
				isolated += f.field[k][i] - min(f.idlers[i], 1)*f.attending[i]*own
			}
			f.attending[i], f.idling[i] = attendingGiven(f.presenceAt(t), min(isolated, 0))
			presence[t] -= max(f.idlers[i], 0) * (1 - f.attending[i]) / float64(f.n)
		}
	}
	if f.attendance == constant {
		presence = slices.Repeat([]float64{total(presence) / float64(f.Snapshots)}, f.Snapshots)
	}
	f.presence = presence
}

func (f *fit) presenceAt(t int) float64 {
	if f.attendance == everyone {
		return 1
	}
	return f.presence[t]
}

// attendanceLikelihood is the expected ln P(presence), with its posterior's entropy.
func (f *fit) attendanceLikelihood() (sum float64) {
	if f.attendance == everyone {
		return 0
	}
	for t, presence := range f.presence {
		var absent float64
		for r, idlers := range f.vector(f.idlers, t) {
			attending := f.attending[t*f.q+r]
			absent += idlers * (1 - attending)
			sum -= idlers * (xlogy(attending, attending) + xlogy(1-attending, 1-attending))
		}
		sum += xlogy(absent, 1-presence) + xlogy(float64(f.n)-absent, presence)
	}
	return sum
}

func (f *fit) attendancePenalty() float64 {
	n, snapshots := float64(f.n), float64(f.Snapshots)
	return [...]float64{everyone: 0, constant: math.Log(n * snapshots), varying: snapshots * math.Log(n)}[f.attendance] / 2
}

// settle fits presence to the blocks as they stand, and returns the score.
func (f *fit) settle() float64 { return f.settleWithin(10) }

func (f *fit) settleWithin(steps int) float64 {
	score := f.score()
	for i := 0; i < steps && f.attendance != everyone; i++ {
		f.maximiseConnectivity()
		f.attend()
		before := score
		score = f.score()
		if score < before+0.01+1e-5*float64(len(f.idle)) {
			break
		}
	}
	return score
}

// tune chooses the nuisance that gives the blocks, as they stand, their best score.
func (f *fit) tune() {
	if f.Bursts && f.counted() {
		f.tuneDispersion()
	}
	if !slices.Contains(f.idle, true) {
		return
	}
	best, highest := f.nuisance, math.Inf(-1)
	for _, f.attendance = range []attendance{everyone, constant, varying} {
		f.presence = make([]float64, f.Snapshots)
		for t := range f.presence {
			f.presence[t] = 1 - 0.9*total(f.vector(f.idlers, t))/float64(f.n)
		}
		f.resetAttendance()
		if score := f.settleWithin(200); score > highest {
			best, highest = f.nuisance, score
		}
	}
	f.nuisance = best
	f.resetAttendance()
}

// tuneDispersion searches the dispersion's logarithm, on ever finer grids.
func (f *fit) tuneDispersion() {
	pairsOf := make(map[int64]float64)
	for _, w := range f.Graph.Weights {
		pairsOf[w]++
	}
	weights := slices.Sorted(maps.Keys(pairsOf))
	f.dispersion, f.burstTerm = 0, 0
	f.countPairs()
	best, highest := f.nuisance, f.edgeScore()
	centre, top := 0.0, math.Inf(-1)
	for step := 4.0; step > 0.05; step /= 2 {
		for _, x := range []float64{centre - step, centre, centre + step} {
			f.dispersion, f.burstTerm = math.Exp(x), 0
			shape, _ := math.Lgamma(1 / f.dispersion)
			for _, w := range weights {
				rising, _ := math.Lgamma(float64(w) + 1/f.dispersion)
				f.burstTerm += pairsOf[w] * (rising - shape + float64(w)*x)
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
