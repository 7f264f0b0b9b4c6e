package gonumgraph_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/graphspace/graphspace/pkg/graph/gonumgraph"
)

func Example() {
	g := simple.NewUndirectedGraph()
	g.SetEdge(simple.Edge{F: simple.Node(10), T: simple.Node(20)})
	g.SetEdge(simple.Edge{F: simple.Node(30), T: simple.Node(20)})
	g.AddNode(simple.Node(40))

	net, err := gonumgraph.From(g)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(net.Graph.Space, net.IDs, net.Graph.Edges())

	back, err := gonumgraph.To(net)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(path.DijkstraFrom(back.Node(10), back).To(30))
	// Output:
	// undirected simple graph without loops [10 20 30 40] 2
	// [10 20 30] 2
}
