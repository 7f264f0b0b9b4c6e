package coordinator_test

import (
	"math"
	"strconv"
	"testing"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/random"
)

// villages returns a network that every family can be fitted to: two groups of
// nodes that lie apart, with masses and an order, and with snapshots if asked.
func villages(t *testing.T, space graph.Space, temporal bool) *graph.Network {
	t.Helper()
	const nodes = 20
	net, rng := new(graph.Network), random.For(1, random.Output, 0)
	for i, name := range []string{"x", "y", "mass", "unused"} {
		values := make([]string, nodes)
		for u := range values {
			values[u] = strconv.FormatFloat(1+rng.Float64()+float64(u%2*(1-min(i, 1))), 'g', -1, 64)
		}
		net.Attributes = append(net.Attributes, graph.Attribute{Name: name, Values: values})
	}
	if temporal {
		net.Timeline = &graph.Timeline{Snapshots: 3, Window: 10}
	}
	var edges []graph.Edge
	for u := range uint32(nodes * net.Timeline.Len()) {
		for v := u / nodes * nodes; v < (u/nodes+1)*nodes; v++ {
			if (u < v || u > v && space.Directed) && rng.Float64() < 0.5*math.Pow(0.2, float64((u+v)%2)) {
				if edges = append(edges, graph.Edge{From: u, To: v, Weight: 1}); space.Multi {
					edges[len(edges)-1].Weight += int64(rng.Below(3))
				}
			}
		}
	}
	var err error
	net.Graph, err = graph.New(nodes*net.Timeline.Len(), space, edges)
	check(t, err)
	return net
}

func TestEveryFamilyGivesTheLocalResultWhoeverFitsIt(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	c.addWorker(1)
	c.addWorker(2)
	for _, family := range model.Families() {
		space := graph.Space{Directed: family.DropsLoops, Multi: family.DropsLoops}
		net := villages(t, space, family.Temporal)
		opts := gof.Options{Model: family.Name, Samples: 9, Alpha: 0.1, References: 4, Seed: 3}
		opts.Fitting, _ = model.Options{Mass: "mass", Terms: "edges + gwesp(0.25)"}.For(family)
		onCoordinator := newTrial(t, net, opts)
		check(t, c.run(onCoordinator))
		if testing.Short() {
			continue
		}
		opts.Refit, opts.Statistics = true, []string{"edev", "deltacon", "assortativity"}
		onClient := newTrial(t, net, opts)
		check(t, onClient.request.Fit(t.Context(), 2))
		check(t, c.run(onClient))
	}
}
