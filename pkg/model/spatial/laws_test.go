package spatial_test

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/internal/stattest"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/ensemble"
	"github.com/graphspace/graphspace/pkg/model/spatial"
	"github.com/graphspace/graphspace/pkg/random"
)

// example is a model with the textbook's mean for each of its pairs.
type example struct {
	name  string
	spec  *model.Spec
	means map[[2]int]float64
}

// grid has many ties, which rounding would break, and a last node that lies on the first.
func grid(n int) (p spatial.Places) {
	width := int(math.Sqrt(float64(n)))
	for u := range n {
		u %= n - 1
		p.X, p.Y = append(p.X, 0.1*float64(u%width)), append(p.Y, 0.7+0.1*float64(u/width))
	}
	return p
}

// table is the distances of a square, made longer one way if directed.
func table(n int, directed bool) (p spatial.Places) {
	points := square(n)
	for u := range n {
		p.Distances = append(p.Distances, make([]float64, n))
		for v := range n {
			if p.Distances[u][v] = distance(points, u, v); directed && u > v {
				p.Distances[u][v] *= 1.5
			}
		}
	}
	return p
}

func sides(n int) (s []uint8) {
	for u := range n {
		s = append(s, uint8(min(u%3, 1)))
	}
	return s
}

// rated gives a model the means that follow from its rates, which it scales to about so many edges.
func rated(name string, spec *model.Spec, edges float64, rate func(u, v int) float64, state func(scale float64) ensemble.Estimate) example {
	e, total := example{fmt.Sprintf("%s, %v", name, spec.Space), spec, map[[2]int]float64{}}, 0.0
	eachPair(spec, func(u, v int) { total += rate(u, v) })
	spec.Estimate = state(edges / total)
	eachPair(spec, func(u, v int) {
		mean := rate(u, v) * edges / total
		if !spec.Space.Multi && spec.Name == "waxman" {
			mean = min(mean, 1)
		} else if !spec.Space.Multi {
			mean /= 1 + mean
		}
		e.means[[2]int{u, v}] = mean
	})
	return e
}

func fieldExamples(n int, space graph.Space, edges int64) []example {
	fixed, mass, others := edges, masses(n), numbers(n, 4, between(0, 1))
	if mass[1] = 0; !space.Multi {
		fixed = 0
	}
	frame := func(name string, sides []uint8) *model.Spec {
		return &model.Spec{Name: name, Space: space, Nodes: n, Sides: sides}
	}
	flat, round, tied, given := square(n), globe(n), grid(n), table(n, space.Directed)
	bins, levels := []float64{0.05, 0.2, 0.4, 0.7}, []float64{1, 3, 0, 0.2, 0.01}
	factors := func(m *spatial.Gravity) ensemble.Estimate {
		if m.Factors = mass; space.Directed {
			m.Factors, m.OutFactors, m.InFactors = nil, mass, others
		}
		return m
	}
	product := func(u, v int) float64 {
		if space.Directed {
			return mass[u] * others[v]
		}
		return mass[u] * mass[v]
	}
	return []example{
		rated("waxman", frame("waxman", nil), float64(edges), func(u, v int) float64 { return math.Exp(-distance(flat, u, v) / 0.1) },
			func(scale float64) ensemble.Estimate {
				return &spatial.Waxman{Alpha: 0.05, Length: 2, Beta: scale, Places: flat}
			}),
		rated("bipartite waxman on the globe", frame("waxman", sides(n)), float64(edges), func(u, v int) float64 { return math.Exp(-distance(round, u, v) / 4000) },
			func(scale float64) ensemble.Estimate {
				return &spatial.Waxman{Alpha: 1, Length: 4000, Beta: scale, Edges: fixed, Places: round}
			}),
		rated("gravity on a grid", frame("gravity", nil), float64(edges),
			func(u, v int) float64 { return mass[u] * mass[v] * math.Pow(max(distance(tied, u, v), 0.05), -2) },
			func(scale float64) ensemble.Estimate {
				return &spatial.Gravity{Beta: 2, MinDistance: 0.05, Intercept: math.Log(scale), Edges: fixed, Masses: mass, Places: tied}
			}),
		rated("gravity from a table", frame("gravity", nil), float64(edges), func(u, v int) float64 { return product(u, v) * math.Exp(-3*distance(given, u, v)) },
			func(scale float64) ensemble.Estimate {
				return factors(&spatial.Gravity{Deterrence: spatial.Exponential, Beta: 3, Intercept: math.Log(scale), Edges: fixed, Places: given})
			}),
		rated("binned gravity", frame("gravity", nil), float64(edges), func(u, v int) float64 {
			bin, _ := slices.BinarySearch(bins, distance(flat, u, v))
			return product(u, v) * levels[bin]
		}, func(scale float64) ensemble.Estimate {
			return factors(&spatial.Gravity{Deterrence: spatial.Binned, BinEdges: bins, BinLevels: levels, Intercept: math.Log(scale), Places: flat})
		}),
	}
}

