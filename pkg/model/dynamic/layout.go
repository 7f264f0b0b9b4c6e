package dynamic

import (
	"iter"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// layout lists the members of each block in each snapshot, and numbers their pairs.
type layout struct {
	ensemble.Frame
	q      int
	blocks []uint32 // of each node of the stacked graph
	starts []uint32 // block r of snapshot t is order[starts[t·q+r]:starts[t·q+r+1]]
	order  []uint32
}

func (l *layout) arrange(blocks []uint32) {
	rows := array.NewRows(l.starts, l.Timeline.Len()*l.q)
	for t := range l.Timeline.Len() {
		for _, r := range blocks[t*l.Nodes:][:l.Nodes] {
			if r != ensemble.Absent {
				rows.Count(uint32(t*l.q) + r)
			}
		}
	}
	l.blocks, l.order = blocks, array.Resize(l.order, len(blocks))
	rows.Allot()
	for t := range l.Timeline.Len() {
		for u, r := range blocks[t*l.Nodes:][:l.Nodes] {
			if r != ensemble.Absent {
				l.order[rows.Place(uint32(t*l.q)+r)] = uint32(t*l.Nodes + u)
			}
		}
	}
	l.starts = rows.Starts()
}

func (l *layout) members(t, r int) []uint32 { return l.order[l.starts[t*l.q+r]:l.starts[t*l.q+r+1]] }

// blockPairs yields each pair of blocks once.
func (l *layout) blockPairs() iter.Seq2[int, int] {
	return func(yield func(r, s int) bool) {
		for r := range l.q {
			for s := range l.q {
				if (r <= s || l.Space.Directed) && !yield(r, s) {
					return
				}
			}
		}
	}
}

// cellOf returns the snapshot of two nodes that are present, and their blocks as blockPairs yields them.
func (l *layout) cellOf(u, v uint32) (t, r, s int) {
	t, r, s = int(u/uint32(l.Nodes)), int(l.blocks[u]), int(l.blocks[v])
	if r > s && !l.Space.Directed {
		return t, s, r
	}
	return t, r, s
}

// halvesLoops says that a loop is half as likely as another pair, as in all undirected multigraphs.
func (l *layout) halvesLoops() bool { return l.Space == graph.Space{Multi: true, Loops: true} }

// slots is the number of equally likely places for an edge from block r to block s.
// They are the pairs, but where loops are halved they are the ordered pairs.
func (l *layout) slots(t, r, s int) int64 {
	n := int64(len(l.members(t, r)))
	if r != s {
		return n * int64(len(l.members(t, s)))
	}
	slots := n * (n - 1)
	if !l.Space.Directed && !l.halvesLoops() {
		slots /= 2
	}
	if l.Space.Loops {
		slots += n
	}
	return slots
}

// pairCount is the number of pairs, a halved loop counting as half of one.
func (l *layout) pairCount(t, r, s int) float64 {
	if r == s && l.halvesLoops() {
		return float64(l.slots(t, r, s)) / 2
	}
	return float64(l.slots(t, r, s))
}

// slotPairs turns slots into pairs.
type slotPairs struct {
	from, to []uint32
	step     uint64
}

func (l *layout) slotPairs(t, r, s int) slotPairs {
	p := slotPairs{from: l.members(t, r), to: l.members(t, s)}
	if r == s && !l.Space.Loops {
		p.step = 1
	}
	return p
}

// at joins each node to the one so many places round a circle: first 0 places, or 1
// without loops, then one more, and so on. Within a block, the first half of all the
// slots then holds each unordered pair once, so one rule serves every space.
func (p *slotPairs) at(slot uint64) graph.Pair {
	n := uint64(len(p.from))
	i, j := slot%n, slot/n+p.step
	if &p.from[0] == &p.to[0] {
		j += i
		if j >= n {
			j -= n
		}
	}
	return graph.PairOf(p.from[i], p.to[j])
}
