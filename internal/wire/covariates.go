package wire

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// maxAttributes is far more than any fit reads.
const maxAttributes = 1000

func fromTimeline(t *graph.Timeline) *pb.Timeline {
	if t == nil {
		return nil
	}
	return &pb.Timeline{Snapshots: uint32(t.Snapshots), Start: t.Start, Window: t.Window, Dates: t.Dates}
}

// checkAttributes refuses what Text would change: values that differ could become equal.
func checkAttributes(attributes []graph.Attribute) error {
	for _, a := range attributes {
		for u, value := range a.Values {
			if !utf8.ValidString(value) {
				return graph.Invalidf("node %d has %.80q in %q, but a stored or remote job takes only UTF-8; recode the values", u, value, a.Name)
			}
		}
	}
	return nil
}

// covariateParts cuts the attributes and distances into parts of their own.
func covariateParts(in shard.Input) Parts {
	return func(yield func(*pb.Input) bool) {
		for _, a := range in.Attributes {
			for values := a.Values; len(values) > 0; {
				n, size := 0, 0
				for ; n < len(values) && size < textRun; n++ {
					size += len(values[n]) + 4
				}
				if !yield(&pb.Input{Attributes: []*pb.Attribute{{Name: Text(a.Name), Values: values[:n]}}}) {
					return
				}
				values = values[n:]
			}
		}
		if in.Distances == nil {
			return
		}
		for pairs, values := in.Distances.Pairs, in.Distances.Values; len(pairs) > 0; {
			run := takeRun(&pairs)
			distances := &pb.Distances{Sources: each(run, graph.Pair.From), Targets: each(run, graph.Pair.To), Values: takeRun(&values)}
			if !yield(&pb.Input{Distances: distances}) {
				return
			}
		}
	}
}

// covariates gathers what an input knows besides its edges, sides and blocks.
type covariates struct {
	attributes []graph.Attribute
	distances  []distance
	timeline   *graph.Timeline
}

type distance struct {
	pair  graph.Pair
	value float64
}

func (c *covariates) addCovariates(part *pb.Input) error {
	if t := part.GetTimeline(); t != nil {
		c.timeline = &graph.Timeline{Snapshots: int(t.GetSnapshots()), Start: t.GetStart(), Window: cmp.Or(t.GetWindow(), 1), Dates: t.GetDates()}
	}
	for _, run := range part.GetAttributes() {
		i := slices.IndexFunc(c.attributes, func(a graph.Attribute) bool { return a.Name == run.GetName() })
		if i < 0 {
			i, c.attributes = len(c.attributes), append(c.attributes, graph.Attribute{Name: run.GetName()})
		}
		if i >= maxAttributes {
			return graph.Invalidf("the input has over %d attributes; send only those that the model reads", maxAttributes)
		}
		c.attributes[i].Values = append(c.attributes[i].Values, run.GetValues()...)
	}
	d := part.GetDistances()
	sources, targets, values := d.GetSources(), d.GetTargets(), d.GetValues()
	if len(targets) != len(sources) || len(values) != len(sources) {
		return graph.Invalidf("the distances have %d sources, %d targets and %d values; give as many of each", len(sources), len(targets), len(values))
	}
	for i, from := range sources {
		c.distances = append(c.distances, distance{graph.PairOf(from, targets[i]), values[i]})
	}
	return nil
}

func (c *covariates) sortedDistances() *graph.Distances {
	if c.distances == nil {
		return nil
	}
	slices.SortFunc(c.distances, func(a, b distance) int { return cmp.Compare(a.pair, b.pair) })
	sorted := new(graph.Distances)
	for _, d := range slices.Compact(c.distances) {
		sorted.Pairs, sorted.Values = append(sorted.Pairs, d.pair), append(sorted.Values, d.value)
	}
	return sorted
}
