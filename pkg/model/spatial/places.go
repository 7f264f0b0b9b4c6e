package spatial

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// maxNodes bounds a spatial model, because a fit sums over all pairs.
const maxNodes = 200_000

// largest bounds coordinates, distances and masses, so that their products are finite.
const largest = 1e50

// Places says where the nodes are, in one of three ways.
type Places struct {
	// X and Y are points of a plane.
	X []float64 `json:"x,omitempty"`
	Y []float64 `json:"y,omitempty"`
	// Latitude and Longitude are in degrees, and give great-circle kilometres.
	Latitude  []float64 `json:"latitude,omitempty"`
	Longitude []float64 `json:"longitude,omitempty"`
	// Distances has a row for each node, with its distance to every node or, in a
	// bipartite model, to every node of the other side.
	Distances [][]float64 `json:"distances,omitempty"`
}

// axis is one coordinate, with the names that node tables give it.
type axis struct {
	key         string
	names       []string
	least, most float64
}

var (
	plane = [2]axis{{"x", []string{"x"}, -largest, largest}, {"y", []string{"y"}, -largest, largest}}
	globe = [2]axis{
		{"latitude", []string{"latitude", "lat"}, -90, 90},
		{"longitude", []string{"longitude", "lon", "long", "lng"}, -180, 360},
	}
)

func checkSize(nodes int) error {
	if nodes < 2 || nodes > maxNodes {
		return graph.Invalidf("a spatial model needs from 2 to %d nodes, not %d; merge the nodes into zones, or take a region", maxNodes, nodes)
	}
	return nil
}

// outside returns the first position whose value is not within the range, or −1.
func outside(values []float64, least, most float64) int {
	for i, x := range values {
		if !(x >= least && x <= most) {
			return i
		}
	}
	return -1
}

// checkList checks one list of a model file.
func checkList(key string, values []float64, n int, least, most float64) error {
	if len(values) != n {
		return graph.Invalidf("%q has %d entries, and needs %d", key, len(values), n)
	}
	if i := outside(values, least, most); i >= 0 {
		return graph.Invalidf("entry %d of %q is %g; it must be from %g to %g", i+1, key, values[i], least, most)
	}
	return nil
}

// badMass returns the first node whose mass cannot be one, or −1.
func badMass(masses []float64) int {
	return slices.IndexFunc(masses, func(m float64) bool { return m != 0 && !(m >= 1/largest && m <= largest) })
}

func checkMasses(masses []float64, nodes int) error {
	if u := badMass(masses); u >= 0 {
		return graph.Invalidf(`entry %d of "masses" is %g; a mass must be 0, or from %g to %g`, u+1, masses[u], 1/largest, largest)
	}
	return checkList("masses", masses, nodes, 0, largest)
}

// masslessRule says what the model does about nodes of mass 0, if there are any.
func masslessRule(masses []float64, rule string) []string {
	massless := len(masses) - len(slices.DeleteFunc(slices.Clone(masses), func(m float64) bool { return m == 0 }))
	if massless == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The mass is 0 on %d of the %d nodes. %s", massless, len(masses), rule)}
}

func (p *Places) check(f ensemble.Frame) error {
	flat, spherical := p.X != nil || p.Y != nil, p.Latitude != nil || p.Longitude != nil
	list := func(a axis, values []float64) error { return checkList(a.key, values, f.Nodes, a.least, a.most) }
	switch err := checkSize(f.Nodes); {
	case err != nil:
		return err
	case flat && !spherical && p.Distances == nil:
		return cmp.Or(list(plane[0], p.X), list(plane[1], p.Y))
	case spherical && !flat && p.Distances == nil:
		return cmp.Or(list(globe[0], p.Latitude), list(globe[1], p.Longitude))
	case flat || spherical || p.Distances == nil:
		return graph.Invalidf(`the parameters must place the nodes in one way: by "x" and "y", by "latitude" and "longitude", or by "distances"`)
	case len(p.Distances) != f.Nodes:
		return graph.Invalidf(`"distances" has %d rows for %d nodes; give one for each node`, len(p.Distances), f.Nodes)
	}
	return p.checkDistances(f)
}

func (p *Places) checkDistances(f ensemble.Frame) error {
	column, onSide := columnsOf(f)
	for u, row := range p.Distances {
		width := f.Nodes
		if f.Sides != nil {
			width = onSide[1-f.Sides[u]]
		}
		if err := checkList(fmt.Sprintf("distances, row %d", u+1), row, width, 0, largest); err != nil {
			return err
		}
		for v := 0; v < u && !f.Space.Directed; v++ {
			if (f.Sides == nil || f.Sides[u] != f.Sides[v]) && row[column[v]] != p.Distances[v][column[u]] {
				return graph.Invalidf(`"distances" must be symmetric in an undirected model, but rows %d and %d disagree`, v+1, u+1)
			}
		}
	}
	return nil
}

// columnsOf numbers the nodes within their sides.
func columnsOf(f ensemble.Frame) (column []uint32, onSide [2]int) {
	column = make([]uint32, f.Nodes)
	for u := range column {
		count := &onSide[0]
		if f.Sides != nil {
			count = &onSide[f.Sides[u]]
		}
		column[u] = uint32(*count)
		*count++
	}
	return column, onSide
}

// point returns where node u is: in the plane, or on the unit sphere.
func (p *Places) point(u int) point {
	switch {
	case p.X != nil:
		return point{p.X[u], p.Y[u], 0}
	case p.Latitude == nil:
		return point{}
	case math.Abs(p.Latitude[u]) == 90:
		return point{0, 0, p.Latitude[u] / 90}
	}
	// Two spellings of one meridian must give one point.
	longitude := p.Longitude[u]
	if longitude >= 180 {
		longitude -= 360
	}
	north, out := math.Sincos(p.Latitude[u] * math.Pi / 180)
	y, x := math.Sincos(longitude * math.Pi / 180)
	return point{out * x, out * y, north}
}

// rules says how distances are measured, and what the model does about nodes at
// distance 0 from another, if there are any.
func (p *Places) rules(f ensemble.Frame, coincident string) []string {
	rules := []string{"Distances are straight lines between the nodes' x and y."}
	if p.Latitude != nil {
		rules[0] = "Distances are great-circle kilometres between the nodes' latitudes and longitudes."
	}
	sharing := 0
	for u, row := range p.Distances {
		rules[0] = "Distances are those given for each pair."
		for v, d := range row {
			if d == 0 && (u != v || f.Sides != nil) {
				sharing++
				break
			}
		}
	}
	for _, nodes := range p.sharedPositions(f.Nodes) {
		sharing += nodes
	}
	if sharing > 0 {
		rules = append(rules, fmt.Sprintf("%d nodes are at distance 0 from another. %s", sharing, coincident))
	}
	return rules
}

// sharedPositions returns how many nodes are at each position that has several.
func (p *Places) sharedPositions(nodes int) map[point]int {
	at := make(map[point]int)
	for u := 0; u < nodes && p.Distances == nil; u++ {
		at[p.point(u)]++
	}
	maps.DeleteFunc(at, func(_ point, nodes int) bool { return nodes == 1 })
	return at
}
