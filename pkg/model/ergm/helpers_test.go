package ergm

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/optimise"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

// attributes are a category g, a numbered category k and a number x, which repeat after 8 nodes.
func attributes(nodes int) (table []graph.Attribute) {
	for _, row := range []string{"g b a b c a b c a", "k 10 9 9 10 2 2 10 9", "x 1.5 -2 3 0 4 2.25 7 1"} {
		fields := strings.Fields(row)
		column := graph.Attribute{Name: fields[0]}
		for u := range nodes {
			column.Values = append(column.Values, fields[1+u%8])
		}
		table = append(table, column)
	}
	return table
}

// tiny reads ties such as "01 12", between nodes of one digit.
func tiny(nodes int, directed bool, ties string) *graph.Network {
	var pairs []graph.Pair
	for tie := range strings.FieldsSeq(ties) {
		pairs = append(pairs, graph.PairOf(uint32(tie[0]-'0'), uint32(tie[1]-'0')))
	}
	return &graph.Network{Graph: build(nodes, directed, pairs), Attributes: attributes(nodes)}
}

func build(nodes int, directed bool, ties []graph.Pair) *graph.Graph {
	g, list := new(graph.Graph), graph.EdgeList{Singles: append([]graph.Pair(nil), ties...)}
	list.Place(g, nodes, graph.Space{Directed: directed})
	g.Sort()
	return g
}

// statisticsOf adds the ties one by one, in the order given.
func statisticsOf(d *design, ties []graph.Pair) []float64 {
	sums, s := make([]float64, len(d.statistics)), site{net: newNetwork(d)}
	for k, stat := range d.statistics {
		sums[k] = stat.perNode * float64(d.nodes)
	}
	for _, tie := range ties {
		s.visit(tie.From(), tie.To())
		d.addChanges(sums, &s, 1)
		s.add()
	}
	return sums
}

// universe lists every graph on a few nodes. Bit i of a graph's number is its pair i.
type universe struct {
	*classes
	pairs []graph.Pair
	stats [][]float64
}

func enumerate(net *graph.Network, terms string) *universe {
	w := &universe{classes: must(classify(net, terms))}
	for u := range uint32(w.nodes) {
		for v := range uint32(w.nodes) {
			if w.joinable(u, v) && (w.directed || u < v) {
				w.pairs = append(w.pairs, graph.PairOf(u, v))
			}
		}
	}
	for number := range 1 << len(w.pairs) {
		w.stats = append(w.stats, statisticsOf(w.design, w.ties(number)))
	}
	return w
}

func (w *universe) ties(number int) (ties []graph.Pair) {
	for i, pair := range w.pairs {
		if number>>i&1 == 1 {
			ties = append(ties, pair)
		}
	}
	return ties
}

func (w *universe) number(g *graph.Graph) (number int) {
	for e := range g.All() {
		for i, pair := range w.pairs {
			if pair == graph.PairOf(e.From, e.To) {
				number |= 1 << i
			}
		}
	}
	return number
}

// law is the ERGM on the graphs that have all the ties of least, and none beyond most.
func (w *universe) law(theta []float64, least, most int) map[int]float64 {
	law, total := make(map[int]float64), 0.0
	for number, stats := range w.stats {
		if number&least == least && number&^most == 0 {
			law[number] = math.Exp(floats.Dot(theta, stats))
			total += law[number]
		}
	}
	for number := range law {
		law[number] /= total
	}
	return law
}

// score is the observed statistics less their mean, and their covariance.
func (w *universe) score(law map[int]float64, observed int, c *derivatives) {
	p := len(c.gradient)
	mean := make([]float64, p)
	for number, chance := range law {
		mean = optimise.Along(mean, chance, w.stats[number])
	}
	c.gradient = optimise.Along(optimise.Along(c.gradient, 1, w.stats[observed]), -1, mean)
	for number, chance := range law {
		deviation := optimise.Along(w.stats[number], -1, mean)
		for i := range c.information {
			c.information[i] += chance * deviation[i/p] * deviation[i%p]
		}
	}
}

func written(net *graph.Network, terms string, theta ...float64) *estimate {
	f := newFormula(must(classify(net, terms)).design)
	return &estimate{formula: f, coefficients: coefficients{Coefficients: theta}}
}

// draw follows the test's scheme: a chain first runs to a hub.
func draw(m ensemble.Model) *graph.Graph {
	g, rng := new(graph.Graph), random.For(1, random.Output, 0)
	m.Sampler().Sample(g, &rng)
	if walk, ok := m.(ensemble.Markov); ok {
		walk.From(g).Sample(g, &rng)
	}
	g.Sort()
	return g
}

func task(net *graph.Network, terms string, seed uint64) ensemble.Task {
	return ensemble.Task{Network: net, Options: ensemble.Options{Terms: terms}, Seed: seed, Threads: 1}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.8g, want %.8g ± %.2g", what, got, want, tolerance)
	}
}

// friendships draws a clustered network whose nodes fall in six grades, and whose
// mean degree hardly depends on its size.
func friendships(nodes int) (net *graph.Network, terms string, truth *estimate) {
	grades := graph.Attribute{Name: "grade"}
	for u := range nodes {
		grades.Values = append(grades.Values, fmt.Sprint(u%6))
	}
	net, terms = &graph.Network{Graph: build(nodes, false, nil), Attributes: []graph.Attribute{grades}}, "edges + nodematch(grade) + gwesp(0.25)"
	size := math.Log(float64(nodes) / 200)
	truth = written(net, terms, -5.5-size, 2, 1.2+size/3.9)
	net.Graph = draw(must(truth.Build(ensemble.FrameOf(net))))
	return net, terms, truth
}
