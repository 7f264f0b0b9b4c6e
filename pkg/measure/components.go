package measure

import (
	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

func componentCount(v *View) float64   { return float64(v.connected().count) }
func largestComponent(v *View) float64 { return float64(v.connected().largest) }

// components is a union-find forest over the edges, whatever their direction.
type components struct {
	parents, sizes []uint32
	count          int
	largest        uint32
}

func (v *View) connected() *components {
	if v.mustBuild(formComponents) {
		v.components.build(v.graph)
	}
	return &v.components
}

func (c *components) build(g *graph.Graph) {
	n := g.Nodes()
	parents, sizes := array.Resize(c.parents, n), array.Resize(c.sizes, n)
	*c = components{parents, sizes, n, uint32(min(n, 1))}
	for u := range parents {
		parents[u], sizes[u] = uint32(u), 1
	}
	for u := 0; u < n && c.count > 1; u++ {
		root := findRoot(parents, uint32(u))
		for _, w := range g.Row(u) {
			other := findRoot(parents, parents[w])
			if other == root {
				continue
			}
			if sizes[other] > sizes[root] {
				root, other = other, root
			}
			parents[other] = root
			sizes[root] += sizes[other]
			c.count--
			c.largest = max(c.largest, sizes[root])
		}
	}
}

// findRoot halves the path on its way up.
func findRoot(parents []uint32, u uint32) uint32 {
	for parents[u] != u {
		parents[u] = parents[parents[u]]
		u = parents[u]
	}
	return u
}
