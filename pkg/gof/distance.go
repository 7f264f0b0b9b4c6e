package gof

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
)

// EditMetric is the normalised edit distance: Σ|a_ij − b_ij| / (m_a + m_b).
const EditMetric = "edit"

// DistanceOptions say how to compare two networks.
type DistanceOptions struct {
	Metric  string // EditMetric by default, or a name from graphdist.Metrics
	Seed    uint64 // of the estimates on large graphs
	Threads int    // 0 means all cores; the result does not depend on it
	// Norm is the p of the resistance metric's p-norm. 0 means 2.
	Norm float64
	// Bounded makes that metric use R/(R+1) on connected graphs, as it does on others.
	Bounded bool
}

// Distance compares two networks, whose nodes are matched by id. It is DistanceWith, with seed 1.
func Distance(a, b *graph.Network, metric string) (*Separation, error) {
	return DistanceWith(context.Background(), a, b, DistanceOptions{Metric: metric, Seed: 1})
}

// DistanceWith compares two networks. Their nodes are matched by id, unless the metric ignores labels.
func DistanceWith(ctx context.Context, a, b *graph.Network, opts DistanceOptions) (*Separation, error) {
	metric, err := opts.lookup()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(checkNetwork(a, nil), checkNetwork(b, nil)); err != nil {
		return nil, err
	}
	if err := cmp.Or(a.Graph.Check(), b.Graph.Check()); err != nil {
		return nil, err
	}
	if a.Timeline != nil || b.Timeline != nil {
		return nil, graph.Invalidf("a distance is between two single graphs, not snapshots; leave out `window` and the time column")
	}
	if a.Graph.Space.Directed != b.Graph.Space.Directed {
		return nil, graph.Invalidf("the first graph is %s, and the second %s; read both with `directed`, or both with `undirected`",
			a.Graph.Space.Phrase(), b.Graph.Space.Phrase())
	}
	s := &Separation{Graphs: [2]GraphSummary{summarise(a, a.Notes), summarise(b, b.Notes)}, Metric: metric.Name}
	both, err := s.match([2]*graph.Network{a, b}, metric.LabelFree)
	if err != nil {
		return nil, err
	}
	if metric.Name == EditMetric {
		overlap := new(graphdist.Matcher).Overlap(both[0], both[1])
		s.Distance = 1 - graphdist.Share(float64(overlap), float64(s.Graphs[0].Edges), float64(s.Graphs[1].Edges))
		return s, nil
	}
	gap, err := metric.Compare(ctx, both[0], both[1], graphdist.Comparison{Seed: opts.Seed, Threads: shard.Local{Threads: opts.Threads}.Width(), Norm: opts.Norm, Bounded: opts.Bounded})
	if err != nil {
		return nil, err
	}
	s.Distance, s.StandardError, s.Method = gap.Distance, gap.StandardError, gap.Method
	if gap.Disconnected && !opts.Bounded {
		s.Warnings = append(s.Warnings, Warning{"disconnected",
			"A graph is disconnected, so every resistance R is replaced by R/(R+1), which is 1 across components. `bounded` does the same for connected graphs."})
	}
	if a.Graph.Space.Directed {
		s.Warnings = append(s.Warnings, Warning{"direction-ignored", "This distance ignores direction: each arc counts as an edge."})
	}
	return s, nil
}

func (o DistanceOptions) lookup() (graphdist.Metric, error) {
	name := cmp.Or(strings.ToLower(o.Metric), EditMetric)
	metric, ok := graphdist.LookupMetric(name)
	metric.Name = name
	if !ok && name != EditMetric {
		names := []string{EditMetric}
		for _, m := range graphdist.Metrics() {
			names = append(names, m.Name)
		}
		return metric, graph.Invalidf("unknown metric %q; choose from %s", o.Metric, strings.Join(names, ", "))
	}
	if !metric.HasNorm && (o.Norm != 0 || o.Bounded) {
		return metric, graph.Invalidf("`norm` and `bounded` are for `metric` resistance, not %s; leave them out", name)
	}
	return metric, nil
}

// match returns both graphs on the same nodes.
func (s *Separation) match(nets [2]*graph.Network, labelFree bool) (both [2]*graph.Graph, err error) {
	first, second := nets[0].Graph.Nodes(), nets[1].Graph.Nodes()
	numbers := newNumbering(nets[0].IDs, first)
	var to [2][]uint32
	for i, net := range nets {
		for u := range net.Graph.Nodes() {
			to[i] = append(to[i], numbers.add(net.ID(u)))
		}
		if err := checkDistinct(net, to[i]); err != nil {
			return both, err
		}
	}
	nodes := numbers.nodes
	switch common := first + second - nodes; {
	case labelFree:
		// Ids that match are still paired, since an estimate's noise then cancels.
		nodes = max(first, second)
		if first != second {
			s.Warnings = append(s.Warnings, Warning{"different-nodes", fmt.Sprintf(
				"The graphs have %d and %d nodes, so the smaller is filled out with isolated nodes.", first, second)})
		}
		compact(to[1], nodes)
	case common < nodes:
		s.Warnings = append(s.Warnings, Warning{"different-nodes", fmt.Sprintf(
			"Nodes are matched by id, and %d of the %d ids are in both graphs. The rest count as isolated in the other.", common, nodes)})
	}
	return [2]*graph.Graph{nets[0].Graph.Relabel(to[0], nodes), nets[1].Graph.Relabel(to[1], nodes)}, nil
}

// compact moves the distinct numbers that are not below n to free ones that are.
func compact(numbers []uint32, n int) {
	taken := make([]bool, n)
	for _, number := range numbers {
		if int(number) < n {
			taken[number] = true
		}
	}
	free := 0
	for i, number := range numbers {
		if int(number) >= n {
			for taken[free] {
				free++
			}
			numbers[i], taken[free] = uint32(free), true
		}
	}
}
