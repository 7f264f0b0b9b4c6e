package shard

import (
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
)

// EDEV is the name of the statistic that every job computes.
const EDEV = "edev"

// DefaultStatistics lists all that a test may compare unless told otherwise. EDEV
// alone has no power among simple graphs.
func DefaultStatistics() []string {
	return []string{
		EDEV, "degree-variance", "reciprocity", "transitivity", "assortativity",
		"four-cycles", "components", "sampled-distance", DistinctPairs, "persistence",
	}
}

// DistinctPairs is the statistic that shows whether the weights fit.
const DistinctPairs = "distinct-pairs"

// SuitedStatistics lists those that suit the network's space.
func SuitedStatistics(net *graph.Network) []string {
	unsuited := map[string]bool{
		"reciprocity": !net.Graph.Space.Directed, "transitivity": net.Sides != nil,
		DistinctPairs: !net.Graph.Space.Multi, "persistence": net.Timeline == nil,
	}
	return slices.DeleteFunc(DefaultStatistics(), func(name string) bool { return unsuited[name] })
}

// Chosen is a list of statistics, without groups or repeats.
type Chosen struct {
	Names      []string
	Statistics []measure.Statistic // those of one graph
	Metrics    []graphdist.Metric  // the distances to the model, other than EDEV
}

// Resolve expands groups of statistics, and drops repeats.
func (s Settings) Resolve(haveBlocks, haveTime bool) (c Chosen, err error) {
	for _, group := range s.Statistics {
		names := measure.Expand(strings.ToLower(strings.TrimSpace(group)))
		own := slices.IndexFunc(s.OwnStatistics, func(own measure.Statistic) bool { return own.Name == group })
		if own >= 0 {
			names = []string{group}
		}
		for _, name := range names {
			row, isStatistic := measure.Lookup(name)
			if own >= 0 {
				row, isStatistic = s.OwnStatistics[own], true
			}
			metric, isMetric := graphdist.LookupMetric(name)
			switch {
			case slices.Contains(c.Names, name):
				continue
			case row.NeedsBlocks && !haveBlocks:
				return c, graph.Invalidf("%s needs blocks that were chosen without these edges, from `blocks` COLUMN or `blocks` FILE; "+
					"to ask whether there are communities at all, use `stat` best-modularity", name)
			case row.NeedsTime && !haveTime:
				return c, graph.Invalidf("%s needs snapshots: a time column, and `window` to cut it", name)
			case isStatistic:
				c.Statistics = append(c.Statistics, row)
			case isMetric:
				c.Metrics = append(c.Metrics, metric)
			case name != EDEV:
				return c, graph.Invalidf("unknown statistic %q; choose from %s", group, strings.Join(StatisticNames(), ", "))
			}
			c.Names = append(c.Names, name)
		}
	}
	return c, nil
}

// StatisticNames lists what Settings.Statistics may hold.
func StatisticNames() []string {
	names := []string{EDEV}
	for _, metric := range graphdist.Metrics() {
		names = append(names, metric.Name)
	}
	for _, row := range measure.Statistics() {
		names = append(names, row.Name)
	}
	return names
}

// Reasons to leave a statistic out of the verdict.
const (
	NeedsLabels = "needs node labels"
	Matched     = "matched by the fit"
)

// LeftOut says why a statistic is no evidence about the model, if it is not.
func (j *Job) LeftOut(name string) string {
	metric, _ := graphdist.LookupMetric(name)
	switch {
	case j.Traits.LabelFree && IsDistance(name) && !metric.LabelFree:
		return NeedsLabels
	case j.Traits.NoVerdict != "":
		return "no verdict"
	case slices.Contains(j.Traits.Matched, name):
		return Matched
	}
	return ""
}

// IsDistance reports whether the statistic is an expected distance to the model.
func IsDistance(name string) bool {
	_, isMetric := graphdist.LookupMetric(name)
	return isMetric || name == EDEV
}
