package spatial_test

import (
	"fmt"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/spatial"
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
			p.Distances[u][v] = distance(points, u, v)
			if directed && u > v {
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
	mass[1] = 0
	if !space.Multi {
		fixed = 0
	}
	frame := func(name string, sides []uint8) *model.Spec {
		return &model.Spec{Name: name, Space: space, Nodes: n, Sides: sides}
	}
	flat, round, tied, given := square(n), globe(n), grid(n), table(n, space.Directed)
	bins, levels := []float64{0.05, 0.2, 0.4, 0.7}, []float64{1, 3, 0, 0.2, 0.01}
	factors := func(m *spatial.Gravity) ensemble.Estimate {
		m.Factors = mass
		if space.Directed {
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
				total += mass[w]
				if math.Abs(far[w]-far[v]) <= 1e-12*far[v] {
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
