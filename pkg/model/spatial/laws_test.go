package spatial_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/stattest"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

func weightsOf(g *graph.Graph) map[[2]int]int64 {
	weights := make(map[[2]int]int64)
	for e := range g.All() {
		weights[[2]int{int(e.From), int(e.To)}] = e.Weight
	}
	return weights
}

func TestWholeGraphsFollowTheLaw(t *testing.T) {
	if testing.Short() {
		t.Skip("it enumerates")
	}
	tiny := append(fluxExamples(4, 1), fieldExamples(4, graph.Space{}, 2)...)
	tiny = slices.Concat(tiny, fieldExamples(4, graph.Space{Multi: true}, 7)[1:4], fieldExamples(3, flows, 3)[1:4], fieldExamples(3, graph.Space{Directed: true}, 1))
	for _, e := range tiny {
		t.Run(e.name, func(t *testing.T) {
			var pairs [][2]int
			eachPair(e.spec, func(u, v int) { pairs = append(pairs, [2]int{u, v}) })
			code := func(weights map[[2]int]int64) (code int64) {
				for _, pair := range pairs {
					code = 8*code + weights[pair]
				}
				return code
			}
			law, weights, entropy := map[int64]float64{}, map[[2]int]int64{}, 0.0
			var fill func(i int, left int64)
			fill = func(i int, left int64) {
				if i == len(pairs) {
					if p := e.chance(weights); p > 1e-30 {
						law[code(weights)], entropy = p, entropy-p*math.Log(p)
					}
					return
				}
				for w := int64(0); w <= left && (w < 2 || e.spec.Space.Multi); w++ {
					weights[pairs[i]] = w
					fill(i+1, left-w)
				}
			}
			if e.spec.Space.Multi {
				fill(0, int64(e.spec.Traits().Edges))
			} else {
				fill(0, int64(len(pairs)))
			}
			m, g := build(t, e.spec), new(graph.Graph)
			if got := m.Entropy(); math.Abs(got-entropy) > 1e-9 {
				t.Errorf("the entropy is %.12g, want %.12g", got, entropy)
			}
			sampler := m.Sampler()
			stattest.Follows(t, law, 8000, func(i int) int64 {
				rng := random.For(1, random.Samples, i)
				sampler.Sample(g, &rng)
				return code(weightsOf(g))
			})
		})
	}
}

// The large models have tables of cubics, coarse patches, and lists that leave destinations out.
func TestPairsHaveTheirMeans(t *testing.T) {
	all := examples(12, 3)
	if !testing.Short() {
		all = slices.Concat(all, examples(30, 400), fluxExamples(20, 1e12), fieldExamples(20, flows, 1e14),
			fluxExamples(370, 2)[:2], fieldExamples(500, graph.Space{}, 1500)[:3], fieldExamples(500, flows, 1500)[4:])
	}
	for _, e := range all {
		t.Run(e.name, func(t *testing.T) {
			m, n := build(t, e.spec), e.spec.Nodes
			var total, classes float64
			for pair, mean := range e.means {
				total += mean
				if (pair[0]+pair[1])%(1+n/20) == 0 {
					if got := m.PairLaw(uint32(pair[0]), uint32(pair[1])).Mean(); math.Abs(got-mean) > 1e-8*mean+1e-20 {
						t.Fatalf("the pair %v has mean %.12g, want %.12g", pair, got, mean)
					}
				}
			}
			for c := range m.Classes() {
				classes += c.Pairs * c.Law.Mean()
			}
			near(t, "the mean of the edges", e.spec.Traits().Edges, total, 1e-8)
			near(t, "the mean of the classes", classes, total, 1e-8)
			e.checkSamples(t, m)
		})
	}
}

