package gof

import (
	"slices"
	"strconv"

	"github.com/graphspace/graphspace/pkg/graph"
)

// numbering finds nodes by id. Nodes that have none go by their numbers, which
// then take no memory.
type numbering struct {
	plain int // the nodes below this have no id
	byID  map[string]uint32
	nodes int
}

func newNumbering(ids []string, nodes int) *numbering {
	n := &numbering{byID: make(map[string]uint32, len(ids)), nodes: nodes}
	if ids == nil {
		n.plain = nodes
	}
	for u, id := range ids {
		n.byID[id] = uint32(u)
	}
	return n
}

func (n *numbering) find(id string) (uint32, bool) {
	if n.plain > 0 {
		if u, err := strconv.Atoi(id); err == nil && u >= 0 && u < n.plain && strconv.Itoa(u) == id {
			return uint32(u), true
		}
	}
	u, ok := n.byID[id]
	return u, ok
}

// add returns the id's number, and gives it the next one if it is new.
func (n *numbering) add(id string) uint32 {
	u, ok := n.find(id)
	if !ok {
		u = uint32(n.nodes)
		n.byID[id] = u
		n.nodes++
	}
	return u
}

// checkDistinct refuses a network that gives two nodes one id.
func checkDistinct(net *graph.Network, to []uint32) error {
	sorted := slices.Sorted(slices.Values(to))
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return graph.Invalidf("two nodes have the id %q", net.ID(slices.Index(to, sorted[i])))
		}
	}
	return nil
}
