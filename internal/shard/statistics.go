package shard

import (
	"slices"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
)

// EDEV is the name of the statistic that every job computes.
const EDEV = "edev"

// Chosen is a list of statistics, without groups or repeats.
type Chosen struct {
	Names      []string
	Statistics []measure.Statistic // those of one graph
	Metrics    []measure.Metric    // the distances to the model, other than EDEV
}

// Resolve expands groups of statistics, and drops repeats.
func Resolve(asked []string, haveBlocks, haveTime bool) (c Chosen, err error) {
	for _, group := range asked {
		for _, name := range measure.Expand(strings.ToLower(strings.TrimSpace(group))) {
			row, isStatistic := measure.Lookup(name)
			metric, isMetric := measure.LookupMetric(name)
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
	for _, metric := range measure.Metrics() {
		names = append(names, metric.Name)
	}
	for _, row := range measure.Statistics() {
		names = append(names, row.Name)
	}
	return names
}

// IsDistance reports whether the statistic is an expected distance to the model.
func IsDistance(name string) bool {
	_, isMetric := measure.LookupMetric(name)
	return isMetric || name == EDEV
}
