package spatial

import (
	"cmp"
	"context"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Radiation sends each node's outflow to the others, as one multinomial. An edge
// from u gets past nearer nodes of mass s with the chance m(u)/(m(u) + s), given
// that it stops somewhere. Nodes at one distance share their chance by mass.
type Radiation struct {
	// InStrengths says that the masses were taken from the flows of a graph.
	InStrengths bool `json:"masses_are_in_strengths,omitempty"`
	// SharedFlow is the common part of commuters with the graph of a fit, or 0.
	SharedFlow float64   `json:"shared_flow,omitempty"`
	Masses     []float64 `json:"masses"`
	Outflows   []int64   `json:"outflows"`
	Places
}

func checkFlows(space graph.Space) error {
	if space.Directed && space.Multi {
		return nil
	}
	return graph.Invalidf("radiation counts the trips from each origin, so it needs a directed multigraph, and this is %s; "+
		"if the edges are trips, read them with `directed` `multi`, and otherwise use gravity or waxman", space.Phrase())
}

func needsRadiation(net *graph.Network, opts ensemble.Options) ([]string, error) {
	attributes, err := needsInput(net, opts)
	return attributes, cmp.Or(err, checkFlows(net.Graph.Space))
}

// maxCoincidentPairs bounds the pairs of nodes at one position, for each of which an origin's list has an entry.
const maxCoincidentPairs = 100_000_000

func (m *Radiation) coincidentPairs() (pairs int64) {
	for _, nodes := range m.sharedPositions(len(m.Masses)) {
		pairs += int64(nodes) * int64(nodes-1)
	}
	return pairs
}

func (m *Radiation) checkCoincidentPairs() error {
	if pairs := m.coincidentPairs(); pairs > maxCoincidentPairs {
		return graph.Invalidf("%d ordered pairs of nodes share a position, over radiation's limit of %d; "+
			"merge the nodes at each position into one, or give finer positions", pairs, maxCoincidentPairs)
	}
	return nil
}

func fitRadiation(ctx context.Context, task ensemble.Task) (ensemble.Estimate, error) {
	net := task.Network
	places, g, err := locate(net)
	if err != nil {
		return nil, err
	}
	m := &Radiation{Places: places, InStrengths: task.Options.Mass == ""}
	var inflows []int64
	m.Outflows, inflows = net.Graph.Degrees()
	if m.InStrengths {
		for _, inflow := range inflows {
			m.Masses = append(m.Masses, float64(inflow))
		}
	} else if m.Masses, err = readMasses(net, task.Options.Mass); err != nil {
		return nil, err
	}
	if u := m.withoutDestination(g.frame); u >= 0 {
		return nil, graph.Invalidf("node %q has outflow, but every node that it could go to has mass 0; name another `mass`", net.ID(u))
	}
	if err := m.checkCoincidentPairs(); err != nil {
		return nil, err
	}
	f := newRadiationModel(g, m)
	s := search{radiationModel: f}
	for u := range uint32(net.Nodes()) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		s.eachChance(net.Graph, u, func(weight int64, chance float64) {
			m.SharedFlow += min(float64(weight), float64(m.Outflows[u])*chance)
		})
	}
	m.SharedFlow /= float64(net.Graph.Edges())
	return m, nil
}

// withoutDestination returns a node whose outflow has nowhere to go, or −1.
func (m *Radiation) withoutDestination(f ensemble.Frame) int {
	sides, across := f.Sides, uint8(1)
	if sides == nil {
		sides, across = make([]uint8, f.Nodes), 0
	}
	var withMass [2]int
	for u, mass := range m.Masses {
		if mass > 0 {
			withMass[sides[u]]++
		}
	}
	for u, outflow := range m.Outflows {
		destinations := withMass[sides[u]^across]
		if f.Sides == nil && m.Masses[u] > 0 {
			destinations--
		}
		if outflow > 0 && destinations == 0 {
			return u
		}
	}
	return -1
}

// Check implements ensemble.Estimate.
func (m *Radiation) Check(f ensemble.Frame) error {
	if !f.Space.Directed || !f.Space.Multi {
		return graph.Invalidf(`radiation counts the trips from each origin; set "directed" and "multi" to true`)
	}
	if err := cmp.Or(m.check(f), checkMasses(m.Masses, f.Nodes)); err != nil {
		return err
	}
	if len(m.Outflows) != f.Nodes {
		return graph.Invalidf(`"outflows" has %d entries, and needs %d`, len(m.Outflows), f.Nodes)
	}
	var total int64
	for u, outflow := range m.Outflows {
		if outflow < 0 || outflow > graph.MaxEdges-total {
			return graph.Invalidf(`entry %d of "outflows" is %d; they must be 0 or more, and at most %d in all`, u+1, outflow, int64(graph.MaxEdges))
		}
		total += outflow
	}
	if u := m.withoutDestination(f); u >= 0 {
		return graph.Invalidf(`entry %d of "outflows" is above 0, but every node that it could go to has mass 0`, u+1)
	} else if total == 0 {
		return graph.Invalidf(`"outflows" are all 0, so the model has no edges`)
	}
	return m.checkCoincidentPairs()
}

// Build implements ensemble.Estimate.
func (m *Radiation) Build(f ensemble.Frame) (ensemble.Model, error) {
	return newRadiationModel(newGeometry(&m.Places, f), m), nil
}

func (m *Radiation) edges() (total float64) {
	for _, outflow := range m.Outflows {
		total += float64(outflow)
	}
	return total
}

// Parameters implements ensemble.Estimate.
func (m *Radiation) Parameters() []ensemble.Parameter {
	parameters := []ensemble.Parameter{{Name: "edges", Value: m.edges()}, {Name: "mass", Value: sum(m.Masses)}}
	if m.SharedFlow > 0 {
		parameters = append(parameters, ensemble.Parameter{Name: "shared_flow", Value: m.SharedFlow})
	}
	return parameters
}

// Traits implements ensemble.Estimate.
func (m *Radiation) Traits(f ensemble.Frame) ensemble.Traits {
	t := ensemble.Traits{Edges: m.edges(), Free: f.Nodes, Exact: !m.InStrengths, Rules: slices.Concat(
		[]string{"Each node's outflow is fixed, and nodes at one distance from it share their part by mass."},
		m.rules(f, "They are each other's nearest destinations."),
		masslessRule(m.Masses, "The model sends those nothing, and their own outflow goes to the nearest node with mass."))}
	if m.InStrengths {
		t.Rules = append(t.Rules, "The masses are the in-strengths of the graph that was fitted; `mass` changes that.")
		t.Free, t.NoVerdict = 2*f.Nodes-1, "In-strengths are not the masses that made the flows, and with them even a true radiation model "+
			"would be rejected, so there is no verdict. Name the masses, such as populations, with `mass`."
	}
	return t
}
