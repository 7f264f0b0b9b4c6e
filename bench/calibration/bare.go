package calibration

import (
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/counts"
)

// bareCases are sparse true graphs that have lost their isolated nodes, as in an edge list.
func bareCases() (cases []Case) {
	add := func(name string, opts gof.Options, draw func(int) (*graph.Network, error)) {
		cases = append(cases, Case{Name: "bare/" + name, True: true, Trials: levelTrials, Options: opts, Draw: listed(draw)})
	}
	from := func(spec *model.Spec) func(int) (*graph.Network, error) {
		return func(i int) (*graph.Network, error) { return Draw(spec, i) }
	}
	er := func(space graph.Space, nodes int, edges int64) func(int) (*graph.Network, error) {
		return from(&model.Spec{Name: "er", Space: space, Nodes: nodes, Estimate: &counts.Estimate{BlockEdges: []graph.Edge{{Weight: edges}}}})
	}
	var simple graph.Space
	add("er, 1,000 nodes, 1,500 edges", gof.Options{Model: "er"}, er(simple, 1000, 1500))
	add("er, 500 nodes, 200 edges", gof.Options{Model: "er"}, er(simple, 500, 200))
	add("er, 100 nodes, 265 edges", gof.Options{Model: "er"}, er(simple, 100, 265))
	add("er, directed multigraph", gof.Options{Model: "er"}, er(graph.Space{Directed: true, Multi: true, Loops: true}, 100, 120))
	add("sbm, inferred blocks", gof.Options{Model: "sbm"}, from(&model.Spec{
		Name: "sbm", Nodes: 300, Estimate: &counts.Estimate{
			Blocks:     interleaved(300, 3),
			BlockEdges: []graph.Edge{{Weight: 450}, {To: 1, Weight: 15}, {To: 2, Weight: 10}, {From: 1, To: 1, Weight: 250}, {From: 1, To: 2, Weight: 5}, {From: 2, To: 2, Weight: 130}},
		},
	}))
	for _, s := range []ergmSource{
		{nodes: 150, terms: "edges + nodematch(group)", theta: []float64{-5, 1.5}},
		{nodes: 100, terms: "edges + gwesp(0.25)", theta: []float64{-4.4, 0.9}},
	} {
		add("ergm, "+s.terms, s.under(s.terms, 0).Options, s.draw)
	}
	add("waxman", gof.Options{Model: "waxman"}, drawn(200, waxmanOn(simple, 0.06, 0.4)))
	for _, c := range cases[len(cases)-3:] {
		if c.Options.Fitting.Terms != "edges + gwesp(0.25)" { // its refits take too long
			c.Name, c.Trials, c.Options.Refit, c.Options.Samples, c.Options.Alpha = c.Name+", refitted", 50, true, 19, 0.05
			cases = append(cases, c)
		}
	}
	return cases
}

// listed drops the isolated nodes of each network, with their attributes.
func listed(draw func(int) (*graph.Network, error)) func(int) (*graph.Network, error) {
	return func(trial int) (*graph.Network, error) {
		net, err := draw(trial)
		if err != nil {
			return nil, err
		}
		bare := &graph.Network{Bare: true, Attributes: make([]graph.Attribute, len(net.Attributes))}
		out, in := net.Graph.Degrees()
		to, kept := make([]uint32, len(out)), 0
		for u := range out {
			if out[u]+in[u] == 0 {
				continue
			}
			to[u], kept = uint32(kept), kept+1
			for k, a := range net.Attributes {
				bare.Attributes[k] = graph.Attribute{Name: a.Name, Values: append(bare.Attributes[k].Values, a.Values[u])}
			}
		}
		bare.Graph = net.Graph.Relabel(to, kept)
		return bare, nil
	}
}
