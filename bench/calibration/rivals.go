package calibration

import (
	"context"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/growth"
	"github.com/graphspace/graphspace/pkg/model/spatial"
	"github.com/graphspace/graphspace/pkg/shard"
)

// Contest is some sources of one kind of network, each a family that the others' networks allow.
type Contest struct {
	Name    string
	Fitting model.Options
	Rivals  []Rival
}

// Rival is a family, and a source of networks that it explains.
type Rival struct {
	Name string
	Draw func(trial int) (*graph.Network, error)
}

// Contests lists the studies of gof.Compare.
func Contests() []Contest {
	simple, flows := graph.Space{}, graph.Space{Directed: true, Multi: true}
	const clustering = "edges + gwesp(0.25)"
	grown := &model.Spec{Name: "ba", Nodes: 90, Estimate: &growth.BarabasiAlbert{Edges: 300}}
	moving := dynamicSpec(simple, 60, 6, 0.8, 1, [][]float64{{0.4, 0.05}, {0.05, 0.3}})
	return []Contest{
		{"Simple graphs", model.Options{Terms: clustering}, []Rival{
			{"er", placed(communities("er", simple))},
			{"configuration", placed(drawing("configuration", nil, archetype(simple)))},
			{"sbm", placed(communities("sbm", simple))},
			{"dcsbm", placed(communities("dcsbm", simple))},
			{"ba", placed(func(i int) (*graph.Network, error) { return Draw(grown, i) })},
			{"waxman", drawn(90, waxmanOn(simple, 0.1, 1))},
			{"ergm", placed(ergmSource{nodes: 60, terms: clustering, theta: []float64{-4, 0.9}}.draw)},
		}},
		{"Flows", model.Options{Mass: "size"}, []Rival{
			{"waxman", drawn(40, waxmanOn(flows, 0.15, 10))},
			{"gravity", drawn(40, gravityOn(flows, spatial.Power, 2, 3000))},
			{"radiation", drawn(40, radiationOn(50))},
		}},
		{"Snapshots", model.Options{}, []Rival{
			{"dynamic-sbm", func(i int) (*graph.Network, error) { return Draw(moving, i) }},
			{"stergm", ergmSource{nodes: 40, snapshots: 6, terms: "edges", theta: []float64{-3.3}, persistence: []float64{0.7}}.draw},
		}},
	}
}

// placed gives the nodes positions that have nothing to do with the edges.
func placed(draw func(int) (*graph.Network, error)) func(int) (*graph.Network, error) {
	return func(trial int) (*graph.Network, error) {
		net, err := draw(trial)
		if err == nil {
			net.Attributes = slices.Concat(net.Attributes, newRegion(net.Nodes(), trial).attributes())
		}
		return net, err
	}
}

// Record counts how a family fared on one source's networks.
type Record struct{ Tested, Rejected int }

// Run compares every family that applies on so many of the source's networks.
func (c Contest) Run(ctx context.Context, source Rival, trials int, opts gof.Options) (map[string]Record, error) {
	var mu sync.Mutex
	records := make(map[string]Record)
	return records, shard.Local{}.Each(ctx, trials, 0, func() shard.Task {
		return func(ctx context.Context, i int, _ func()) error {
			net, err := source.Draw(i)
			if err != nil {
				return err
			}
			own := opts
			own.Fitting, own.Seed, own.Threads = c.Fitting, uint64(i), 1
			comparison, err := gof.Compare(ctx, net, nil, own, nil)
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			for _, e := range comparison.Entries {
				r := records[e.Name]
				if r.Tested++; e.Result.Verdict == gof.Rejected {
					r.Rejected++
				}
				records[e.Name] = r
			}
			return nil
		}
	})
}