// radiated works out each pair's mean by Simini's formula, with the finite-size correction.
func radiated(name string, p spatial.Places, sides []uint8, mass []float64, outflow int64) example {
	n := len(mass)
	outflows := slices.Repeat([]int64{outflow}, n)
	outflows[n-1] = 0
	spec := &model.Spec{Name: "radiation", Space: flows, Nodes: n, Sides: sides, Estimate: &spatial.Radiation{Masses: mass, Outflows: outflows, Places: p}}
	e, rows := example{name, spec, map[[2]int]float64{}}, make([][]int, n)
	eachPair(spec, func(u, v int) { rows[u] = append(rows[u], v) })
	for u, row := range rows {
		own, far := max(mass[u], 1e-40), make([]float64, n)
		for _, v := range row {
			far[v] = distance(p, u, v)
		}
		for _, v := range row {
			nearer, shell, total := 0.0, 0.0, own
			for _, w := range row {
				if total += mass[w]; math.Abs(far[w]-far[v]) <= 1e-12*far[v] {
					shell += mass[w]
				} else if far[w] < far[v] {
					nearer += mass[w]
				}
			}
			e.means[[2]int{u, v}] = float64(outflows[u]) * own * mass[v] / (own + nearer) / (own + nearer + shell) / (1 - own/total)
		}
	}
	return e
}

func fluxExamples(n int, outflow int64) []example {
	some := masses(n)
	some[1] = 0
	return []example{
		radiated("radiation on a grid", grid(n), nil, some, outflow),
		radiated("bipartite radiation on the globe", globe(n), sides(n), masses(n), outflow),
		radiated("radiation from a table", table(n, true), nil, masses(n), outflow),
	}
}

func examples(n int, perNode int64) []example {
	all := fluxExamples(n, perNode)
	for _, space := range spaces {
		all = append(all, fieldExamples(n, space, perNode*int64(n))...)
	}
	return all
}

// chance is the textbook's probability of a graph.
func (e example) chance(weights map[[2]int]int64) float64 {
	log, totals, means := 0.0, map[int]int64{}, map[int]float64{}
	for pair, mean := range e.means {
		w, group := weights[pair], 0
		if e.spec.Name == "radiation" {
			group = pair[0]
		}
		totals[group], means[group] = totals[group]+w, means[group]+mean
		if w > 0 {
			log += float64(w)*math.Log(mean) - random.LogFactorial(w)
		} else if !e.spec.Space.Multi {
			log += math.Log1p(-mean)
		}
	}
	for group, total := range totals {
		switch mean := means[group]; {
		case !e.spec.Space.Multi:
		case e.spec.Traits().EdgesVary:
			log -= mean
		case float64(total) != math.Round(mean):
			return 0
		case total > 0:
			log += random.LogFactorial(total) - float64(total)*math.Log(mean)
		}
	}
	return math.Exp(log)
}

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
				if total += mean; (pair[0]+pair[1])%(1+n/20) == 0 {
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
			if got[class(pair)] += float64(edge.Weight); e.means[pair] == 0 {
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
		if sample(); testing.AllocsPerRun(3, sample) > 0 {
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
