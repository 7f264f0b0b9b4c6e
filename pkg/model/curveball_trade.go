package model

import (
	"runtime"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// trader holds a graph during Curveball rounds. Each edge is kept once, by
// whichever of its ends trades next. So when a vertex's turn comes it holds all
// its edges, and no trade has to search another vertex's list.
//
// A leader trades with one or more partners in a row. Each trade costs only the
// partner's degree, since the leader's neighbours stay marked throughout.
type trader struct {
	starts, barred []uint32
	loops          bool // the graph is undirected and may have loops
	vertices       []vertexState
	neighbours     []uint32

	leader uint32
	marks  []uint8
	pool   []uint32 // the leader's neighbours
	kept   []uint32 // the partner's neighbours that it cannot trade
}

// vertexState is all that sending an edge needs to know of its end.
type vertexState struct {
	turn uint32 // when it trades next, on a clock that may wrap round
	end  uint32 // of its list in neighbours
}

// A vertex's mark is 0 unless it is the leader's neighbour.
const (
	free  = 1
	bound = 2 // the present partner may not take it
)

func newTrader(c *curveball) *trader {
	return &trader{
		starts: c.starts, barred: c.barred, loops: c.spec.Space.Loops && !c.spec.Space.Directed,
		marks:    make([]uint8, len(c.starts)),
		vertices: graph.Make[vertexState](len(c.starts)), neighbours: graph.Make[uint32](int(c.starts[len(c.starts)-1])),
	}
}

// reset removes every edge.
func (t *trader) reset(turns []uint32) {
	for x, turn := range turns {
		t.vertices[x] = vertexState{turn: turn, end: t.starts[x]}
	}
}

func (t *trader) held(x uint32) []uint32 {
	return t.neighbours[t.starts[x]:t.vertices[x].end]
}

// fetch brings the lists of some vertices into the cache. Its loads do not wait
// for each other, as those of the trades would.
func (t *trader) fetch(vertices []uint32) {
	var touched uint32
	for _, x := range vertices {
		x &^= leads
		touched |= t.neighbours[t.starts[x]] | t.neighbours[max(t.vertices[x].end, 1)-1] | t.barred[x]
	}
	runtime.KeepAlive(touched)
}

// sendAll gives each of x's edges to the end that trades next.
func (t *trader) sendAll(x uint32, others []uint32) {
	vertices, neighbours := t.vertices, t.neighbours
	turn, end := vertices[x].turn, vertices[x].end
	for _, y := range others {
		// Without a branch: which end is next is a coin toss.
		other := &vertices[y]
		theirs := uint32(int32(other.turn-turn) >> 31)
		at := other.end
		other.end = at - theirs
		neighbours[end^(end^at)&theirs] = y ^ (x^y)&theirs
		end += 1 + theirs
	}
	vertices[x].end = end
}

// lead begins a's trades.
func (t *trader) lead(a uint32) {
	t.leader, t.pool = a, append(t.pool[:0], t.held(a)...)
	t.markPool(free)
}

func (t *trader) markPool(mark uint8) {
	marks := t.marks
	for _, x := range t.pool {
		marks[x] = mark
	}
}

// finish ends the leader's trades, and sets its next turn.
func (t *trader) finish(turn uint32) {
	t.vertices[t.leader].turn, t.vertices[t.leader].end = turn, t.starts[t.leader]
	t.markPool(0)
	t.sendAll(t.leader, t.pool)
}

// trade deals out again the neighbours that just one of the leader and b has,
// and sets b's next turn. It is a Gibbs step: every deal is as likely, the old one too.
func (t *trader) trade(b, turn uint32, rng *random.Stream) {
	vertices, marks := t.vertices, t.marks
	// What would be a loop for the leader stays with b, and the other way round.
	pool, kept, barred := t.pool, t.kept[:0], t.barred[t.leader]
	if t.loops {
		barred = b
	}
	for _, x := range t.held(b) {
		if mark := &marks[x]; *mark == free || x == barred {
			kept = append(kept, x)
		} else {
			*mark, pool = free, append(pool, x)
		}
	}
	owed := len(pool) - len(t.pool)
	if t.pool, t.kept = pool, kept; t.loops {
		owed = t.dealInner(b, owed, rng)
	}
	t.remark(b, free, bound)
	pool = t.pool
	n, state := len(pool), *rng
	for left := n - owed; n > left; {
		i := state.Below(uint64(n))
		if x := pool[i]; marks[x] == free {
			n--
			marks[x], pool[i], pool[n] = 0, pool[n], x
		}
	}
	*rng, t.pool = state, pool[:n]
	t.remark(b, bound, free)
	vertices[b].turn, vertices[b].end = turn, t.starts[b]
	if t.sendAll(b, pool[n:]); len(t.kept) > 0 {
		t.sendAll(b, t.kept)
	}
}

// remark changes the marks of the leader's neighbours that b may not take.
func (t *trader) remark(b uint32, from, to uint8) {
	change := func(x uint32) {
		if t.marks[x] == from {
			t.marks[x] = to
		}
	}
	for _, x := range t.kept {
		change(x)
	}
	if change(t.barred[b]); t.loops {
		change(t.leader)
	}
}

// dealInner draws again which of the leader's loop, its edge to b and b's loop
// exist, and returns what b must then take from the pool to keep its degree.
func (t *trader) dealInner(b uint32, owed int, rng *random.Stream) int {
	has := [3]bool{t.marks[t.leader] == free, t.marks[b] == free, slices.Contains(t.kept, b)}
	inner, degree := 0, owed // degree counts b's ends in the pool and on inner edges
	for ends, present := range has {
		if present {
			inner, degree = inner+1, degree+ends
		}
	}
	if inner == 0 || inner == 3 {
		return owed
	}
	// The number of inner edges cannot change. That leaves three choices, in which b
	// takes k, k+1 or k+2 from the n free neighbours, in C(n, k) ways and so on.
	n, k := len(t.pool)-len(t.kept)-inner, degree-inner-1
	if has[2] {
		n += 2 // b's loop is not in the pool, so neither as kept nor as inner
	}
	first, second, third := (k+2)*(k+1), (k+2)*(n-k), (n-k)*(n-k-1)
	choice := 1
	if x := int(rng.Below(uint64(first + second + third))); x < first {
		choice = 0
	} else if x >= first+second {
		choice = 2
	}
	for i, x := range [3]uint32{t.leader, b, b} {
		list, wanted := &t.pool, inner == 1 && i == 2-choice || inner == 2 && i != choice
		switch {
		case wanted == has[i]:
			continue
		case i == 2:
			list = &t.kept
		case wanted:
			t.marks[x] = free
		default:
			t.marks[x] = 0
		}
		if wanted {
			*list = append(*list, x)
		} else {
			at := slices.Index(*list, x)
			*list = slices.Delete(*list, at, at+1)
		}
	}
	return k + choice
}
