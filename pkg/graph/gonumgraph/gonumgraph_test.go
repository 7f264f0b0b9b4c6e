package gonumgraph_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/simple"
	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graph/gonumgraph"
)

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		space := rapid.SampledFrom(graph.Spaces()).Draw(t, "space")
		ids := rapid.SliceOfNDistinct(rapid.Int64(), 0, 8, rapid.ID).Draw(t, "ids")
		slices.Sort(ids)
		net, heaviest := new(graph.Network), int64(1)
		if space.Multi {
			heaviest = 1e12
		}
		var edges []graph.Edge
		narrowest := graph.Space{Directed: space.Directed}
		for u, id := range ids {
			net.IDs = append(net.IDs, strconv.FormatInt(id, 10))
			for v := range ids {
				if (u < v || u > v && space.Directed || u == v && space.Loops) && rapid.Bool().Draw(t, "linked") {
					e := graph.Edge{From: uint32(u), To: uint32(v), Weight: rapid.Int64Range(1, heaviest).Draw(t, "weight")}
					edges = append(edges, e)
					narrowest.Multi, narrowest.Loops = narrowest.Multi || e.Weight > 1, narrowest.Loops || u == v
				}
			}
		}
		var err error
		if net.Graph, err = graph.New(len(ids), space, edges); err != nil {
			t.Fatal(err)
		}
		g, err := gonumgraph.To(net)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range edges {
			if w, ok := g.Weight(ids[e.From], ids[e.To]); !ok || w != float64(e.Weight) {
				t.Fatalf("%v has weight %g in gonum", e, w)
			}
		}
		back, err := gonumgraph.From(g)
		if err != nil {
			t.Fatal(err)
		}
		net.Graph.Space = narrowest
		if show(back) != show(net) {
			t.Fatalf("got  %s\nwant %s", show(back), show(net))
		}
	})
}

func show(net *graph.Network) string {
	ids := make([]string, net.Nodes())
	for u := range ids {
		ids[u] = net.ID(u)
	}
	return fmt.Sprint(net.Graph.Space, ids, slices.Collect(net.Graph.All()))
}

// filled adds the isolated node 9 and the edges 5–3, 3–5 and 5–7, with these weights if g has any.
func filled(g gonum.Graph, weights ...float64) gonum.Graph {
	g.(gonum.NodeAdder).AddNode(simple.Node(9))
	for i, ends := range [][2]simple.Node{{5, 3}, {3, 5}, {5, 7}} {
		switch g := g.(type) {
		case gonum.EdgeAdder:
			g.SetEdge(g.NewEdge(ends[0], ends[1]))
		case gonum.LineAdder:
			g.SetLine(g.NewLine(ends[0], ends[1]))
		case gonum.WeightedEdgeAdder:
			g.SetWeightedEdge(g.NewWeightedEdge(ends[0], ends[1], weights[i]))
		case gonum.WeightedLineAdder:
			g.SetWeightedLine(g.NewWeightedLine(ends[0], ends[1], weights[i]))
		}
	}
	return g
}

func TestFromEachKindOfGraph(t *testing.T) {
	loops := multi.NewUndirectedGraph()
	loops.SetLine(loops.NewLine(simple.Node(0), simple.Node(0)))
	loops.SetLine(loops.NewLine(simple.Node(0), simple.Node(0)))
	matrix := simple.NewDirectedMatrix(2, 0, 0, 0)
	matrix.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(1), T: simple.Node(0), W: 4})
	for want, g := range map[string]gonum.Graph{
		"undirected simple graph without loops [3 5 7 9] [{0 1 1} {1 2 1}]":       filled(simple.NewUndirectedGraph()),
		"directed simple graph without loops [3 5 7 9] [{0 1 1} {1 0 1} {1 2 1}]": filled(simple.NewDirectedGraph()),
		"undirected multigraph without loops [3 5 7 9] [{0 1 2} {1 2 1}]":         filled(multi.NewUndirectedGraph()),
		"directed multigraph without loops [3 5 7 9] [{0 1 3} {1 0 2}]":           filled(simple.NewWeightedDirectedGraph(0, 0), 2, 3, 0),
		"undirected multigraph without loops [3 5 7 9] [{0 1 5} {1 2 1}]":         filled(multi.NewWeightedUndirectedGraph(), 2, 3, 1),
		"undirected multigraph with loops [0] [{0 0 2}]":                          loops,
		"directed multigraph without loops [0 1] [{1 0 4}]":                       matrix,
	} {
		if net, err := gonumgraph.From(g); err != nil {
			t.Errorf("%T: %v", g, err)
		} else if show(net) != want {
			t.Errorf("%T: got %s, want %s", g, show(net), want)
		}
	}
}

func wantRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestFromNamesTheSameBadWeightEveryTime(t *testing.T) {
	for _, w := range []float64{0.5, -1, math.NaN(), math.Inf(1), 1e19} {
		_, err := gonumgraph.From(filled(simple.NewWeightedDirectedGraph(0, 0), w, 1, w))
		wantRefusal(t, err, fmt.Sprintf("from node 5 to node 3 has weight %g;", w))
	}
	for range 50 {
		_, err := gonumgraph.From(filled(multi.NewWeightedUndirectedGraph(), 0.75, 0.25, 0.5))
		wantRefusal(t, err, "from node 3 to node 5 has weight 0.25;")
	}
}

func TestFromNeedsADirection(t *testing.T) {
	for _, g := range []gonum.Graph{nil, struct{ gonum.Graph }{simple.NewDirectedGraph()}} {
		_, err := gonumgraph.From(g)
		wantRefusal(t, err, "neither directed nor undirected")
	}
}

func TestTo(t *testing.T) {
	pair, _ := graph.New(2, graph.Space{}, []graph.Edge{{From: 0, To: 1, Weight: 1}})
	for _, ids := range [][]string{nil, {"7", "Lyon"}, {"7", "007"}} {
		if g, err := gonumgraph.To(&graph.Network{Graph: pair, IDs: ids}); err != nil || !g.HasEdgeBetween(0, 1) {
			t.Errorf("the nodes %q did not get their numbers for ids (%v)", ids, err)
		}
	}
	empty, _ := graph.New(2, graph.Space{}, nil)
	for want, net := range map[string]*graph.Network{
		"no graph":                nil,
		"two nodes have the id 7": {Graph: pair, IDs: []string{"7", "7"}},
		"no snapshots":            {Graph: empty, Timeline: &graph.Timeline{Snapshots: 2, Window: 1}},
	} {
		_, err := gonumgraph.To(net)
		wantRefusal(t, err, want)
	}
}
