package counts

import (
	"slices"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// These are the two moves that take a Curveball walk where trades cannot.

// findAlike lists the sets of two or three nodes that share a block and both
// degrees. Trades cannot reverse a directed 3-cycle that every graph with these
// degrees must have. But its nodes are then such a set (LaMar 2009,
// arXiv:0906.0343), so exchanging their names reverses it.
func (c *curveball) findAlike() {
	kinds := make([][3]int64, c.spec.Nodes)
	for u := range kinds {
		kinds[u] = [3]int64{int64(c.block(uint32(u))), c.spec.OutDegrees[u], c.spec.InDegrees[u]}
	}
	sets := newPartition(len(kinds), graph.Classes(kinds))
	for set := range sets.blocks() {
		if size := sets.size(uint32(set)); size == 2 || size == 3 {
			c.alike = append(c.alike, slices.Collect(sets.nodes(set)))
		}
	}
}

func (w *curveballWalker) renameAlike(rng *random.Stream) {
	if w.alike == nil {
		return
	}
	for _, set := range w.alike {
		var shuffled [3]uint32
		rng.ShuffleInto(shuffled[:len(set)], set)
		for i, u := range set {
			w.names[u] = shuffled[i]
		}
	}
	w.list.Relabel(w.names)
}

// triple is three vertices of one class, and the edges among them.
type triple struct {
	vertices     [3]uint32
	loops, sides uint8
}

// flipTriples turns triangles into three loops and back, which trades cannot
// always do: three nodes of degree 2 have no other graphs.
func (w *curveballWalker) flipTriples(rng *random.Stream) {
	w.shuffleByRank(w.order, rng)
	tripleOf := w.shuffled
	clear(tripleOf)
	w.triples = append(w.triples[:0], triple{}) // number 0 takes the vertices left over
	for class, end := range w.bounds[1:] {
		members := slices.DeleteFunc(w.order[w.bounds[class]:end], func(x uint32) bool { return w.degree(x) < 2 })
		for ; len(members) >= 3; members = members[3:] {
			if rng.Coin() { // or the chain could be periodic
				continue
			}
			for _, x := range members[:3] {
				tripleOf[x] = uint32(len(w.triples))
			}
			w.triples = append(w.triples, triple{vertices: [3]uint32(members)})
		}
	}
	within := func(p graph.Pair) *triple {
		if t := tripleOf[w.vertexOf[0][p.From()]]; t > 0 && t == tripleOf[w.vertexOf[0][p.To()]] {
			return &w.triples[t]
		}
		return nil
	}
	for _, p := range w.list.Singles {
		if t := within(p); t != nil && p.From() == p.To() {
			t.loops++
		} else if t != nil {
			t.sides++
		}
	}
	for i, p := range w.list.Singles {
		if t := within(p); t != nil && t.loops+t.sides == 3 && t.loops*t.sides == 0 {
			// Rotating the vertices gives each of the three edges its own replacement.
			x, y := t.vertices[0], t.vertices[t.loops/3]
			w.list.Singles[i] = graph.PairOf(w.node[x], w.node[y])
			t.vertices = [3]uint32{t.vertices[1], t.vertices[2], x}
		}
	}
}
