package gof

import (
	"cmp"
	"fmt"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
)

// EditMetric is the normalised edit distance: Σ|a_ij − b_ij| / (m_a + m_b).
const EditMetric = "edit"

// Distance compares two networks, whose nodes are matched by id.
func Distance(a, b *graph.Network, metric string) (*Separation, error) {
	if metric = cmp.Or(metric, EditMetric); metric != EditMetric {
		return nil, graph.Invalidf("unknown metric %q; choose %s", metric, EditMetric)
	}
	if err := cmp.Or(checkNetwork(a, nil), checkNetwork(b, nil)); err != nil {
		return nil, err
	}
	if err := cmp.Or(a.Graph.Check(), b.Graph.Check()); err != nil {
		return nil, err
	}
	if a.Graph.Space.Directed != b.Graph.Space.Directed {
		return nil, graph.Invalidf("the first graph is %s, and the second %s; read both with --directed, or both with --undirected",
			a.Graph.Space.Phrase(), b.Graph.Space.Phrase())
	}
	numbers := newNumbering(a.IDs, a.Graph.Nodes())
	var both [2]*graph.Graph
	var to [2][]uint32
	for i, net := range [2]*graph.Network{b, a} {
		for u := range net.Graph.Nodes() {
			to[i] = append(to[i], numbers.add(net.ID(u)))
		}
		if err := checkDistinct(net, to[i]); err != nil {
			return nil, err
		}
		both[i] = net.Graph.Relabel(to[i], numbers.nodes)
	}
	s := &Separation{Graphs: [2]GraphSummary{summarise(a), summarise(b)}, Metric: metric}
	overlap := new(measure.Matcher).Overlap(both[0], both[1])
	s.Distance = 1 - measure.Share(float64(overlap), float64(s.Graphs[0].Edges), float64(s.Graphs[1].Edges))
	if common := len(to[0]) + len(to[1]) - numbers.nodes; common < numbers.nodes {
		s.Warnings = append(s.Warnings, Warning{"different-nodes", fmt.Sprintf(
			"Nodes are matched by id, and %d of the %d ids are in both graphs. The rest count as isolated in the other.", common, numbers.nodes)})
	}
	return s, nil
}
