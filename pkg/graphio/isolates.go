package graphio

import (
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

// dropIsolates carries out Options.NoIsolates.
func (b *builder) dropIsolates(net *graph.Network) (*graph.Network, error) {
	if net.Graph.Pairs() == 0 {
		return nil, b.in.fileErrorf("there are no edges, so `no-isolates` would leave no nodes; leave the flag out")
	}
	kept := net.WithoutIsolates()
	b.notef("Dropped %s without an edge, as `no-isolates` asks; %d remain.", count(net.Nodes()-kept.Nodes(), "node"), kept.Nodes())
	return kept, nil
}

// sideIsolates gives a side to the nodes that have none and no edge, by each trait that
// is one thing on the first side and another on the second. The traits are the id without
// its number, each attribute, and whether that is filled in. They must agree.
func (b *builder) sideIsolates() error {
	if b.sides == nil || b.sides.nodes[0].len()+b.sides.nodes[1].len() >= b.nodes.len() {
		return nil
	}
	order := b.ids.number(&b.nodes)
	var votes [2]nodeSet
	vote := func(trait func(u int) string) {
		var values [2]map[string]int
		for side := range values {
			values[side] = map[string]int{}
			for n := range b.sides.nodes[side].all() {
				values[side][trait(int(order.of(n)))]++
				if len(values[side]) > 1 {
					return
				}
			}
		}
		for u, n := range order.nodes {
			for side := range votes {
				// One node alone shows no pattern.
				if value := trait(u); values[side][value] > 1 && values[1-side][value] == 0 {
					votes[side].add(n)
				}
			}
		}
	}
	vote(func(u int) string { return strings.TrimRight(b.ids.text(order.nodes[u]), "0123456789") })
	attributes, err := b.numberAttributes(order)
	for _, a := range attributes {
		vote(func(u int) string { return a.Values[u] })
		vote(func(u int) string { return strconv.FormatBool(a.Values[u] == "") })
	}
	var linked nodeSet
	linked.addEnds(b.rows.keys)
	for side := range votes {
		var placed []string
		for n := range votes[side].all() {
			if !votes[1-side].has(n) && !linked.has(n) && !b.sides.nodes[0].has(n) && !b.sides.nodes[1].has(n) {
				b.declareSide(n, side)
				placed = append(placed, quote(b.ids.text(n)))
			}
		}
		b.noteIf(placed != nil, "Put on the "+[]string{"first", "second"}[side]+" side, like the nodes with such ids or attributes: "+list(placed)+".")
	}
	return err
}
