package spatial_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

func waxman(space graph.Space, n int, alpha, beta float64) *model.Spec {
	return &model.Spec{Name: "waxman", Space: space, Nodes: n, Estimate: &spatial.Waxman{Alpha: alpha, Beta: beta, Places: square(n)}}
}

func TestWaxmanRecoversItsParameters(t *testing.T) {
	trials := 40
	if testing.Short() {
		trials = 3
	}
	for _, c := range []struct {
		space       graph.Space
		nodes       int
		alpha, beta float64
	}{{spaces[0], 80, 0.2, 0.4}, {spaces[0], 100, 0.1, 1}, {spaces[1], 80, 0.04, 8.5}, {spaces[2], 40, 0.15, 3}, {flows, 200, 0.3, 1e4}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			m := build(t, waxman(c.space, c.nodes, c.alpha, c.beta))
			var fits []*model.Spec
			for i := range min(trials, 1+trials*5000/(c.nodes*c.nodes)) {
				fits = append(fits, fit(t, placed(draw(m, i), square(c.nodes)), "waxman", model.Options{}))
			}
			recovers(t, "alpha", c.alpha, fits)
			recovers(t, "beta", c.beta, fits)
		})
	}
}

// No nearby α and β may be likelier, also where the cap at 1 puts corners in the likelihood.
func TestWaxmanFindsTheMaximum(t *testing.T) {
	for i, beta := range []float64{0.5, 1, 1, 3, 3, 10} {
		const n = 40
		source, places := waxman(graph.Space{}, n, 0.1, beta), square(n)
		g := draw(build(t, source), i)
		joined := make(map[[2]int]bool)
		for e := range g.All() {
			joined[[2]int{int(e.From), int(e.To)}] = true
		}
		w := fit(t, placed(g, places), "waxman", model.Options{}).Estimate.(*spatial.Waxman)
		likelihood := func(alpha, beta float64) (sum float64) {
			eachPair(source, func(u, v int) {
				p := min(beta*math.Exp(-distance(places, u, v)/alpha/w.Length), 1)
				if !joined[[2]int{u, v}] {
					p = 1 - p
				}
				sum += math.Log(p)
			})
			return sum
		}
		best := likelihood(w.Alpha, w.Beta)
		for angle := 0.0; angle < 2*math.Pi; angle += 0.1 {
			if other := likelihood(w.Alpha*(1+1e-3*math.Cos(angle)), w.Beta*(1+1e-3*math.Sin(angle))); !(other <= best+1e-7) {
				t.Fatalf("β = %g: the fit has log-likelihood %.9f, and a neighbour %.9f", beta, best, other)
			}
		}
	}
}
