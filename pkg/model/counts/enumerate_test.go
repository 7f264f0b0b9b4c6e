package counts

import (
	"fmt"
	"maps"
	"math"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
)

// This file is the oracle: it lists a model's graphs by brute force, and uses
// none of the package's code.

const maxTiny = 6

// tiny is the weight matrix of a graph of a few nodes; upper triangular if undirected.
type tiny [maxTiny][maxTiny]byte

func tinyOf(g *graph.Graph) (x tiny) {
	for e := range g.All() {
		x[e.From][e.To] += byte(e.Weight)
	}
	return x
}

func (x tiny) key() string {
	var key []byte
	for _, row := range x {
		key = append(key, row[:]...)
	}
	return string(key)
}

func (x tiny) graph(t testing.TB, nodes int, space graph.Space) *graph.Graph {
	var edges []graph.Edge
	for u, row := range x[:nodes] {
		for v, w := range row[:nodes] {
			edges = append(edges, graph.Edge{From: uint32(u), To: uint32(v), Weight: int64(w)})
		}
	}
	return mustGraph(t, nodes, space, edges)
}

func mustGraph(t testing.TB, nodes int, space graph.Space, edges []graph.Edge) *graph.Graph {
	t.Helper()
	g, err := graph.New(nodes, space, edges)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// parse reads edges written as pairs of digits, such as "01 12 22".
func parse(t testing.TB, nodes int, space graph.Space, text string) *graph.Graph {
	var edges []graph.Edge
	for i := 0; i < len(text); i += 3 {
		edges = append(edges, graph.Edge{From: uint32(text[i] - '0'), To: uint32(text[i+1] - '0'), Weight: 1})
	}
	return mustGraph(t, nodes, space, edges)
}

// everyGraph calls f for each graph of the space with so many nodes and edges.
func everyGraph(nodes, edges int, space graph.Space, f func(tiny)) {
	var x tiny
	var fill func(cell, left int)
	fill = func(cell, left int) {
		if left == 0 {
			f(x)
			return
		}
		for ; cell < nodes*nodes; cell++ {
			u, v := cell/nodes, cell%nodes
			if u == v && !space.Loops || u > v && !space.Directed || x[u][v] > 0 && !space.Multi {
				continue
			}
			x[u][v]++
			fill(cell, left-1)
			x[u][v]--
		}
	}
	fill(0, edges)
}

// invariants is what a model holds constant: edges between blocks, and perhaps degrees.
type invariants struct {
	between tiny
	out, in [maxTiny]byte
}

func (x tiny) invariants(directed, degrees bool, blocks []uint32) (f invariants) {
	for u, r := range blocks {
		for v, s := range blocks {
			w := x[u][v]
			if directed {
				f.between[r][s] += w
			} else {
				f.between[min(r, s)][max(r, s)] += w
			}
			switch {
			case degrees && directed:
				f.out[u] += w
				f.in[v] += w
			case degrees:
				f.out[u] += w
				f.out[v] += w
			}
		}
	}
	return f
}

// tinyLaw is a model's graphs, with their probabilities.
type tinyLaw map[tiny]float64

func enumerate(g *graph.Graph, degrees bool, blocks []uint32) tinyLaw {
	space, law, total := g.Space, tinyLaw{}, 0.0
	want := tinyOf(g).invariants(space.Directed, degrees, blocks)
	everyGraph(g.Nodes(), int(g.Edges()), space, func(x tiny) {
		if x.invariants(space.Directed, degrees, blocks) != want {
			return
		}
		p := 1.0
		for u, row := range x {
			for v, w := range row {
				p /= math.Gamma(float64(w) + 1)
				if u == v && space.Multi && !space.Directed {
					p /= math.Pow(2, float64(w))
				}
			}
		}
		law[x], total = p, total+p
	})
	for x := range law {
		law[x] /= total
	}
	return law
}

func (e tinyLaw) byKey() map[string]float64 {
	law := make(map[string]float64)
	for x, p := range e {
		law[x.key()] = p
	}
	return law
}

// closure returns the graphs that swaps of two edges' ends reach from the given ones.
func (e tinyLaw) closure(from map[tiny]bool) tinyLaw {
	reached := tinyLaw{}
	for queue := maps.Clone(from); len(queue) > 0; {
		for x := range queue {
			delete(queue, x)
			reached[x] = e[x]
			for y := range e {
				if _, seen := reached[y]; !seen && x.distance(y) == 4 {
					queue[y] = true
				}
			}
		}
	}
	return reached
}

func (x tiny) distance(y tiny) (d float64) {
	for u, row := range x {
		for v, w := range row {
			d += math.Abs(float64(w) - float64(y[u][v]))
		}
	}
	return d
}

func spaceName(s graph.Space) string {
	return fmt.Sprintf("directed=%t,multi=%t,loops=%t", s.Directed, s.Multi, s.Loops)
}
