package graph

import (
	"math"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/notation"
)

// Network is a graph with what is known about its nodes.
type Network struct {
	Graph *Graph
	// IDs holds each node's id, as text. If it is nil, a node's id is its number.
	IDs []string
	// Sides is nil unless the network is bipartite; then it is 0 or 1 for each node.
	Sides      []uint8
	Attributes []Attribute
	Distances  *Distances // nil unless the edges came with distances
	// Timeline is nil unless Graph stacks snapshots. The lists above are then for one of them.
	Timeline *Timeline
	// Bare says that the source may have left out the nodes without edges, as an edge list
	// must. It is then no evidence against a model that the network has none.
	Bare bool
	// Notes says what was assumed, merged or dropped in reading, a sentence each.
	Notes []string
}

// Attribute is one column of a node table. IsMissing knows its missing values.
type Attribute struct {
	Name   string
	Values []string
	// Doubt, if not "", says why the values cannot be taken as numbers, and how to settle that.
	Doubt string
}

// IsMissing reports whether an attribute's value is empty, or a mark such as NA.
// "None" is a value, since it is as often the name of a category.
func IsMissing(value string) bool { return value == "" || notation.Missing(value) && value != "None" }

// Nodes returns the number of nodes, counting each once however many snapshots there are.
func (n *Network) Nodes() int { return n.Graph.Nodes() / n.Timeline.Len() }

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
	column, err := n.Complete(attribute, "block")
	if err != nil {
		return nil, err
	}
	return Classes(column.Values), nil
}

// Numbers returns the named attribute, which must be a finite number on every
// node. The role, such as "mass", is for messages.
func (n *Network) Numbers(attribute, role string) ([]float64, error) {
	column, err := n.Complete(attribute, role)
	if err != nil {
		return nil, err
	}
	if column.Doubt != "" {
		return nil, Invalidf("%s", column.Doubt)
	}
	numbers := make([]float64, len(column.Values))
	for u, value := range column.Values {
		x, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, Invalidf("node %q has %q in %q, and its %s must be a number", n.ID(u), value, column.Name, role)
		}
		numbers[u] = x
	}
	return numbers, nil
}

// Complete returns the named attribute, which every node must have.
func (n *Network) Complete(attribute, role string) (Attribute, error) {
	column, err := n.Attribute(attribute)
	missing, first := 0, 0
	for u, value := range column.Values {
		if IsMissing(value) {
			missing++
			if missing == 1 {
				first = u
			}
		}
	}
	if missing > 0 {
		advice := "give every node one"
		if mark := column.Values[first]; mark != "" {
			advice = strconv.Quote(mark) + " marks a missing value, so " + advice + ", or spell it otherwise if it is a name"
		}
		return Attribute{}, Invalidf("%d of %d nodes have no %s in %q (first: %q); %s", missing, len(column.Values), role, attribute, n.ID(first), advice)
	}
	return column, err
}

// Attribute returns the attribute with this name, or else the first that has it in other capitals.
func (n *Network) Attribute(name string) (Attribute, error) {
	var names []string
	var alike *Attribute
	for _, a := range n.Attributes {
		if a.Name == name {
			return a, nil
		}
		if alike == nil && strings.EqualFold(a.Name, name) {
			alike = &a
		}
		names = append(names, strconv.Quote(a.Name))
	}
	switch {
	case alike != nil:
		return *alike, nil
	case names == nil:
		return Attribute{}, Invalidf("the nodes have no attribute %q, nor any other; give a node table with `nodes`", name)
	}
	return Attribute{}, Invalidf("the nodes have no attribute %q; they have %s", name, strings.Join(names, ", "))
}

// Classes numbers the distinct values from 0, in order of first appearance, and
// returns the number of each value.
func Classes[T comparable](values []T) []uint32 {
	numbers := make(map[T]uint32)
	classes := array.Make[uint32](len(values))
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

// SplitBySide is Classes, with any block that has nodes on both sides split in two.
func SplitBySide(blocks []uint32, sides []uint8) []uint32 {
	keys := make([]Pair, len(blocks))
	for u, block := range blocks {
		keys[u] = PairOf(block, 0)
		if u < len(sides) {
			keys[u] = PairOf(block, uint32(sides[u]))
		}
	}
	return Classes(keys)
}
