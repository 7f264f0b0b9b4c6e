package spatial

import (
	"context"
	"math"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

func fitWaxman(ctx context.Context, task ensemble.Task) (ensemble.Estimate, error) {
	observed := task.Network.Graph
	places, g, err := locate(task.Network)
	if err != nil {
		return nil, err
	}
	d := decay{multi: observed.Space.Multi}
	if d.rings, err = rings(ctx, g, observed, task.Threads); err != nil {
		return nil, err
	}
	w := &Waxman{Length: g.distance(g.farthest()), Places: places}
	if d.multi {
		w.Edges = observed.Edges()
	}
	if !d.estimate(w) {
		return nil, graph.Invalidf("waxman has no finite estimate: the edges are on the nearest pairs and on hardly any others, " +
			"so the likelihood keeps growing as α falls to 0; state α and β in a model file")
	}
	return w, nil
}

// decay is the likelihood of the rate exp(level − slope·x), which is concave.
type decay struct {
	rings []ring // by rising x
	multi bool
}

// estimate sets α, β and their errors, unless the maximum is at infinity.
func (d decay) estimate(w *Waxman) bool {
	var pairs, edges, pairsX, edgesX float64
	longest, shortestGap := 0, len(d.rings)
	for i, r := range d.rings {
		pairs, edges, pairsX, edgesX = pairs+r.pairs, edges+r.edges, pairsX+r.pairs*r.x, edgesX+r.edges*r.x
		if r.edges > 0 {
			longest = i
		}
		if d.multi || r.edges < r.pairs {
			shortestGap = min(shortestGap, i)
		}
	}
	// Where the slope is 0, the likelihood grows with it only if edges are shorter than pairs.
	if density := edges / pairs; edgesX/edges >= pairsX/pairs*(1-1e-9) {
		w.Alpha, w.Beta, w.BetaError = NoDecay, density, math.Sqrt(density/pairs)
		if !d.multi {
			w.BetaError *= math.Sqrt(1 - density)
		}
		return true
	}
	if longest <= shortestGap {
		return false
	}
	level, slope := math.Log(edges/pairs), 0.0
	// The cap at 1 puts a corner in the likelihood of each edge. They are rounded off, less and less.
	for corner := 0.1; corner > 1e-8; corner /= 10 {
		level, slope = d.climb(level, slope, corner)
		if d.multi || level < -corner {
			break
		}
	}
	levelVariance, slopeVariance := d.variances(level, slope)
	w.Alpha, w.Beta = min(1/slope, NoDecay), math.Exp(level)
	w.AlphaError, w.BetaError = math.Sqrt(slopeVariance)*w.Alpha*w.Alpha, math.Sqrt(levelVariance)*w.Beta
	return w.Alpha > 0 && w.Beta < 1e100 && w.AlphaError+w.BetaError < math.Inf(1)
}

// moments are the sums of a weight times 1, x and x².
type moments [3]float64

func (m *moments) add(weight, x float64) {
	m[0], m[1], m[2] = m[0]+weight, m[1]+weight*x, m[2]+weight*x*x
}

func (m *moments) determinant() float64 { return m[0]*m[2] - m[1]*m[1] }

// derivatives returns the first and minus the second, by the logarithm of the rate.
// It returns false if a pair without an edge would be certain of one.
func (d decay) derivatives(level, slope, corner float64) (first, second moments, ok bool) {
	for _, r := range d.rings {
		eta := level - slope*r.x
		rate := math.Exp(eta)
		gain, bend := r.edges-r.pairs*rate, r.pairs*rate
		if !d.multi {
			gain, bend = r.edges*min(max((corner-eta)/(2*corner), 0), 1), 0
			if math.Abs(eta) < corner {
				bend = r.edges / (2 * corner)
			}
			if gaps := r.pairs - r.edges; gaps > 0 && rate >= 1 {
				return first, second, false
			} else if gaps > 0 {
				odds := rate / (1 - rate)
				gain, bend = gain-gaps*odds, bend+gaps*odds*(1+odds)
			}
		}
		first.add(gain, r.x)
		second.add(bend, r.x)
	}
	return first, second, second[0] < math.Inf(1)
}

// climb is Newton's method. It halves a step that goes well past the top.
func (d decay) climb(level, slope, corner float64) (_, _ float64) {
	g, h, _ := d.derivatives(level, slope, corner)
	for range 300 {
		det := max(h.determinant(), 1e-12*h[0]*h[2])
		up, flatter := (h[2]*g[0]-h[1]*g[1])/det, (h[0]*g[1]-h[1]*g[0])/det
		promise := up*g[0] + flatter*g[1]
		if !(promise > 1e-12+1e-24*h[0]) {
			break
		}
		step := 1.0
		for ; step > 1e-12; step /= 2 {
			next, bend, ok := d.derivatives(level+step*up, slope-step*flatter, corner)
			if ok && up*next[0]+flatter*next[1] >= -promise/4 {
				level, slope, g, h = level+step*up, slope-step*flatter, next, bend
				break
			}
		}
		if step <= 1e-12 {
			break
		}
	}
	return level, slope
}

// variances inverts Fisher's information. That of a pair grows without bound as its
// chance nears 1, where the normal approximation fails, and is held to that at 0.95.
func (d decay) variances(level, slope float64) (ofLevel, ofSlope float64) {
	var information moments
	for _, r := range d.rings {
		switch rate := math.Exp(level - slope*r.x); {
		case d.multi:
			information.add(r.pairs*rate, r.x)
		case rate < 1:
			information.add(r.pairs*rate/max(1-rate, 0.05), r.x)
		}
	}
	return information[2] / information.determinant(), information[0] / information.determinant()
}
