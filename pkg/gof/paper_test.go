package gof_test

import (
	"math"
	"testing"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/counts"
)

// The experiments of Duvivier, Cazabet and Robardet (arXiv:2106.13587), with the
// values that docs/method.md gives for them.

func TestExactFractions(t *testing.T) {
	net := network(3, paperSpace, [3]int64{0, 1, 2}, [3]int64{1, 2, 1}, [3]int64{2, 2, 1}, [3]int64{2, 0, 1})
	for name, want := range map[string]float64{"er": 4096.0 / 6561, "configuration": 27.0 / 50, "sbm": 0.5} {
		near(t, name, must(gof.EDEV(t.Context(), net, gof.Options{Model: name, Blocks: []uint32{0, 0, 1}})).EDEV, want, 1e-14)
	}
}

func TestFigures4To6(t *testing.T) {
	arithmetic := configurationSpec(paperSpace, each(50, func(i int) int64 { return int64(i) }))
	halves := blockSpec(50, []int64{500, 500}, 0)
	for _, c := range []struct {
		name           string
		source         *model.Spec
		opts           gof.Options
		verdict        gof.Verdict
		observed, null float64
	}{
		{"4", arithmetic, gof.Options{Model: "sbm", Blocks: each(50, func(u int) uint32 { return uint32(u % 2) })}, gof.Rejected, 0.71, 0.677},
		{"5", halves, gof.Options{Model: "configuration"}, gof.Rejected, 0.74, 0.697},
		{"6", halves, gof.Options{Given: halves}, gof.NotRejected, 0.572, 0.572},
	} {
		for _, method := range []shard.Method{shard.Exact, shard.MonteCarlo} {
			for _, net := range draw(t, c.source, 5) {
				c.opts.Statistics, c.opts.Method, c.opts.Samples = []string{"edev"}, method, 199
				r := must(gof.Test(t.Context(), net, c.opts))
				if r.Verdict != c.verdict {
					t.Errorf("figure %s: verdict %d at p = %g", c.name, r.Verdict, r.PValue)
				}
				near(t, "observed in figure "+c.name, r.Statistics[0].Observed, c.observed, 0.02)
				near(t, "null mean in figure "+c.name, r.Statistics[0].NullMean, c.null, 0.004)
			}
		}
	}
}

// The radii and entropies were computed with SciPy.
func TestTable3(t *testing.T) {
	for _, c := range []struct {
		spec            *model.Spec
		radius, entropy float64
	}{
		{&model.Spec{Name: "er", Space: paperSpace, Nodes: 50, Estimate: &counts.Estimate{BlockEdges: []graph.Edge{{Weight: 1000}}}}, 0.6703, 2043.186997},
		{configurationSpec(paperSpace, each(50, func(int) int64 { return 20 })), 0.6650, 1798.412371},
		{configurationSpec(paperSpace, each(50, func(i int) int64 { return int64(i + 1) })), 0.4786, 1754.078536},
		{blockSpec(50, []int64{120, 120, 120, 120, 120}, 20), 0.5431, 1708.160415},
		{blockSpec(50, []int64{40, 80, 120, 160, 200}, 20), 0.5382, 1672.502394},
	} {
		e := must(gof.EDEV(t.Context(), draw(t, c.spec, 1)[0], gof.Options{Given: c.spec}))
		near(t, "radius", e.ModelRadius, c.radius, 5e-5)
		near(t, "entropy", e.Entropy, c.entropy, 1e-6)
		near(t, "a sample's distance to the barycenter", e.BarycenterDistance, c.radius, 0.03)
	}
}

// Over many seeds, the errors of Monte-Carlo EDEV, each divided by its stated
// standard error, must have mean 0 and variance 1.
func TestMonteCarloAgreesWithExact(t *testing.T) {
	blocks := each(30, func(u int) uint32 { return uint32(u % 3) })
	for _, scale := range []int64{1, 1_000_000} {
		net := draw(t, configurationSpec(paperSpace, each(30, func(i int) int64 { return scale * int64(i+1) })), 1)[0]
		for _, name := range []string{"er", "configuration", "sbm"} {
			const seeds = 60
			exact := must(gof.EDEV(t.Context(), net, gof.Options{Model: name, Blocks: blocks}))
			var sum, squares float64
			for seed := range uint64(seeds) {
				opts := gof.Options{Model: name, Blocks: blocks, Method: shard.MonteCarlo, References: 40, Seed: seed}
				e := must(gof.EDEV(t.Context(), net, opts))
				z := (e.EDEV - exact.EDEV) / e.StandardError
				sum, squares = sum+z, squares+z*z
				if seed > 0 {
					continue
				}
				// A test pools the same references, and so gives the same estimate.
				opts.Samples = 99
				r := must(gof.Test(t.Context(), net, opts))
				near(t, "pooled EDEV", statistic(t, r, "edev").Observed, e.EDEV, 1e-14)
				near(t, "pooled standard error", r.Shared.StandardError, e.StandardError, 1e-14)
			}
			near(t, name+": mean error", sum/seeds, 0, 4/math.Sqrt(seeds))
			near(t, name+": mean squared error", squares/seeds, 1, 4*math.Sqrt(2.0/seeds))
		}
	}
}

func TestEstimatedEntropy(t *testing.T) {
	// Three nodes of degree 2: a triangle (8/15), a loop and a double edge (3 × 2/15), or three loops (1/15).
	net := network(3, graph.Space{Multi: true, Loops: true}, [3]int64{0, 1, 1}, [3]int64{1, 2, 1}, [3]int64{0, 2, 1})
	e := must(gof.EDEV(t.Context(), net, gof.Options{Model: "configuration", References: 20_000}))
	near(t, "entropy", e.Entropy, math.Log(15)-(8*math.Log(8)+6*math.Log(2))/15, 4*e.EntropyStandardError)
	near(t, "its standard error", e.EntropyStandardError, 0.0057, 0.0005)
	near(t, "EDEV", e.EDEV, 1-(8*3+6)/15.0/3, 4*e.StandardError)
	near(t, "distance to the barycenter", e.BarycenterDistance, 1-12.0/15, 0.01)
}

// Two nodes have one free count, which is normal with variance w/8.
func TestEntropySurvivesHeavyWeights(t *testing.T) {
	for _, w := range []int64{1e9, 4e14} {
		e := must(gof.EDEV(t.Context(), network(2, paperSpace, [3]int64{0, 1, w}, [3]int64{1, 0, w}), gof.Options{Model: "configuration"}))
		near(t, "entropy", e.Entropy, math.Log(2*math.Pi*math.E*float64(w)/8)/2, 1e-8)
	}
}
