package spatial

import (
	"context"

	"github.com/graphspace/graphspace/internal/parallel"
)

// stripWidth is the most pairs that a sweep passes on at a time.
const stripWidth = 128

// mirrored reports whether a sweep's pair (u, v) stands for the arc from v to u
// too. A table need not be symmetric, so its arcs are visited one by one.
func (g *geometry) mirrored() bool { return g.frame.Space.Directed && g.table == nil }

// parts is into how many parts a sweep is cut. It must not depend on the threads,
// since each part has its own sums.
func (g *geometry) parts() int { return min(1+g.frame.Nodes/256, 16) }

// tiles returns the cells that are just small enough for a strip.
func (g *geometry) tiles() (tiles []uint32) {
	var visit func(at uint32)
	visit = func(at uint32) {
		if c := &g.cells[at]; c.size() > stripWidth || at == 0 && g.frame.Sides != nil {
			visit(c.left)
			visit(c.left + 1)
		} else {
			tiles = append(tiles, at)
		}
	}
	visit(0)
	return tiles
}

// visitor takes the keys from slot u to the slots from lo on. It may overwrite them.
type visitor func(u, lo uint32, keys []float64)

// sweep passes every possible pair to the visitor of some part, except for those
// between cells that skip, if not nil, finds negligible.
func (g *geometry) sweep(ctx context.Context, threads int, skip func(a, b uint32) bool, visitorOf func(part int) visitor) error {
	tiles, parts := g.tiles(), g.parts()
	return parallel.Try(ctx, threads, parts, func(ctx context.Context, _, part int) error {
		visit, keys := visitorOf(part), make([]float64, stripWidth)
		for i := part; i < len(tiles) && ctx.Err() == nil; i += parts {
			for _, other := range tiles {
				if g.meets(tiles[i], other) && (skip == nil || other == tiles[i] || !skip(tiles[i], other)) {
					g.strips(&g.cells[tiles[i]], &g.cells[other], keys, visit)
				}
			}
		}
		return ctx.Err()
	})
}

func (g *geometry) bothWays() bool { return g.frame.Space.Directed && !g.mirrored() }

// meets reports whether a sweep goes from one tile to the other.
func (g *geometry) meets(a, b uint32) bool {
	u, v := g.cells[a].lo, g.cells[b].lo
	return (u <= v || g.bothWays()) && (g.frame.Sides == nil || g.possible(g.node[u], g.node[v]))
}

func (g *geometry) strips(a, b *cell, keys []float64, visit visitor) {
	strip := func(u, lo, hi uint32) {
		if lo < hi {
			g.keys(keys[:hi-lo], u, lo)
			visit(u, lo, keys[:hi-lo])
		}
	}
	for u := a.lo; u < a.hi; u++ {
		if a != b {
			strip(u, b.lo, b.hi)
			continue
		}
		strip(u, u+1, b.hi)
		if g.bothWays() {
			strip(u, b.lo, u)
		}
	}
}
