package gof

import (
	"context"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/shard"
)

// Describe returns the network's statistics: those in opts.Statistics, or else
// all that apply to it. It also lists so many of the most central nodes.
func Describe(ctx context.Context, net *graph.Network, central int, opts Options) (*Description, error) {
	if err := checkNetwork(net, opts.Blocks); err != nil {
		return nil, err
	}
	g := net.Graph
	if err := g.Check(); err != nil {
		return nil, err
	}
	names, statistics, err := shard.Resolve(opts.Statistics, opts.Blocks != nil)
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(names, shard.EDEV):
		return nil, graph.Invalidf("edev needs a model; use the edev command")
	case central < 0:
		return nil, graph.Invalidf("--top must be 0 or more, not %d", central)
	case len(names) == 0:
		statistics = slices.DeleteFunc(measure.Statistics(), func(s measure.Statistic) bool {
			return s.NeedsBlocks && opts.Blocks == nil || s.NeedsDirection && !g.Space.Directed
		})
	}
	var blocks []uint32
	if opts.Blocks != nil {
		blocks = graph.Classes(opts.Blocks)
	}
	view := measure.NewView(blocks)
	view.Reset(g)
	d := &Description{Graph: summarise(g, net.Sides, net.Notes)}
	for _, s := range statistics {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d.Statistics = append(d.Statistics, Observation{s.Name, s.Of(view)})
	}
	if central > 0 {
		list := func(centrality string, nodes []measure.Ranked) {
			for _, r := range nodes {
				d.Central = append(d.Central, CentralNode{centrality, net.ID(int(r.Node)), r.Value})
			}
		}
		list("degree", view.TopDegree(central))
		list("closeness", view.TopCloseness(central))
	}
	return d, nil
}
