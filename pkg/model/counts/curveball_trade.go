package counts

import (
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/random"
)

// trader makes Curveball trades. A leader trades with one or more partners in a
// row. Each trade costs only the partner's degree, since the leader's neighbours
// stay marked throughout.
type trader struct {
	*edgeQueue
	loops bool // the graph is undirected and may have loops

	leader vertex
	marks  []uint16
	free   uint16   // the mark of the leader's neighbours; one more if the partner may not take them
	pool   []uint32 // the leader's neighbours
	kept   []uint32 // the partner's neighbours that it cannot trade
}

func newTrader(c *curveball) *trader {
	edges, longest := c.spec.edges(), max(slices.Max(c.spec.OutDegrees), slices.Max(c.spec.InDegrees))
	return &trader{
		edgeQueue: newEdgeQueue(c.vertices, edges, batchesFor(len(c.vertices), edges)), loops: c.spec.Space.Loops && !c.spec.Space.Directed,
		marks: array.Make[uint16](len(c.vertices) + 1), pool: make([]uint32, 0, 2*longest), kept: make([]uint32, longest),
	}
}

// round makes the trades of an order, once that of the next round is planned.
func (t *trader) round(order []uint32, rng *random.Stream) {
	t.pool = t.pool[:0]
	for batch := range slices.Chunk(order, t.batchLength) {
		t.open(batch)
		for i, x := range batch {
			if x >= leads {
				t.push(t.leader.number, t.pool)
				t.lead(t.pop(i))
			} else {
				partner, held := t.pop(i)
				t.trade(partner, held, rng)
			}
		}
	}
	t.push(t.leader.number, t.pool)
}

// lead begins a's trades.
func (t *trader) lead(a vertex, held []uint32) {
	t.free += 2
	if t.free == 0 {
		clear(t.marks)
		t.free = 2
	}
	t.leader, t.pool = a, t.pool[:len(held)]
	marks, pool, free := t.marks, t.pool, t.free
	for i, x := range held {
		marks[x], pool[i] = free, x
	}
}

// trade deals out again the neighbours that just one of the leader and b has. It
// is a Gibbs step: every deal is as likely, the old one too.
func (t *trader) trade(b vertex, held []uint32, rng *random.Stream) {
	// What would be a loop for the leader stays with b, and the other way round.
	barred := t.leader.barred
	if t.loops {
		barred = b.number
	}
	owed := t.merge(held, barred)
	if t.loops {
		owed = t.dealInner(b.number, owed, rng)
	}
	if len(t.kept) == 0 && !t.loops && t.marks[b.barred] != t.free {
		t.push(b.number, t.deal(owed, rng))
		return
	}
	t.remark(b, t.free, t.free+1)
	t.push(b.number, t.deal(owed, rng))
	t.push(b.number, t.kept)
	t.remark(b, t.free+1, t.free)
}

// merge adds to the pool the neighbours that the partner can trade, and returns how many.
func (t *trader) merge(held []uint32, barred uint32) int {
	marks, free, before := t.marks, t.free, len(t.pool)
	pool, kept, n, k := t.pool[:before+len(held)], t.kept[:len(held)], before, 0
	for _, x := range held {
		if marks[x] == free || x == barred {
			kept[k] = x
			k++
		} else {
			marks[x], pool[n] = free, x
			n++
		}
	}
	t.pool, t.kept = t.pool[:n], t.kept[:k]
	return n - before
}

// deal takes so many free neighbours out of the pool at random.
func (t *trader) deal(owed int, rng *random.Stream) (given []uint32) {
	pool, marks, free, state := t.pool, t.marks, t.free, *rng
	left := len(pool) - owed
	for len(pool) > left {
		next, i, ok := state.Try(uint64(len(pool)))
		state = next
		if ok && marks[pool[i]] == free {
			x, last := pool[i], len(pool)-1
			marks[x], pool[i], pool[last] = 0, pool[last], x
			pool = pool[:last]
		}
	}
	*rng, given, t.pool = state, t.pool[left:], t.pool[:left]
	return given
}

// remark changes the marks of the leader's neighbours that b may not take.
func (t *trader) remark(b vertex, from, to uint16) {
	change := func(x uint32) {
		if t.marks[x] == from {
			t.marks[x] = to
		}
	}
	for _, x := range t.kept {
		change(x)
	}
	change(b.barred)
	if t.loops {
		change(t.leader.number)
	}
}

// dealInner draws again which of the leader's loop, its edge to b and b's loop
// exist, and returns what b must then take from the pool to keep its degree.
func (t *trader) dealInner(b uint32, owed int, rng *random.Stream) int {
	has := [3]bool{t.marks[t.leader.number] == t.free, t.marks[b] == t.free, slices.Contains(t.kept, b)}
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
	for i, x := range [3]uint32{t.leader.number, b, b} {
		list, wanted := &t.pool, inner == 1 && i == 2-choice || inner == 2 && i != choice
		switch {
		case wanted == has[i]:
			continue
		case i == 2:
			list = &t.kept
		case wanted:
			t.marks[x] = t.free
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
