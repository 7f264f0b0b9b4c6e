package spatial_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

const largeNodes = 20_000

// eachLarge runs a benchmark on models of 20,000 nodes, with the options that fit them.
func eachLarge(b *testing.B, run func(b *testing.B, spec *model.Spec, opts gof.Options)) {
	places, mass := square(largeNodes), masses(largeNodes)
	for _, edges := range []int64{1e5, 1e6} {
		outflows := make([]int64, largeNodes)
		for u := range outflows {
			outflows[u] = int64(math.Ceil(mass[u] / 1340 * float64(edges) / largeNodes))
		}
		for _, c := range []struct {
			name    string
			spec    *model.Spec
			fitting model.Options
		}{
			{"waxman", waxman(graph.Space{}, largeNodes, 0.009*math.Sqrt(float64(edges)/1e5), 0.5), model.Options{}},
			{"gravity-power", &model.Spec{Name: "gravity", Estimate: &spatial.Gravity{Beta: 1.5, Edges: edges, Masses: mass, Places: places}}, model.Options{}},
			{"gravity-exponential", &model.Spec{Name: "gravity", Estimate: &spatial.Gravity{
				Deterrence: spatial.Exponential, Beta: 60, Edges: edges, Masses: mass, Places: places,
			}}, model.Options{Deterrence: spatial.Exponential}},
			{"radiation", &model.Spec{Name: "radiation", Estimate: &spatial.Radiation{Masses: mass, Outflows: outflows, Places: places}}, model.Options{Mass: "size"}},
		} {
			c.spec.Nodes = largeNodes
			if c.name != "waxman" {
				c.spec.Space = flows
			}
			b.Run(fmt.Sprint(c.name, "/", edges), func(b *testing.B) { run(b, c.spec, gof.Options{Model: c.spec.Name, Fitting: c.fitting, Seed: 1}) })
		}
	}
}

func BenchmarkSample(b *testing.B) {
	eachLarge(b, func(b *testing.B, spec *model.Spec, _ gof.Options) {
		scorer, g, rng := build(b, spec).Scorer(), new(graph.Graph), random.For(1, random.Samples, 0)
		scorer.SampleOverlap(g, &rng)
		for b.Loop() {
			scorer.SampleOverlap(g, &rng)
		}
		b.ReportMetric(float64(g.Pairs()), "pairs")
	})
}

func BenchmarkFit(b *testing.B) {
	eachLarge(b, func(b *testing.B, spec *model.Spec, opts gof.Options) {
		net := placed(draw(build(b, spec), 0), square(largeNodes))
		for b.Loop() {
			fit(b, net, opts.Model, opts.Fitting)
		}
	})
}

// BenchmarkTest is the default test, with its fit.
func BenchmarkTest(b *testing.B) {
	eachLarge(b, func(b *testing.B, spec *model.Spec, opts gof.Options) {
		net := placed(draw(build(b, spec), 0), square(largeNodes))
		for b.Loop() {
			result, err := gof.Test(b.Context(), net, opts)
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(result.PValue, "p")
		}
	})
}
