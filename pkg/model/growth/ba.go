package growth

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// BarabasiAlbert is growth by preferential attachment, to an exact number of edges.
// All but Edges may be left out.
type BarabasiAlbert struct {
	Edges      int64      `json:"edges"`
	Attachment Attachment `json:"attachment,omitempty"`
	// Stated says that a fit was told the attachment, and did not choose it from the graph.
	Stated bool `json:"attachment_stated,omitempty"`
	// The first SeedNodes nodes form the seed graph, "complete" or "star". If it is left out, the counts choose it.
	Seed      seedGraph `json:"seed_graph,omitempty"`
	SeedNodes int       `json:"seed_nodes,omitempty"`
	// Arrival is each node's time. Equal times are put in a fresh random order in
	// each sample. If it is nil, nodes arrive in their own order, which means nothing.
	Arrival []float64 `json:"arrival,omitempty"`
}

// Attachment is what a node's chance to be chosen is proportional to.
type Attachment string

// Degree is Barabási and Albert's rule. The others are igraph's defaults.
const (
	Degree          Attachment = "degree"
	DegreePlusOne   Attachment = "degree+1"
	InDegreePlusOne Attachment = "in-degree+1" // counts the edges from later nodes
)

// initial is the weight of a node that has brought so many edges, and received none.
func (a Attachment) initial(brought int64) int64 {
	switch a {
	case DegreePlusOne:
		return brought + 1
	case InDegreePlusOne:
		return 1
	}
	return brought
}

// seedGraph is the shape of the graph that growth starts from.
type seedGraph string

// A seed graph has no loops or parallel edges. A star's hub is its first node.
const (
	noSeed       seedGraph = "none"
	completeSeed seedGraph = "complete"
	starSeed     seedGraph = "star"
)

// withDefaults fills in what is left out.
func (ba *BarabasiAlbert) withDefaults(f ensemble.Frame) BarabasiAlbert {
	full := *ba
	full.Attachment = cmp.Or(ba.Attachment, Degree)
	if ba.Seed == "" {
		full.Seed, full.SeedNodes = usualSeed(f, ba.Edges)
	}
	return full
}

// Check implements ensemble.Estimate.
func (ba *BarabasiAlbert) Check(f ensemble.Frame) error {
	switch {
	case f.Sides != nil:
		return graph.Invalidf("ba lets any node attach to any earlier one, so it cannot keep to the two sides of a bipartite network; " +
			"use configuration or dcsbm")
	case ba.Edges < 1 || ba.Edges > graph.MaxEdges:
		return graph.Invalidf(`ba needs "edges" from 1 to %d, not %d`, int64(graph.MaxEdges), ba.Edges)
	case ba.Attachment != "" && !slices.Contains(attachments, ba.Attachment):
		return graph.Invalidf(`unknown "attachment", %q; choose from %s, %s, %s`, ba.Attachment, Degree, DegreePlusOne, InDegreePlusOne)
	case ba.Arrival != nil && len(ba.Arrival) != f.Nodes:
		return graph.Invalidf(`"arrival" has %d times for %d nodes; give one for each node, or leave it out`, len(ba.Arrival), f.Nodes)
	case slices.ContainsFunc(ba.Arrival, math.IsNaN):
		return graph.Invalidf(`"arrival" must hold numbers, not NaN`)
	}
	if err := ba.checkSeed(f.Nodes); err != nil {
		return err
	}
	s := schedule{space: f.Space, nodes: int64(f.Nodes), seed: ba.Seed, seedNodes: int64(ba.SeedNodes)}
	switch least, most := s.edges(0), s.edges(graph.MaxEdges); {
	case ba.Edges < least:
		return graph.Invalidf("the seed graph alone has %d edges, and the model only %d; give fewer \"seed_nodes\"", least, ba.Edges)
	case ba.Edges > most:
		way := `give fewer "edges"`
		if f.Space.Directed && s.seedNodes == 0 && ba.Edges <= 2*most {
			way = "if direction does not matter, read the graph with `undirected` `simple`"
		}
		return graph.Invalidf("under ba every edge leads from a node to an earlier one, so %s on %d nodes has at most %d edges, not %d; %s",
			f.Space.Phrase(), f.Nodes, most, ba.Edges, way)
	case ba.Edges > graph.MaxPairs && !s.heavy(ba.Edges):
		return graph.Invalidf("ba places %d edges at most, unless there are several to each pair of nodes, and this has %d; "+
			"scale the weights down, or ignore them with `simple`", graph.MaxPairs, ba.Edges)
	}
	return nil
}

func (ba *BarabasiAlbert) checkSeed(nodes int) error {
	switch ba.Seed {
	case "", noSeed:
		if ba.SeedNodes != 0 {
			return graph.Invalidf(`"seed_nodes" needs a "seed_graph": %s or %s`, completeSeed, starSeed)
		}
	case completeSeed, starSeed:
		if ba.SeedNodes < 2 || ba.SeedNodes > nodes {
			return graph.Invalidf(`a seed graph needs "seed_nodes" from 2 to the number of nodes, %d, not %d`, nodes, ba.SeedNodes)
		}
	default:
		return graph.Invalidf(`unknown "seed_graph", %q; choose from %s, %s, %s`, ba.Seed, noSeed, completeSeed, starSeed)
	}
	return nil
}

// Build implements ensemble.Estimate.
func (ba *BarabasiAlbert) Build(f ensemble.Frame) (ensemble.Model, error) {
	return newProcess(ba.withDefaults(f), f), nil
}

// Parameters implements ensemble.Estimate.
func (ba *BarabasiAlbert) Parameters() []ensemble.Parameter {
	return []ensemble.Parameter{{Name: "edges", Value: float64(ba.Edges)}}
}

// Traits implements ensemble.Estimate.
func (ba *BarabasiAlbert) Traits(f ensemble.Frame) ensemble.Traits {
	full := ba.withDefaults(f)
	s := newSchedule(full, f)
	t := ensemble.Traits{
		Edges: float64(ba.Edges), Free: 1, LabelFree: ba.Arrival == nil, Exact: ba.Stated || !s.likeIgraph(),
		Rules: []string{s.describe(), describeAttachment(full.Attachment, s)},
	}
	if !t.Exact {
		t.Free++
		t.Rules = append(t.Rules, "A fit takes the rule under which the degrees are likeliest; `attachment` names one.")
	}
	if t.LabelFree {
		t.Rules = append(t.Rules, "The order in which nodes arrived is not known, so EDEV does not apply; give it with `arrival` COLUMN.")
	} else if _, ties := arrivalOrder(ba.Arrival); ties != nil {
		t.Rules = append(t.Rules, "Nodes that arrived at the same time are put in a random order, afresh in each sample.")
	}
	return t
}

func describeAttachment(a Attachment, s schedule) string {
	targets := "distinct earlier nodes"
	if s.space.Multi {
		targets = "earlier nodes"
	}
	if s.space.Loops {
		targets += " or to the newcomer itself"
	}
	weight := map[Attachment]string{
		Degree: "degree", DegreePlusOne: "degree + 1, as in igraph", InDegreePlusOne: "1 + the edges from later nodes, as in igraph's directed graphs",
	}[a]
	return fmt.Sprintf("A newcomer's edges lead to %s, chosen in proportion to %s.", targets, weight)
}
