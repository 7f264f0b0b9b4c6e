package gof

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
)

// searchedPairs is the size above which a description searches for communities only if asked.
const searchedPairs = 100_000

// Describe returns the network's statistics: those in opts.Statistics, or else
// all that apply to it, and then opts.Measures. It also lists so many of the most central nodes.
func Describe(ctx context.Context, net *graph.Network, central int, opts Options) (*Description, error) {
	if err := cmp.Or(checkNetwork(net, opts.Blocks), opts.checkOwn()); err != nil {
		return nil, err
	}
	g := net.Graph
	if err := net.Check(); err != nil {
		return nil, err
	}
	asked := shard.Settings{Statistics: slices.Clip(opts.Statistics), OwnStatistics: opts.Measures}
	for _, own := range opts.Measures {
		asked.Statistics = append(asked.Statistics, own.Name)
	}
	chosen, err := asked.Resolve(opts.Blocks != nil, net.Timeline != nil)
	statistics, ofSnapshots := chosen.Statistics, chosen.Statistics
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(chosen.Names, shard.EDEV):
		return nil, graph.Invalidf("edev needs a model; use the edev command")
	case chosen.Metrics != nil:
		return nil, graph.Invalidf("%s needs a model or a second graph; use the test or distance command", chosen.Metrics[0].Name)
	case central > 0 && net.Timeline != nil:
		return nil, graph.Invalidf("`top` ranks the nodes of one graph; leave it or `window` out")
	case central < 0:
		return nil, graph.Invalidf("`top` must be 0 or more, not %d", central)
	case len(opts.Statistics) == 0:
		suited, _ := shard.Settings{Statistics: shard.SuitedStatistics(net)}.Resolve(false, true)
		ofSnapshots = slices.Concat(suited.Statistics, opts.Measures)
		statistics = slices.DeleteFunc(measure.Statistics(), func(s measure.Statistic) bool {
			return s.NeedsBlocks && opts.Blocks == nil || s.NeedsTime && net.Timeline == nil || s.NeedsDirection && !g.Space.Directed ||
				s.Searches && g.Pairs() > searchedPairs
		})
		statistics = append(statistics, opts.Measures...)
	}
	var blocks []uint32
	if opts.Blocks != nil {
		blocks = graph.Classes(opts.Blocks)
	}
	view := measure.NewView(slices.Repeat(blocks, net.Timeline.Len())).Stacking(net.Timeline.Len()).Sided(net.Sides)
	view.Seed(opts.Seed, 0)
	view.Reset(g)
	d := &Description{Graph: summarise(net, nil)}
	if net.Timeline != nil {
		if d.Snapshots, err = describeSnapshots(ctx, net, blocks, ofSnapshots, opts.Seed); err != nil {
			return nil, err
		}
	}
	for _, s := range statistics {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d.Statistics = append(d.Statistics, Observation{s.Name, s.Of(view)})
	}
	d.Graph.Notes = append(slices.Clone(net.Notes), distanceNotes(g, view, statistics, central > 0)...)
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

// describeSnapshots gives the statistics of each snapshot.
func describeSnapshots(ctx context.Context, net *graph.Network, blocks []uint32, statistics []measure.Statistic, seed uint64) (snapshots []Snapshot, err error) {
	view := measure.NewView(blocks).Sided(net.Sides)
	view.Seed(seed, 0)
	for t := 0; t < net.Timeline.Snapshots && err == nil; t, err = t+1, ctx.Err() {
		g := net.Graph.Snapshot(t, net.Timeline.Snapshots)
		s := Snapshot{Start: net.Timeline.Label(t), Edges: g.Edges(), Pairs: g.Pairs()}
		out, in := g.Degrees()
		for u := range out {
			s.Nodes += int(min(out[u]+in[u], 1))
		}
		view.Reset(g)
		for _, statistic := range statistics {
			if !statistic.NeedsTime {
				s.Statistics = append(s.Statistics, Observation{statistic.Name, statistic.Of(view)})
			}
		}
		snapshots = append(snapshots, s)
	}
	return snapshots, err
}

// distanceNotes gives the caveats of whatever rests on shortest paths.
func distanceNotes(g *graph.Graph, view *measure.View, statistics []measure.Statistic, central bool) (notes []string) {
	asked := func(name string) bool {
		return slices.ContainsFunc(statistics, func(s measure.Statistic) bool { return s.Name == name })
	}
	closeness := central || asked("closeness-centralisation")
	if g.Nodes() > measure.ExactDistanceNodes && (closeness || asked("mean-distance")) {
		notes = append(notes, fmt.Sprintf("Distances and closeness are estimated from %d fixed sources.", measure.SampledSources))
	}
	if components, _ := measure.Lookup("components"); closeness && components.Of(view) > 1 {
		notes = append(notes, "The graph is not connected, so closeness is measured within each component, and is highest in small ones.")
	}
	return notes
}
