package gof_test

import (
	"context"
	"fmt"
	"log"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model/pairwise"
)

func karateClub() *graph.Network {
	club, err := graphio.ReadFile("../../examples/karate.csv", graphio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return club
}

// Is the club's strongest tie stronger than its members' degrees explain?
func Example_ownStatistic() {
	strongest := measure.Statistic{Name: "strongest-tie", Of: func(v *measure.View) (most float64) {
		for e := range v.Graph().All() {
			most = max(most, float64(e.Weight))
		}
		return most
	}}
	result, err := gof.Test(context.Background(), karateClub(), gof.Options{
		Model: "configuration", Statistics: []string{"strongest-tie"}, Measures: []measure.Statistic{strongest}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f, against %.1f under the model\n", result.Statistics[0].Observed, result.Statistics[0].NullMean)
	// Output: 7, against 6.9 under the model
}

// In Chung and Lu's model of an undirected multigraph, a pair's edges are Poisson, with
// a mean in proportion to the degrees of both its nodes.
func Example_ownModel() {
	chungLu := pairwise.Family("chung-lu", func(net *graph.Network) (func(u, v uint32) pairwise.Law, error) {
		degrees, _ := net.Graph.Degrees()
		// Without loops, these products must add up to the number of edges over the other pairs.
		var sum, squares float64
		for _, k := range degrees {
			sum, squares = sum+float64(k), squares+float64(k*k)
		}
		scale := sum / (sum*sum - squares)
		return func(u, v uint32) pairwise.Law {
			return pairwise.Poisson(scale * float64(degrees[u]*degrees[v]))
		}, nil
	})
	result, err := gof.Test(context.Background(), karateClub(), gof.Options{Family: &chungLu, Samples: 199})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("rejected:", result.Verdict == gof.Rejected, "with refits:", result.Refit)
	// Output: rejected: true with refits: true
}
