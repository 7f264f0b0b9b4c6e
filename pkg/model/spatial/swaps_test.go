package spatial_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

// givenStrengths lists the graphs with g's strengths by brute force, with the weight ∏ f^w / w!.
func givenStrengths(spec *model.Spec, g *graph.Graph, f func(u, v int) float64) map[string]float64 {
	var pairs []graph.Edge
	eachPair(spec, func(u, v int) { pairs = append(pairs, graph.Edge{From: uint32(u), To: uint32(v)}) })
	out, in := g.Degrees()
	law := make(map[string]float64)
	var fill func(i int, weight float64)
	fill = func(i int, weight float64) {
		if i == len(pairs) {
			if slices.Max(out)+slices.Max(in) == 0 {
				h, _ := graph.New(spec.Nodes, spec.Space, pairs)
				law[fmt.Sprint(slices.Collect(h.All()))] = weight
			}
			return
		}
		e := &pairs[i]
		most := min(out[e.From], in[e.To])
		if !spec.Space.Multi {
			most = min(most, 1)
		}
		for w := range most + 1 {
			e.Weight = w
			out[e.From] -= w
			in[e.To] -= w
			fill(i+1, weight*math.Pow(f(int(e.From), int(e.To)), float64(w))/math.Gamma(float64(w)+1))
			out[e.From] += w
			in[e.To] += w
		}
	}
	fill(0, 1)
	return law
}

func TestSwapsMatchEnumeration(t *testing.T) {
	const n = 6
	lopsided := spatial.Places{}
	for u := range n {
		lopsided.Distances = append(lopsided.Distances, numbers(n, u, between(0.3, 1)))
	}
	for _, space := range spaces {
		for name, c := range map[string]struct {
			gravity spatial.Gravity
			sides   []uint8
			fading  func(d float64) float64
		}{
			"power":     {gravity: spatial.Gravity{Beta: 1, Places: square(n)}, fading: func(d float64) float64 { return 1 / d }},
			"bipartite": {spatial.Gravity{Beta: 1, Places: square(n)}, []uint8{1, 0, 1, 0, 1, 0}, func(d float64) float64 { return 1 / d }},
			"table":     {gravity: spatial.Gravity{Deterrence: spatial.Exponential, Beta: 2, Places: lopsided}, fading: func(d float64) float64 { return math.Exp(-2 * d) }},
			"binned": {gravity: spatial.Gravity{Deterrence: spatial.Binned, BinEdges: []float64{0.5}, BinLevels: []float64{1, 0.4}, Places: square(n)},
				fading: func(d float64) float64 { return map[bool]float64{true: 1, false: 0.4}[d <= 0.5] }},
		} {
			if name == "table" && !space.Directed {
				continue
			}
			m, ones := &c.gravity, slices.Repeat([]float64{1}, n)
			m.Factors = ones
			if space.Directed {
				m.Factors, m.OutFactors, m.InFactors = nil, ones, ones
			}
			spec := &model.Spec{Name: "gravity", Space: space, Nodes: n, Sides: c.sides, Estimate: m}
			g, _ := graph.New(n, space, []graph.Edge{{To: 1, Weight: 1}, {To: 3, Weight: 1}, {From: 2, To: 1, Weight: 1}, {From: 4, To: 5, Weight: 1}, {From: 3, To: 2, Weight: 1}})
			law := givenStrengths(spec, g, func(u, v int) float64 { return c.fading(distance(m.Places, u, v)) })
			sampler, sample := m.Correction(spec.Frame(), build(t, spec), false).Walk.From(g), new(graph.Graph)
			t.Run(name+"/"+space.String(), func(t *testing.T) {
				if len(law) < 3 {
					t.Fatalf("there are only %d graphs", len(law))
				}
				stattest.Follows(t, law, 4000, func(i int) string {
					rng := random.For(1, random.Samples, i)
					sampler.Sample(sample, &rng)
					sample.Sort()
					return fmt.Sprint(slices.Collect(sample.All()))
				})
			})
		}
	}
}
