package spatial

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/notation"
	"github.com/graphspace/graphspace/pkg/graph"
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
	return axes, columns, graph.Invalidf("this model needs positions, and the nodes have %s; give a node table with `nodes` "+
		"that has x and y, or latitude and longitude, or name a distance column with `columns`", has)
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

// needsInput checks the places, and the masses if any are named.
func needsInput(net *graph.Network, opts ensemble.Options) ([]string, error) {
	_, attributes, err := readPlaces(net)
	if err != nil || opts.Mass == "" {
		return attributes, err
	}
	_, err = readMasses(net, opts.Mass)
	column, _ := net.Attribute(opts.Mass) // readMasses has said what is wrong
	return append(attributes, column.Name), err
}

func readMasses(net *graph.Network, attribute string) ([]float64, error) {
	masses, err := net.Numbers(attribute, "mass")
	if err != nil {
		return nil, err
	}
	if u := badMass(masses); u >= 0 {
		return nil, graph.Invalidf("node %q has the mass %g in %q; a mass must be 0, or from %g to %g", net.ID(u), masses[u], attribute, 1/largest, largest)
	}
	return masses, nil
}

// readPlaces takes the network's distances if it has them for all pairs, and else
// its positions. It also returns the attributes that it read.
func readPlaces(net *graph.Network) (p Places, attributes []string, err error) {
	if err := checkSize(net.Nodes()); err != nil {
		return p, nil, err
	}
	axes, columns, unplaced := positionColumns(net)
	if net.Distances != nil {
		if p.Distances, err = readDistances(net); err == nil || unplaced != nil {
			return p, nil, err
		}
	} else if unplaced != nil {
		return p, nil, unplaced
	}
	var missing []string
	absent := func(value string) bool { return value == "" || notation.Missing(value) }
	for u := range net.Nodes() {
		if absent(columns[0].Values[u]) || absent(columns[1].Values[u]) {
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
					"or give positions with `nodes`", net.ID(int(u)), net.ID(int(v)))
			case d > largest:
				return nil, graph.Invalidf("the distance from %q to %q is %g, over the limit of %g; use a larger unit", net.ID(int(u)), net.ID(int(v)), d, largest)
			}
			rows[u] = append(rows[u], d)
		}
	}
	return rows, nil
}

// locate reads where the nodes are, and checks that the edges are on possible pairs.
func locate(net *graph.Network) (Places, *geometry, error) {
	places, _, err := readPlaces(net)
	if err != nil {
		return places, nil, err
	}
	g := newGeometry(&places, ensemble.FrameOf(net))
	for e := range net.Graph.All() {
		if !g.possible(e.From, e.To) {
			return places, nil, graph.Invalidf("the edge from %q to %q does not join the two sides", net.ID(int(e.From)), net.ID(int(e.To)))
		}
	}
	if g.farthest() == 0 {
		return places, nil, graph.Invalidf("all %d nodes are at one place, so distance can explain nothing; check the positions", net.Nodes())
	}
	return places, g, nil
}