// checkSamples compares the edges of many samples with their means, in classes of
// about equal mean, and each sample's overlap with the sum over its pairs' laws.
func (e example) checkSamples(t *testing.T, m model.Solved) {
	const samples = 100
	class := func(pair [2]int) int { return 4*int(math.Log2(e.means[pair]+1e-12)) + pair[0]%4 }
	want, got := map[int]float64{}, map[int]float64{}
	for pair, mean := range e.means {
		want[class(pair)] += samples * mean
	}
	scorer, g := m.Scorer(), new(graph.Graph)
	for i := range samples {
		rng := random.For(1, random.Output, i)
		overlap := scorer.SampleOverlap(g, &rng)
		if err := g.Check(); err != nil || !e.spec.Contains(g) {
			t.Fatalf("sample %d is not of the model: %v", i, err)
		}
		var sum float64
		for edge := range g.All() {
			pair := [2]int{int(edge.From), int(edge.To)}
			got[class(pair)] += float64(edge.Weight)
			if e.means[pair] == 0 {
				t.Fatalf("sample %d has the impossible pair %v", i, pair)
			}
			if i == 1 {
				sum += m.PairLaw(edge.From, edge.To).ExpectedMin(edge.Weight)
			}
		}
		if i == 1 {
			near(t, "the overlap of a sample", overlap, sum, 1e-9)
			g.Sort()
			near(t, "its overlap as a given graph", scorer.Overlap(g), overlap, 1e-12)
			if fresh := draw(m, i); !reflect.DeepEqual(weightsOf(fresh), weightsOf(g)) {
				t.Error("a fresh sampler draws another graph")
			}
		}
	}
	for c, mean := range want {
		if math.Abs(got[c]-mean) > 5*math.Sqrt(mean)+4 {
			t.Errorf("class %d has %.0f edges, want %.1f", c, got[c], mean)
		}
	}
}

// So many pairs are grouped into classes.
func TestEntropyOfManyPairs(t *testing.T) {
	if testing.Short() {
		t.Skip("it is large")
	}
	const n = 2050
	spec, places := waxman(graph.Space{Directed: true}, n, 0.1, 0.9), square(n)
	spec.Estimate.(*spatial.Waxman).Length = 1
	var want float64
	for u := range n {
		for v := range u {
			p := 0.9 * math.Exp(-distance(places, u, v)/0.1)
			want -= 2 * (p*math.Log(p) + (1-p)*math.Log1p(-p))
		}
	}
	near(t, "the entropy", build(t, spec).Entropy(), want, 1e-6)
}

func TestModelFilesReadBack(t *testing.T) {
	for _, e := range examples(6, 2) {
		data, err := json.Marshal(e.spec)
		read := new(model.Spec)
		if err == nil {
			err = json.Unmarshal(data, read)
		}
		if err != nil || !reflect.DeepEqual(read, e.spec) {
			t.Errorf("%s: %v, from %s", e.name, err, data)
		}
	}
}

func TestSamplersDoNotAllocate(t *testing.T) {
	for _, e := range examples(10, 2) {
		scorer, g, rng := build(t, e.spec).Scorer(), new(graph.Graph), new(random.Stream)
		sample := func() {
			*rng = random.For(1, random.Samples, 1)
			scorer.SampleOverlap(g, rng)
		}
		sample()
		if testing.AllocsPerRun(3, sample) > 0 {
			t.Errorf("%s allocates", e.name)
		}
	}
}

func TestRadiationRowsAddUp(t *testing.T) {
	for _, c := range []struct {
		x, masses []float64
		from      uint32
		want      [3]float64
	}{
		{[]float64{0, 1, 3}, []float64{1, 2, 3}, 0, [3]float64{0, 0.8, 0.2}},
		{[]float64{-1, 0, 1}, []float64{1, 1, 1}, 1, [3]float64{0.5, 0, 0.5}},
		{[]float64{0, 1, 3}, []float64{0, 2, 3}, 0, [3]float64{0, 1, 0}},
		{[]float64{0, 0, 3}, []float64{1, 2, 3}, 0, [3]float64{0, 0.8, 0.2}},
	} {
		m := build(t, &model.Spec{Name: "radiation", Space: flows, Nodes: 3, Estimate: &spatial.Radiation{
			Masses: c.masses, Outflows: []int64{1, 1, 1}, Places: spatial.Places{X: c.x, Y: make([]float64, 3)},
		}})
		for v, want := range c.want {
			near(t, fmt.Sprint(c, v), m.PairLaw(c.from, uint32(v)).Mean(), want, 1e-15)
		}
	}
}
