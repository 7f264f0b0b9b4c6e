package calibration

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/growth"
	"github.com/graphspace/graphspace/pkg/model/spatial"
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

// rivalCases are the cells of the first contest in which blocks can mimic another model,
// with the default statistics and with the five that ignore cycles and distances. They have the
// default samples: with 99, the ends of three columns already outnumber the five graphs that 0.05 rejects.
func rivalCases() (cases []Case) {
	for _, source := range Contests()[0].Rivals {
		if tested, ok := map[string]string{"ba": "dcsbm", "configuration": "sbm", "ergm": "sbm"}[source.Name]; ok {
			c := Case{Name: source.Name + " → " + tested, Trials: 200, Options: gof.Options{Model: tested, Samples: gof.DefaultSamples}, Draw: source.Draw}
			five := c
			five.Name, five.Options.Statistics = c.Name+", five statistics", gof.DefaultStatistics()[:5]
			cases = append(cases, c, five)
		}
	}
	return append(cases, Case{Name: "small world → dcsbm", Trials: 100, Options: gof.Options{Model: "dcsbm"}, Draw: smallWorld})
}

// smallWorld is a ring of 200 nodes, each joined to the next three, with half of the edges moved at random.
func smallWorld(trial int) (*graph.Network, error) {
	return &graph.Network{Graph: ring(200, graph.Space{}, trial)}, nil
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
			// These are the tests of gof.Compare, without the entropies that would take most of its time.
			for _, family := range model.Families() {
				own := opts
				own.Model, own.Seed, own.Threads = family.Name, uint64(i), 1
				own.Fitting, _ = c.Fitting.For(family)
				result, err := gof.Test(ctx, net, own)
				if errors.Is(err, graph.ErrInvalid) {
					continue
				} else if err != nil {
					return err
				}
				mu.Lock()
				r := records[family.Name]
				r.Tested++
				if result.Verdict == gof.Rejected {
					r.Rejected++
				}
				records[family.Name] = r
				mu.Unlock()
			}
			return nil
		}
	})
}
