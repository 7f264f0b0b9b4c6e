// Package gonumgraph converts networks to and from gonum's graph types.
package gonumgraph

import (
	"math"
	"slices"
	"strconv"

	gonum "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/graphspace/graphspace/pkg/graph"
)

// From returns the network of a directed or undirected graph, with its nodes in
// the order of their ids. A weight counts parallel edges, so it must be a whole
// number, and the lines of a multigraph add up.
//
// The space has parallel edges or loops only if the graph does. To allow them
// anyway, set Multi or Loops in the result's Graph.Space.
func From(g gonum.Graph) (*graph.Network, error) {
	var space graph.Space
	switch g.(type) {
	case gonum.Directed:
		space.Directed = true
	case gonum.Undirected:
	default:
		return nil, graph.Invalidf("a %T is neither directed nor undirected; implement one of gonum's interfaces for those", g)
	}
	ids := sortedIDs(g.Nodes())
	var edges []graph.Edge
	for u, from := range ids {
		for _, to := range sortedIDs(g.From(from)) {
			v, found := slices.BinarySearch(ids, to)
			if !found {
				return nil, graph.Invalidf("node %d has an edge to %d, which is not among the graph's nodes; add it", from, to)
			}
			if !space.Directed && v < u {
				continue
			}
			count, err := countEdges(g, from, to)
			if err != nil {
				return nil, err
			}
			space.Multi, space.Loops = space.Multi || count > 1, space.Loops || count > 0 && u == v
			edges = append(edges, graph.Edge{From: uint32(u), To: uint32(v), Weight: count})
		}
	}
	built, err := graph.New(len(ids), space, edges)
	if err != nil {
		return nil, err
	}
	net := &graph.Network{Graph: built}
	if n := len(ids); n > 0 && (ids[0] != 0 || ids[n-1] != int64(n-1)) {
		for _, id := range ids {
			net.IDs = append(net.IDs, strconv.FormatInt(id, 10))
		}
	}
	return net, nil
}

// sortedIDs keeps the order of gonum's maps out of results and errors.
func sortedIDs(nodes gonum.Nodes) (ids []int64) {
	for nodes.Next() {
		ids = append(ids, nodes.Node().ID())
	}
	slices.Sort(ids)
	return ids
}

// countEdges returns the number of parallel edges between two neighbours.
func countEdges(g gonum.Graph, from, to int64) (int64, error) {
	var weights []float64
	switch g := g.(type) {
	case gonum.WeightedMultigraph:
		for lines := g.WeightedLines(from, to); lines.Next(); {
			weights = append(weights, lines.WeightedLine().Weight())
		}
		slices.Sort(weights)
	case gonum.Multigraph:
		weights = append(weights, float64(len(gonum.LinesOf(g.Lines(from, to)))))
	case gonum.Weighted:
		weights = append(weights, g.WeightedEdge(from, to).Weight())
	default:
		return 1, nil
	}
	var total float64
	for _, w := range weights {
		total += w
		if w < 0 || w != math.Trunc(w) || total > graph.MaxEdges {
			return 0, graph.Invalidf("the edge from node %d to node %d has weight %g; weights count parallel edges, so round or rescale them to whole numbers from 0 to 10^15", from, to, w)
		}
	}
	return int64(total), nil
}

// To returns a network's graph, with each pair's number of edges as its weight.
// The type is simple.WeightedDirectedGraph or simple.WeightedUndirectedGraph.
// Those forbid loops, so in a space with loops it is their namesake in package
// multi, with one line for each pair.
//
// Nodes keep their ids if all are plain integers. Otherwise node u has the id u.
func To(net *graph.Network) (gonum.Weighted, error) {
	if err := net.Check(); err != nil {
		return nil, err
	}
	if net.Timeline != nil {
		return nil, graph.Invalidf("gonum's graphs have no snapshots; convert each on its own, from Graph.Snapshot")
	}
	var g interface {
		gonum.Weighted
		gonum.NodeAdder
	}
	switch space := net.Graph.Space; {
	case space.Loops && space.Directed:
		g = multi.NewWeightedDirectedGraph()
	case space.Loops:
		g = multi.NewWeightedUndirectedGraph()
	case space.Directed:
		g = simple.NewWeightedDirectedGraph(0, 0)
	default:
		g = simple.NewWeightedUndirectedGraph(0, 0)
	}
	nodes := nodesOf(net)
	for _, n := range nodes {
		if g.Node(n.ID()) != nil {
			return nil, graph.Invalidf("two nodes have the id %d; give each its own", n.ID())
		}
		g.AddNode(n)
	}
	for e := range net.Graph.All() {
		switch g := g.(type) {
		case gonum.WeightedLineAdder:
			g.SetWeightedLine(g.NewWeightedLine(nodes[e.From], nodes[e.To], float64(e.Weight)))
		case gonum.WeightedEdgeAdder:
			g.SetWeightedEdge(g.NewWeightedEdge(nodes[e.From], nodes[e.To], float64(e.Weight)))
		}
	}
	return g, nil
}

func nodesOf(net *graph.Network) []simple.Node {
	nodes := make([]simple.Node, net.Nodes())
	for u := range nodes {
		id, err := strconv.ParseInt(net.ID(u), 10, 64)
		if err != nil || strconv.FormatInt(id, 10) != net.ID(u) {
			return nodesOf(&graph.Network{Graph: net.Graph})
		}
		nodes[u] = simple.Node(id)
	}
	return nodes
}
