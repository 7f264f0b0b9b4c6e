package ergm

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
)

func TestAListedChainMatchesEnumeration(t *testing.T) {
	for _, net := range []*graph.Network{tiny(5, false, "01 02 03 04"), tiny(3, true, "01 21")} {
		w, theta := enumerate(net, "edges + gwesp(0.25)"), []float64{-1, 0.5}
		law := w.law(theta, 0, -1)
		for number := range law {
			if build(w.nodes, w.directed, w.ties(number)).Isolated() > 0 {
				delete(law, number)
			}
		}
		walk, g := newMarkov(w.classes, theta, tuning{Edges: 4}), new(graph.Graph)
		walk.listed = true
		sampler := walk.From(net.Graph)
		stattest.Follows(t, law, 10_000, func(i int) int {
			rng := random.For(1, random.Samples, i)
			sampler.Sample(g, &rng)
			return w.number(g)
		})
	}
}

func TestTheScoresAreTheStatistics(t *testing.T) {
	// A triangle with a tail: 4 edges, of which only 02 joins equal groups.
	net := tiny(5, false, "01 02 12 03")
	for terms, want := range map[string][]float64{"edges + nodematch(g)": {4, 1}, "edges + triangle + kstar(2)": {4, 1, 5}} {
		score := written(net, terms, want...).Correction(ensemble.FrameOf(net), nil, false).NewScore()
		score(nil, tiny(5, false, "34").Graph) // an earlier graph must leave no trace
		if got := score([]float64{9}, net.Graph); !floats.Equal(got[1:], want) {
			t.Errorf("%s: got %v, want %v", terms, got, want)
		}
	}
	steps := series(4, false, "01 02 03", "01 12", "", "01 12 13 23")
	e := writtenSeparable(steps, "edges", []float64{0}, []float64{0})
	e.Empty = []int{2}
	if got, want := e.Correction(ensemble.FrameOf(steps), nil, false).NewScore()(nil, steps.Graph), []float64{3, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("the ties that persist, end and form are %v, want %v", got, want)
	}
}

// With no triangle to tell of, the edges are a binomial count. Under Jeffreys's prior their
// chance has the law Beta(x + ½, n − x + ½), whose mean a flat prior would miss by a ninth.
func TestDrawnCoefficientsFollowThePosterior(t *testing.T) {
	net := tiny(8, false, "01 23 45")
	nodes := must(classify(net, "edges"))
	nodes.reach = triads // so that a chain fits it
	var chances []float64
	for seed := range uint64(600) {
		p := newProblem(nodes, task(net, "edges", seed), []panel{{ties: tiesOf(net.Graph)}})
		if err := p.observe(t.Context()); err != nil {
			t.Fatal(err)
		}
		const share = 3.0 / 28
		found := solution{theta: []float64{math.Log(share / (1 - share))}, information: newCovariance([]float64{3 * (1 - share)}), jeffreys: []float64{0.5 - share}}
		chance, _, _ := logistic(must(p.posterior(t.Context(), found, 0))[0])
		chances = append(chances, chance)
	}
	mean, sd := stat.MeanStdDev(chances, nil)
	near(t, "the mean chance", mean, 3.5/29, 3*sd/math.Sqrt(600))
	near(t, "its standard deviation", sd, math.Sqrt(3.5*25.5/30)/29, 0.008)
}

func TestJeffreysAddsHalfAUnitToARareCount(t *testing.T) {
	rng, s := random.For(1, random.Samples, 0), summary{mean: []float64{3}, covariance: []float64{3}}
	for range 200_000 {
		s.rows = append(s.rows, []float64{float64(rng.Binomial(3_000_000, 1e-6))})
	}
	near(t, "the gradient", s.jeffreys()[0], 0.5, 0.04)
}
