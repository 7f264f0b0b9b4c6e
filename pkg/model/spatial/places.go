package spatial

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/ensemble"
)

// MaxNodes bounds a spatial model, because a fit sums over all pairs.
const MaxNodes = 200_000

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

func (a axis) column(net *graph.Network) (column graph.Attribute, found bool) {
	for _, name := range a.names {
		if column, err := net.Attribute(name); err == nil {
			return column, true
		}
	}
	return column, false
}

// positionColumns finds the attributes that place the nodes.
func positionColumns(net *graph.Network) (axes [2]axis, columns [2]graph.Attribute, err error) {
	for _, axes := range [][2]axis{globe, plane} {
		first, hasFirst := axes[0].column(net)
		second, hasSecond := axes[1].column(net)
		if hasFirst && hasSecond {
			return axes, [2]graph.Attribute{first, second}, nil
		}
	}
	var names []string
	for _, a := range net.Attributes {
		names = append(names, a.Name)
	}
	has := "no attributes"
	if names != nil {
		has = "only " + listed(names)
	}
	return axes, columns, graph.Invalidf("this model needs positions, and the nodes have %s; give a node table with --nodes "+
		"that has x and y, or latitude and longitude, or name a distance column with --columns", has)
}

// listed quotes the first few names.
func listed(names []string) string {
	const shown = 5
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-shown)
	}
	return strings.Join(quoted, ", ")
}

func needsPlaces(net *graph.Network, _ ensemble.Options) ([]string, error) {
	_, attributes, err := readPlaces(net)
	return attributes, err
}

// readPlaces takes the network's distances if it has any, and else its positions.
// It also returns the attributes that it read.
func readPlaces(net *graph.Network) (p Places, attributes []string, err error) {
	if net.Distances != nil {
		p.Distances, err = readDistances(net)
		return p, nil, cmp.Or(checkSize(net.Nodes()), err)
	}
	axes, columns, err := positionColumns(net)
	if err = cmp.Or(err, checkSize(net.Nodes())); err != nil {
		return p, nil, err
	}
	var missing []string
	for u := range net.Nodes() {
		if columns[0].Values[u] == "" || columns[1].Values[u] == "" {
			missing = append(missing, net.ID(u))
		}
	}
	if missing != nil {
		return p, nil, graph.Invalidf("this model needs positions, and %d of %d nodes have none: %s; give them %s and %s in the node table",
			len(missing), net.Nodes(), listed(missing), columns[0].Name, columns[1].Name)
	}
	into := [2]*[]float64{&p.X, &p.Y}
	if axes[0].key == globe[0].key {
		into = [2]*[]float64{&p.Latitude, &p.Longitude}
	}
	for i, a := range axes {
		if *into[i], err = net.Numbers(columns[i].Name, a.key); err != nil {
			return p, nil, err
		}
		if u := outside(*into[i], a.least, a.most); u >= 0 {
			return p, nil, graph.Invalidf("node %q has %s %g, which must be from %g to %g; see that the columns are not swapped, "+
				"and call the coordinates of a plane x and y", net.ID(u), a.key, (*into[i])[u], a.least, a.most)
		}
	}
	return p, []string{columns[0].Name, columns[1].Name}, nil
}

func readDistances(net *graph.Network) ([][]float64, error) {
	rows := make([][]float64, net.Nodes())
	for u := range uint32(len(rows)) {
		for v := range uint32(len(rows)) {
			if net.Sides != nil && net.Sides[u] == net.Sides[v] {
				continue
			}
			d, known := net.Distances.Between(u, v)
			if !net.Graph.Space.Directed && v < u {
				d, known = net.Distances.Between(v, u)
			}
			switch {
			case u == v:
				d = 0
			case !known:
				return nil, graph.Invalidf("there is no distance between %q and %q, and every pair needs one; list the zero flows too, "+
					"or leave the distance column out and give positions with --nodes", net.ID(int(u)), net.ID(int(v)))
			case d > largest:
				return nil, graph.Invalidf("the distance from %q to %q is %g, over the limit of %g; use a larger unit", net.ID(int(u)), net.ID(int(v)), d, largest)
			}
			rows[u] = append(rows[u], d)
		}
	}
	return rows, nil
}

func checkSize(nodes int) error {
	if nodes < 2 || nodes > MaxNodes {
		return graph.Invalidf("a spatial model needs from 2 to %d nodes, not %d; merge the nodes into zones, or take a region", MaxNodes, nodes)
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

func (p *Places) check(f ensemble.Frame) error {
	flat, round := p.X != nil || p.Y != nil, p.Latitude != nil || p.Longitude != nil
	list := func(a axis, values []float64) error { return checkList(a.key, values, f.Nodes, a.least, a.most) }
	switch err := checkSize(f.Nodes); {
	case err != nil:
		return err
	case flat && !round && p.Distances == nil:
		return cmp.Or(list(plane[0], p.X), list(plane[1], p.Y))
	case round && !flat && p.Distances == nil:
		return cmp.Or(list(globe[0], p.Latitude), list(globe[1], p.Longitude))
	case flat || round || p.Distances == nil:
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
	if p.Distances == nil {
		at := make(map[point]int, f.Nodes)
		for u := range f.Nodes {
			at[p.point(u)]++
		}
		for _, nodes := range at {
			if nodes > 1 {
				sharing += nodes
			}
		}
	}
	if sharing > 0 {
		rules = append(rules, fmt.Sprintf("%d nodes are at distance 0 from another. %s", sharing, coincident))
	}
	return rules
}
