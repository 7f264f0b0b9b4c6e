package gof_test

import (
	"context"
	"fmt"
	"log"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
)

// Do its members' degrees explain the karate club?
func ExampleTest() {
	club, err := graphio.ReadFile("../../examples/karate.csv", graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := gof.Test(context.Background(), club, gof.Options{Model: "configuration", Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("rejected:", result.Verdict == gof.Rejected, "p:", result.PValue)
	for _, s := range result.Statistics {
		if !s.Constant {
			fmt.Printf("%s: %.3g, against %.3g under the model\n", s.Name, s.Observed, s.NullMean)
		}
	}
	// Output:
	// rejected: true p: 0.001
	// edev: 0.695, against 0.549 under the model
	// transitivity: 0.256, against 0.419 under the model
	// assortativity: -0.476, against -0.211 under the model
	// four-cycles: 154, against 1.77e+03 under the model
	// sampled-distance: 2.41, against 1.82 under the model
	// distinct-pairs: 78, against 152 under the model
}

func ExampleEDEV() {
	g, err := graph.New(3, graph.Space{Directed: true, Multi: true, Loops: true}, []graph.Edge{
		{From: 0, To: 1, Weight: 2}, {From: 1, To: 2, Weight: 1}, {From: 2, To: 2, Weight: 1}, {From: 2, To: 0, Weight: 1},
	})
	if err != nil {
		log.Fatal(err)
	}
	e, err := gof.EDEV(context.Background(), &graph.Network{Graph: g}, gof.Options{Model: "configuration"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", e.EDEV)
	// Output: 0.5400
}

// Fit a block model to the two clubs, and draw a network like the real one.
func ExampleSample() {
	club, err := graphio.ReadFile("../../examples/karate.csv", graphio.Options{Nodes: "../../examples/karate-nodes.csv"})
	if err != nil {
		log.Fatal(err)
	}
	blocks, err := club.Blocks("club")
	if err != nil {
		log.Fatal(err)
	}
	fitted, err := gof.Fit(club, gof.Options{Model: "sbm", Blocks: blocks})
	if err != nil {
		log.Fatal(err)
	}
	err = gof.Sample(context.Background(), fitted.Spec, 1, gof.Options{Seed: 1}, func(_ int, sample *graph.Network) error {
		fmt.Println(sample.Graph.Nodes(), "nodes,", sample.Graph.Edges(), "edges,", sample.Graph.Space)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 34 nodes, 231 edges, undirected multigraph without loops
}
