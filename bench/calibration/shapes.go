package calibration

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

// shape is a block model that is hard on inference in some way.
type shape struct {
	name  string
	space graph.Space
	sizes []int
	mean  func(r, s int) float64 // edges on a pair of nodes
}

func equal(blocks, size int) []int { return slices.Repeat([]int{size}, blocks) }

// where gives the pairs of blocks that are linked the high mean, and the others the low.
func where(linked func(r, s int) bool, high, low float64) func(r, s int) float64 {
	return func(r, s int) float64 {
		if linked(r, s) {
			return high
		}
		return low
	}
}

func table(means ...[]float64) func(r, s int) float64 {
	return func(r, s int) float64 { return means[r][s] }
}

func shapes() []shape {
	simple, directed := graph.Space{}, graph.Space{Directed: true}
	same := func(r, s int) bool { return r == s }
	return []shape{
		{"a small block in a large one", simple, []int{400, 12}, table([]float64{0.015, 0.015}, []float64{0.015, 0.7})},
		{"many tiny blocks", simple, equal(50, 7), where(same, 0.8, 0.002)},
		{"a cycle of tiny blocks", directed, equal(40, 6), where(func(r, s int) bool { return s == (r+1)%40 }, 0.7, 0.002)},
		{"a chain of blocks", simple, equal(10, 30), where(func(r, s int) bool { return r == s+1 || s == r+1 }, 0.15, 0)},
		{"ranks", directed, equal(4, 70), where(func(r, s int) bool { return r < s }, 0.06, 0.001)},
		{"a dense pocket", simple, []int{25, 25, 200}, table([]float64{0.95, 0.5, 0.01}, []float64{0.5, 0.95, 0.01}, []float64{0.01, 0.01, 0.02})},
		{"half full", simple, equal(2, 40), where(same, 0.62, 0.35)},
		{"hubs", simple, []int{4, 4, 150, 150}, where(func(r, s int) bool { return r == s+2 || s == r+2 }, 0.6, 0.008)},
		{"components and isolated nodes", simple, []int{100, 60, 30, 400}, where(func(r, s int) bool { return r == s && r < 3 }, 0.15, 0)},
		{"cliques", simple, equal(20, 5), where(same, 2, 0.01)},
		{"faint stars", simple, slices.Repeat([]int{1, 14}, 8), where(func(r, s int) bool { return r != s && r/2 == s/2 }, 2, 0.006)},
		{"saturated stars", simple, slices.Repeat([]int{1, 24}, 6), func(r, s int) float64 {
			if r/2 == s/2 {
				return where(same, 0.12, 2)(r, s)
			}
			return 0.004
		}},
		{"heavy weights", graph.Space{Multi: true}, []int{25, 15, 8}, where(same, 1500, 1000)},
		{"faint blocks", simple, equal(6, 50), where(same, 0.09, 0.02)},
		{"faint and small", simple, equal(8, 22), where(same, 0.21, 0.025)},
		{"faint degrees", simple, []int{120, 180}, table([]float64{0.05, 0.034}, []float64{0.034, 0.024})},
		{"faint, directed multigraph", graph.Space{Directed: true, Multi: true}, equal(4, 45), where(same, 0.055, 0.015)},
		{"faint blocks beside a clear one", simple, equal(5, 50), func(r, s int) float64 {
			if r == 0 || s == 0 {
				return where(same, 0.3, 0.005)(r, s)
			}
			return where(same, 0.11, 0.025)(r, s)
		}},
	}
}

func shapeCases() (cases []Case) {
	for _, s := range shapes() {
		for _, family := range []string{"sbm", "dcsbm"} {
			draw := sync.OnceValue(func() func(int) (*graph.Network, error) { return s.source(family) })
			c := Case{
				Name: "shape/" + s.name + ", " + family, True: true, Trials: levelTrials,
				Options: gof.Options{Model: family, Samples: 39, Alpha: 0.05, References: 10},
				Draw:    func(i int) (*graph.Network, error) { return draw()(i) },
			}
			// The likelihood cannot see faint blocks, and it is right to reject the fewer that it finds.
			if strings.HasPrefix(s.name, "faint") {
				c.Options.Fitting.BlockCount = len(s.sizes)
				if s.merged(family) {
					c.Options.Fitting.BlockCount /= 2
				}
			}
			cases = append(cases, c)
		}
	}
	return cases
}

// source draws from the family's fit to one graph of the shape. Under dcsbm its
// nodes' degrees differ by a factor of up to two.
func (s shape) source(family string) func(int) (*graph.Network, error) {
	rng := random.For(5, random.Fitting, 0)
	var blocks []uint32
	var pulls []float64
	for r, size := range s.sizes {
		for range size {
			blocks, pulls = append(blocks, uint32(r)), append(pulls, 1)
			if family == "dcsbm" {
				pulls[len(pulls)-1] = math.Exp2(rng.Float64() - 0.5)
			}
		}
	}
	trials := int64(1)
	if s.space.Multi {
		trials = 1 << 40 // a binomial law that is Poisson's
	}
	var list graph.EdgeList
	for u, r := range blocks {
		for v, t := range blocks {
			if u < v || u > v && s.space.Directed {
				list.Add(uint32(u), uint32(v), rng.Binomial(trials, min(pulls[u]*pulls[v]*s.mean(int(r), int(t))/float64(trials), 1)))
			}
		}
	}
	for u := 0; s.merged(family) && u < len(blocks); u++ {
		blocks[u] /= 2
	}
	g := new(graph.Graph)
	list.Build(g, len(blocks), s.space)
	g.Sort()
	return drawing(family, blocks, g)
}

// merged says that each hub joins the block of its leaves, since with degrees it needs none of its own.
func (s shape) merged(family string) bool {
	return family == "dcsbm" && strings.HasSuffix(s.name, "stars")
}
