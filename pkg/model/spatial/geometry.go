package spatial

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/internal/ensemble"
)

// earthRadius is the mean radius in kilometres.
const earthRadius = 6371.0088

type point struct{ x, y, z float64 }

// square is the squared distance. The conversions forbid fused multiply-adds,
// which would let a cell's bounds round otherwise than its points.
func (p *point) square(q *point) float64 {
	x, y, z := p.x-q.x, p.y-q.y, p.z-q.z
	return float64(x*x) + float64(y*y) + float64(z*z)
}

// cell is a box of a k-d tree, with the slots from lo to hi. Unless it holds one
// node, its halves are the cells left and left+1.
type cell struct {
	low, high    point
	lo, hi, left uint32
}

func (c *cell) size() uint32 { return c.hi - c.lo }

// geometry measures the pairs that can hold an edge. Nodes are renumbered as
// slots, in the order of a k-d tree. Pairs are compared by key, which grows with
// distance and costs less: the squared chord, or a table's own entry.
type geometry struct {
	frame      ensemble.Frame
	node, slot []uint32       // each is the other's inverse
	points     []point        // by slot
	cells      []cell         // the root first; a bipartite root's halves are the sides
	pairs      float64        // that can hold an edge
	farthest   func() float64 // the largest key among them
	spherical  bool
	table      [][]float64 // by slot, then column; nil if there are points
	column     []uint32    // by slot
}

func newGeometry(p *Places, f ensemble.Frame) *geometry {
	n := f.Nodes
	g := &geometry{frame: f, spherical: p.Latitude != nil, cells: make([]cell, 1, 2*n)}
	sites := make([]site, n)
	for u := range sites {
		sites[u] = site{p.point(u), uint32(u)}
	}
	column, onSide := columnsOf(f)
	if f.Sides != nil {
		slices.SortStableFunc(sites, func(a, b site) int { return cmp.Compare(f.Sides[a.node], f.Sides[b.node]) })
		g.split(0, sites, 0, uint32(onSide[0]))
	} else {
		g.split(0, sites, 0, 0)
	}
	g.node, g.slot, g.points = make([]uint32, n), make([]uint32, n), make([]point, n)
	for i, s := range sites {
		g.node[i], g.slot[s.node], g.points[i] = s.node, uint32(i), s.point
		if p.Distances != nil {
			g.table, g.column = append(g.table, p.Distances[s.node]), append(g.column, column[s.node])
		}
	}
	g.eachCellPair(func(a, b uint32) { g.pairs += g.pairsBetween(a, b) })
	g.farthest = sync.OnceValue(g.findFarthest)
	return g
}

func (g *geometry) pairsBetween(a, b uint32) float64 {
	return float64(g.cells[a].size()) * float64(g.cells[b].size())
}

type site struct {
	point
	node uint32
}

// split fills in a cell and all below it. Its first half has so many sites, or if
// that is 0, those below the median of its longest side.
func (g *geometry) split(at uint32, sites []site, lo, half uint32) {
	c := cell{low: sites[0].point, high: sites[0].point, lo: lo, hi: lo + uint32(len(sites))}
	for _, s := range sites {
		c.low = point{min(c.low.x, s.x), min(c.low.y, s.y), min(c.low.z, s.z)}
		c.high = point{max(c.high.x, s.x), max(c.high.y, s.y), max(c.high.z, s.z)}
	}
	g.cells[at] = c
	if len(sites) == 1 {
		return
	}
	if half == 0 {
		along := func(s site) float64 { return s.z }
		if x, y, z := c.high.x-c.low.x, c.high.y-c.low.y, c.high.z-c.low.z; x >= max(y, z) {
			along = func(s site) float64 { return s.x }
		} else if y >= z {
			along = func(s site) float64 { return s.y }
		}
		slices.SortFunc(sites, func(a, b site) int { return cmp.Or(cmp.Compare(along(a), along(b)), cmp.Compare(a.node, b.node)) })
		half = c.size() / 2
	}
	left := uint32(len(g.cells))
	g.cells[at].left, g.cells = left, append(g.cells, cell{}, cell{})
	g.split(left, sites[:half], lo, 0)
	g.split(left+1, sites[half:], lo+half, 0)
}

// key is that of the pair of slots.
func (g *geometry) key(u, v uint32) float64 {
	if g.table != nil {
		return g.table[u][g.column[v]]
	}
	return g.points[u].square(&g.points[v])
}

// keys fills dst with the keys from slot u to those from lo on.
func (g *geometry) keys(dst []float64, u, lo uint32) {
	if g.table != nil {
		copy(dst, g.table[u][g.column[lo]:]) // without points, slots keep the nodes' order
		return
	}
	p := g.points[u]
	for i, points := 0, g.points[lo:][:len(dst)]; i < len(points); i++ {
		dst[i] = p.square(&points[i])
	}
}

// keysOf fills dst with the keys of pairs of slots.
func (g *geometry) keysOf(dst []float64, from, to []uint32) {
	from, to = from[:len(dst)], to[:len(dst)]
	if points := g.points; g.table == nil {
		for i := range dst {
			dst[i] = points[from[i]].square(&points[to[i]])
		}
		return
	}
	for i := range dst {
		dst[i] = g.key(from[i], to[i])
	}
}

