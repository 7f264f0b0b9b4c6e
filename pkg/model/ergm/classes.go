package ergm

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// classes sorts the nodes into classes that no term can tell apart. Runs of
// similar classes form cells, which are few enough for a table of their pairs.
type classes struct {
	*design
	order         []uint32 // the nodes, class by class
	starts        []uint32 // of the classes in order, and its end
	cellStarts    []uint32
	class, cellOf []uint32 // of each node
}

func newClasses(d *design) *classes {
	c := &classes{design: d, order: make([]uint32, d.nodes), class: make([]uint32, d.nodes), cellOf: make([]uint32, d.nodes)}
	for u := range c.order {
		c.order[u] = uint32(u)
	}
	slices.SortFunc(c.order, func(u, v uint32) int { return cmp.Or(d.compare(u, v), cmp.Compare(u, v)) })
	for i, u := range c.order {
		if i == 0 || d.compare(c.order[i-1], u) != 0 {
			c.starts = append(c.starts, uint32(i))
		}
		c.class[u] = uint32(len(c.starts) - 1)
	}
	most := min(max(int(4*math.Sqrt(float64(d.nodes))), 64), 1024)
	run := (len(c.starts) + most - 1) / most
	for i, u := range c.order {
		opens := c.starts[c.class[u]] == uint32(i) && int(c.class[u])%run == 0
		if opens || d.sides != nil && d.sides[u] != d.sides[c.order[i-1]] {
			c.cellStarts = append(c.cellStarts, uint32(i))
		}
		c.cellOf[u] = uint32(len(c.cellStarts) - 1)
	}
	c.starts, c.cellStarts = append(c.starts, uint32(d.nodes)), append(c.cellStarts, uint32(d.nodes))
	return c
}

func (d *design) compare(u, v uint32) int {
	if d.sides != nil && d.sides[u] != d.sides[v] {
		return cmp.Compare(d.sides[u], d.sides[v])
	}
	for _, level := range d.factors {
		if level[u] != level[v] {
			return cmp.Compare(level[u], level[v])
		}
	}
	for _, x := range d.covariates {
		if x[u] != x[v] {
			return cmp.Compare(x[u], x[v])
		}
	}
	return 0
}

func (c *classes) count() int { return len(c.starts) - 1 }
func (c *classes) cells() int { return len(c.cellStarts) - 1 }

// pure reports whether each cell is one class.
func (c *classes) pure() bool { return c.cells() == c.count() }

// cell returns the nodes of a cell.
func (c *classes) cell(r int) []uint32 { return c.order[c.cellStarts[r]:c.cellStarts[r+1]] }

// cellPair is the position of two nodes' cells in a square table.
func (c *classes) cellPair(u, v uint32) int { return int(c.cellOf[u])*c.cells() + int(c.cellOf[v]) }

// first returns a node of the class.
func (c *classes) first(class uint32) uint32 { return c.order[c.starts[class]] }

// dyads yields one dyad for each pair of classes that can be joined, the lower
// class first, and how many dyads are like it.
func (c *classes) dyads() iter.Seq2[graph.Pair, float64] {
	return func(yield func(graph.Pair, float64) bool) {
		for r := range c.count() {
			u, size := c.order[c.starts[r]], float64(c.starts[r+1]-c.starts[r])
			for s := r; s < c.count(); s++ {
				v, alike := c.order[c.starts[s+1]-1], size*float64(c.starts[s+1]-c.starts[s])
				if r == s {
					alike = size * (size - 1) / 2
				}
				if c.joinable(u, v) && !yield(graph.PairOf(u, v), alike) {
					return
				}
			}
		}
	}
}

// maxClasses bounds the work on a model with independent dyads, which is by pairs of classes.
const maxClasses = 30_000

func (c *classes) check() error {
	if c.reach == dyadic && c.count() > maxClasses {
		return graph.Invalidf("the attributes in the terms set %d kinds of node apart, over the limit of %d; round them, or use fewer", c.count(), maxClasses)
	}
	return nil
}
