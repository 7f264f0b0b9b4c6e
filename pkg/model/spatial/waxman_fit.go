package spatial

import (
	"context"
	"math"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/optimise"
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
		level, slope = d.maximise(level, slope, corner)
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

// derivatives returns the gradient and minus the Hessian, by the level and the slope.
// The Hessian is infinite if a pair without an edge would be certain of one.
func (d decay) derivatives(level, slope, corner float64) (gradient []float64, hessian moments) {
	var sums moments
	for _, r := range d.rings {
		eta := level - slope*r.x
		rate := math.Exp(eta)
		first, second := r.edges-r.pairs*rate, r.pairs*rate // by eta
		if !d.multi {
			first, second = r.edges*min(max((corner-eta)/(2*corner), 0), 1), 0
			if math.Abs(eta) < corner {
				second = r.edges / (2 * corner)
			}
			if gaps := r.pairs - r.edges; gaps > 0 && rate >= 1 {
				return sums[:2], moments{math.Inf(1)}
			} else if gaps > 0 {
				odds := rate / (1 - rate)
				first, second = first-gaps*odds, second+gaps*odds*(1+odds)
			}
		}
		sums.add(first, -r.x)
		hessian.add(second, -r.x)
	}
	return sums[:2], hessian
}

// maximise goes from the given level and slope to the optimum, or as near as it can.
func (d decay) maximise(level, slope, corner float64) (_, _ float64) {
	end, _, _ := optimise.Newton[moments]{
		Derivatives: func(x []float64) ([]float64, moments, error) {
			gradient, hessian := d.derivatives(x[0], x[1], corner)
			return gradient, hessian, nil
		},
		Step: func(at *optimise.Iterate[moments]) ([]float64, float64) {
			g, h := at.Gradient, at.Hessian
			det := max(h.determinant(), 1e-12*h[0]*h[2])
			return []float64{(h[2]*g[0] - h[1]*g[1]) / det, (h[0]*g[1] - h[1]*g[0]) / det}, 1
		},
		Converged: func(at *optimise.Iterate[moments]) bool { return at.Decrement <= 1e-12+1e-24*at.Hessian[0] },
		Admits:    func(_, to moments) bool { return to[0] < math.Inf(1) },
		Trials:    60, // where the Hessian is singular, a step is far too long
	}.Maximise([]float64{level, slope})
	return end.X[0], end.X[1]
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
