package coordinator_test

import (
	"context"
	"math"
	"runtime"
	"strconv"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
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
				edges = append(edges, graph.Edge{From: u, To: v, Weight: 1})
				if space.Multi {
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

// It runs alone, since the fits keep every core busy until they are stopped.
func TestLongFitsHoldUpNoOtherJobAndEndWithTheirCalls(t *testing.T) {
	c := startAlone(t, coordinator.Config{})
	c.addWorker(1)
	tr, api, g := smallTrial(t), c.outsider().api, new(pb.Graph)
	for u := range uint32(20_000) {
		g.Sources, g.Targets = append(g.Sources, u, u), append(g.Targets, u+1, u+2+u%3)
	}
	fits := runtime.GOMAXPROCS(0)
	ctx, leave := context.WithCancel(t.Context())
	errs := make(chan error, fits)
	for range fits {
		go func() {
			_, err := api.SubmitJob(ctx, inline(&pb.Input{Graph: g}, &pb.Settings{Model: "ergm", Terms: "edges + gwesp(0.25)"}))
			errs <- err
		}()
	}
	c.log.Await(t, "msg=fitting", fits)
	check(t, c.run(tr))
	leave()
	for range fits {
		wantError(t, <-errs, codes.Canceled, "")
	}
	// This fit needs one of their places.
	check(t, c.run(newTrial(t, villages(t, graph.Space{}, false), gof.Options{Model: "sbm", Samples: 9, Alpha: 0.1})))
	if jobs, err := c.client.Jobs(t.Context()); len(jobs) != 2 {
		t.Errorf("the jobs are %v, %v", jobs, err)
	}
}