// distance turns a key into one.
func (g *geometry) distance(key float64) float64 {
	switch {
	case g.table != nil:
		return key
	case g.spherical:
		return 2 * earthRadius * math.Asin(min(math.Sqrt(key)/2, 1))
	}
	return math.Sqrt(key)
}

// span bounds the keys between two cells. A table gives no bounds, except for one pair.
func (g *geometry) span(a, b *cell) (near, far float64) {
	switch {
	case g.table == nil:
		return boxSpan(&a.low, &a.high, b)
	case a.size() == 1 && b.size() == 1:
		near = g.key(a.lo, b.lo)
		return near, near
	}
	return 0, largest
}

func boxSpan(low, high *point, b *cell) (near, far float64) {
	gap := point{positive(low.x-b.high.x) + positive(b.low.x-high.x), positive(low.y-b.high.y) + positive(b.low.y-high.y), positive(low.z-b.high.z) + positive(b.low.z-high.z)}
	reach := point{longer(high.x-b.low.x, b.high.x-low.x), longer(high.y-b.low.y, b.high.y-low.y), longer(high.z-b.low.z, b.high.z-low.z)}
	return gap.square(&point{}), reach.square(&point{})
}

// positive and longer, which needs one of its numbers to be 0 or more, are max
// without its care for NaN, which costs several times as much.
func positive(x float64) float64 { return (x + math.Abs(x)) / 2 }

func longer(x, y float64) float64 {
	return math.Float64frombits(uint64(max(int64(math.Float64bits(x)), int64(math.Float64bits(y)))))
}

// spanFrom bounds the keys from a point to the cell.
func (c *cell) spanFrom(p *point) (near, far float64) { return boxSpan(p, p, c) }

// halve returns two pairs of cells that hold the pairs between two cells, which are not both single.
func (g *geometry) halve(a, b uint32) (a0, b0, a1, b1 uint32) {
	p, q := &g.cells[a], &g.cells[b]
	if wide, other := p.low.square(&p.high), q.low.square(&q.high); wide > other || wide == other && p.size() >= q.size() {
		return p.left, b, p.left + 1, b
	}
	return a, q.left, a, q.left + 1
}

// eachCellPair passes on pairs of cells that hold each possible pair of nodes once.
func (g *geometry) eachCellPair(visit func(a, b uint32)) {
	for _, c := range g.cells {
		if c.size() == 1 {
			continue
		}
		visit(c.left, c.left+1)
		if g.frame.Space.Directed {
			visit(c.left+1, c.left)
		}
		if g.frame.Sides != nil {
			return
		}
	}
}

// descend starts from every such pair of cells, and halves those for which enter says so.
func (g *geometry) descend(enter func(near, far float64) bool) {
	var visit func(a, b uint32)
	visit = func(a, b uint32) {
		p, q := &g.cells[a], &g.cells[b]
		single := p.size() == 1 && q.size() == 1
		if near, far := g.span(p, q); enter(near, far) && !single {
			a0, b0, a1, b1 := g.halve(a, b)
			visit(a0, b0)
			visit(a1, b1)
		}
	}
	g.eachCellPair(visit)
}

func (g *geometry) findFarthest() (key float64) {
	g.descend(func(near, far float64) bool {
		key = max(key, near)
		return far > key
	})
	return key
}

// closest returns the least key above 0 of a possible pair, or +Inf.
func (g *geometry) closest() float64 {
	key := math.Inf(1)
	g.descend(func(near, far float64) bool {
		if near > 0 {
			key = min(key, far)
		}
		return near < key && far > 0
	})
	return key
}

// possible reports whether the pair of nodes can hold an edge.
func (g *geometry) possible(u, v uint32) bool {
	return u != v && (g.frame.Sides == nil || g.frame.Sides[u] != g.frame.Sides[v])
}

// bySlot reorders a list of the nodes.
func (g *geometry) bySlot(values []float64) []float64 { return gather(values, g.node) }

func gather(values []float64, from []uint32) []float64 {
	moved := make([]float64, len(from))
	for i, at := range from {
		moved[i] = values[at]
	}
	return moved
}

// weight is the total and the largest of a number on the nodes of a cell.
type weight struct{ total, most float64 }

// weigh sums a list of the slots over every cell.
func (g *geometry) weigh(values []float64) []weight {
	weights := make([]weight, len(g.cells))
	for i, c := range slices.Backward(g.cells) {
		weights[i] = weight{values[c.lo], values[c.lo]}
		if c.size() > 1 {
			left, right := weights[c.left], weights[c.left+1]
			weights[i] = weight{left.total + right.total, max(left.most, right.most)}
		}
	}
	return weights
}

// Distance implements ensemble.Spatial. A table has none within one side, and gives 0.
func (g *geometry) Distance(u, v uint32) float64 {
	if g.table != nil && !g.possible(u, v) {
		return 0
	}
	return g.distance(g.key(g.slot[u], g.slot[v]))
}

// Unit implements ensemble.Spatial.
func (g *geometry) Unit() string {
	if g.spherical {
		return "km"
	}
	return ""
}
