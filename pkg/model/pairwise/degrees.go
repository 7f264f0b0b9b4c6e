package pairwise

import "github.com/graphspace/graphspace/pkg/graph"

// followsDegrees reports whether the graph's degrees lie much nearer to their means than a
// sample's would, which shows that the fit gave nodes a parameter each. Out-degrees, in-degrees
// and the two sides are judged apart, since a fit may follow only one of them.
func (t *table) followsDegrees(g *graph.Graph) bool {
	type moments struct{ mean, variance float64 }
	out, in := make([]moments, len(t.rows)), make([]moments, len(t.rows))
	if !t.frame.Space.Directed {
		in = out
	}
	for u, r := range t.rows {
		for i, v := range r.targets {
			mean, variance := r.means[i], r.means[i]
			if !r.poisson[i] {
				variance *= 1 - mean
			}
			out[u] = moments{out[u].mean + mean, out[u].variance + variance}
			in[v] = moments{in[v].mean + mean, in[v].variance + variance}
		}
	}
	follows := func(degrees []int64, fitted []moments, side uint8) bool {
		var squares, expected float64
		for u, m := range fitted {
			if t.frame.Sides == nil || t.frame.Sides[u] == side {
				// The cap keeps a few hubs that the fit misses from hiding the rest.
				residual := float64(degrees[u]) - m.mean
				squares += min(residual*residual/(m.variance+1), 4)
				expected += m.variance / (m.variance + 1)
			}
		}
		return expected > 5 && squares < expected/3 // fewer nodes could come so near by chance
	}
	outDegrees, inDegrees := g.Degrees()
	return follows(outDegrees, out, 0) || follows(outDegrees, out, 1) || follows(inDegrees, in, 0) || follows(inDegrees, in, 1)
}
