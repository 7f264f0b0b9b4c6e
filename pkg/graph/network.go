package graph

import (
	"strconv"
	"strings"
)

// Network is a graph with what is known about its nodes.
type Network struct {
	Graph *Graph
	// IDs holds each node's id, as text. If it is nil, a node's id is its number.
	IDs []string
	// Sides is nil unless the network is bipartite; then it is 0 or 1 for each node.
	Sides      []uint8
	Attributes []Attribute
	// Notes says what was assumed, merged or dropped in reading, a sentence each.
	Notes []string
}

// Attribute is one column of a node table. A missing value is "".
type Attribute struct {
	Name   string
	Values []string
}

// ID returns the id of node u.
func (n *Network) ID(u int) string {
	if n.IDs == nil {
		return strconv.Itoa(u)
	}
	return n.IDs[u]
}

// Blocks returns each node's block according to the named attribute. Blocks are
// numbered in the order of their first nodes, so their names do not matter.
func (n *Network) Blocks(attribute string) ([]uint32, error) {
	values, err := n.attribute(attribute)
	if err != nil {
		return nil, err
	}
	missing, first := 0, 0
	for u, value := range values {
		if value == "" {
			if missing++; missing == 1 {
				first = u
			}
		}
	}
	if missing > 0 {
		return nil, Invalidf("%d of %d nodes have no block in %q (first: %q); give every node one",
			missing, len(values), attribute, n.ID(first))
	}
	return Classes(values), nil
}

func (n *Network) attribute(name string) ([]string, error) {
	var names []string
	var alike []string
	for _, a := range n.Attributes {
		if a.Name == name {
			return a.Values, nil
		}
		if alike == nil && strings.EqualFold(a.Name, name) {
			alike = a.Values
		}
		names = append(names, strconv.Quote(a.Name))
	}
	switch {
	case alike != nil:
		return alike, nil
	case names == nil:
		return nil, Invalidf("the nodes have no attribute %q, nor any other; give a node table with --nodes", name)
	}
	return nil, Invalidf("the nodes have no attribute %q; they have %s", name, strings.Join(names, ", "))
}

// Classes numbers the distinct values from 0, in order of first appearance, and
// returns the number of each value.
func Classes[T comparable](values []T) []uint32 {
	numbers := make(map[T]uint32)
	classes := Make[uint32](len(values))
	for i, value := range values {
		class, ok := numbers[value]
		if !ok {
			class = uint32(len(numbers))
			numbers[value] = class
		}
		classes[i] = class
	}
	return classes
}
