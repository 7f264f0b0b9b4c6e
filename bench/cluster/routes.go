package main

import (
	"bufio"
	"fmt"
	"strings"
	"sync"

	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

var multigraph = graph.Space{Directed: true, Multi: true, Loops: true}

// job is a test of a graph with unequal degrees.
type job struct {
	model          string
	space          graph.Space
	edges, samples int
	statistics     []string // nil for the default
}

func (j job) String() string {
	name := "`" + j.model + "`, simple"
	if j.space.Multi {
		name = "`" + j.model + "`, multigraph"
	}
	if j.statistics != nil {
		name += ", `--stat " + strings.Join(j.statistics, ",") + "`"
	}
	return fmt.Sprintf("%s, %s edges, %d samples", name, rig.Power(j.edges), j.samples)
}

func (j job) network() *graph.Network {
	return &graph.Network{Graph: workload.Graph(workload.Skewed(j.edges), j.space)}
}

func (j job) options() gof.Options {
	return gof.Options{Model: j.model, Samples: j.samples, Statistics: j.statistics, Seed: 1}
}

func (j job) request() *gof.Request { return rig.Must(gof.NewRequest(j.network(), j.options())) }

func (j job) command(g *graph.Graph) []string {
	file := rig.File(fmt.Sprint(j.edges, j.space, ".txt"), func(w *bufio.Writer) {
		fmt.Fprintf(w, "# graphspace: %v\n# nodes: 0..%d\n", g.Space, g.Nodes()-1)
		for e := range g.All() {
			fmt.Fprintln(w, e.From, e.To, e.Weight)
		}
	})
	args := []string{"test", file, fmt.Sprint("--model ", j.model, " --samples ", j.samples)}
	if j.statistics != nil {
		args = append(args, "--stat", strings.Join(j.statistics, ","))
	}
	return args
}

// printRoutes times the same jobs here and on a cluster that has the same cores. The
// library and gRPC start from a graph in memory, and leave a fit to the coordinator.
func printRoutes() {
	table := rig.NewTable("Each way to run a test, in milliseconds", "Test", "Command", "Library", "Command with `--coordinator`", "gRPC")
	h := startHead(true)
	defer h.stop()
	defer h.addWorker()()
	small := job{"configuration", multigraph, 1e3, 999, nil}
	for _, j := range []job{
		small,
		{"configuration", graph.Space{}, 1e3, 999, nil},
		{"sbm", graph.Space{}, 1e4, 999, nil},
		{"er", multigraph, 1e2, 99_999, nil},
		{"configuration", multigraph, 1e5, 999, nil},
		{"er", multigraph, 1e6, 999, []string{"edev"}},
	} {
		if !rig.Wanted("Cluster: "+j.String(), j.edges) {
			continue
		}
		net := j.network()
		command := j.command(net.Graph)
		cells := []string{j.String()}
		for _, run := range []func(){
			rig.Command(command...),
			func() { rig.Must(gof.Test(ctx, net, j.options())) },
			rig.Command(append(command, "--coordinator", h.address)...),
			func() { rig.Must(h.Test(ctx, rig.Must(gof.NewRequest(net, j.options())), nil)) },
		} {
			cells = append(cells, milliseconds(rig.Fastest(run)))
		}
		table.Row(cells...)
	}
	if name := "100 at once of " + small.String(); rig.Wanted("Cluster: "+name, small.edges) {
		net := small.network()
		together := func(test func(gof.Options)) string {
			return milliseconds(rig.Once(func() {
				var running sync.WaitGroup
				for seed := range uint64(100) {
					opts := small.options()
					opts.Seed = seed
					running.Go(func() { test(opts) })
				}
				running.Wait()
			}))
		}
		table.Row(name, "", together(func(opts gof.Options) { rig.Must(gof.Test(ctx, net, opts)) }),
			"", together(func(opts gof.Options) { rig.Must(h.Test(ctx, rig.Must(gof.NewRequest(net, opts)), nil)) }))
	}
}
