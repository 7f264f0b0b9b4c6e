package model

import (
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// trader holds a graph during Curveball rounds. Each edge is kept once, by
// whichever of its ends trades next. So when a vertex's turn comes it holds all
// its edges, and no trade has to search another vertex's list.
type trader struct {
	starts, barred []uint32
	loops          bool // the graph is undirected and may have loops
	vertices       []vertexState
	neighbours     []uint32
	stamp          uint32
	pool           []uint32
	kept           [2][]uint32 // the neighbours that each of the two cannot trade
}

// vertexState puts all that a trade reads about a neighbour in one cache line.
type vertexState struct {
	turn uint32 // when it trades next, on a clock that may wrap round
	end  uint32 // of its list in neighbours
	mark uint32
	_    uint32
}

func newTrader(c *curveball) *trader {
	var most uint32
	for x, end := range c.starts[1:] {
		most = max(most, end-c.starts[x])
	}
	return &trader{
		starts: c.starts, barred: c.barred, loops: c.spec.Space.Loops && !c.spec.Space.Directed,
		vertices: graph.Make[vertexState](len(c.starts)), neighbours: graph.Make[uint32](int(c.starts[len(c.starts)-1])),
		pool: make([]uint32, 2*most), kept: [2][]uint32{make([]uint32, most+2), make([]uint32, most+2)},
	}
}

// reset removes every edge.
func (t *trader) reset(turns []uint32) {
	for x, turn := range turns {
		t.vertices[x].turn, t.vertices[x].end = turn, t.starts[x]
	}
}

func (t *trader) held(x uint32) []uint32 { return t.neighbours[t.starts[x]:t.vertices[x].end] }

// send gives an edge to the end that trades next.
func (t *trader) send(x, y uint32) {
	swap := (x ^ y) & uint32(int32(t.vertices[y].turn-t.vertices[x].turn)>>31)
	keeper := &t.vertices[x^swap]
	t.neighbours[keeper.end] = y ^ swap
	keeper.end++
}

// sendAll is send for many edges of one vertex.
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

// trade deals out again the neighbours that just one of a and b has, and sets
// their next turns. It is a Gibbs step: every deal is as likely, the old one too.
func (t *trader) trade(a, b, turnA, turnB uint32, rng *random.Stream) {
	pool, forA := t.divide(a, b)
	t.vertices[a].turn, t.vertices[a].end = turnA, t.starts[a]
	t.vertices[b].turn, t.vertices[b].end = turnB, t.starts[b]
	if t.loops && len(t.kept[0])+len(t.kept[1]) > 0 {
		forA = t.dealInner(a, b, len(pool), forA, rng)
	}
	if len(t.kept[0])+len(t.kept[1]) > 0 {
		t.sendAll(a, t.kept[0])
		t.sendAll(b, t.kept[1])
	}
	if 2*forA > len(pool) {
		a, b, forA = b, a, len(pool)-forA
	}
	rng.Select(pool, forA)
	t.sendAll(b, pool[:len(pool)-forA])
	t.sendAll(a, pool[len(pool)-forA:])
}

// divide copies the two lists to kept and to the pool, and says how much of
// the pool came from a.
func (t *trader) divide(a, b uint32) (pool []uint32, fromA int) {
	if t.stamp += 2; t.stamp == 0 {
		for x := range t.vertices {
			t.vertices[x].mark = 0
		}
		t.stamp = 2
	}
	vertices, ofA, ofBoth := t.vertices, t.stamp, t.stamp+1
	listA, listB := t.held(a), t.held(b)
	pool = t.pool[:len(listA)+len(listB)]
	for i, x := range listA {
		vertices[x].mark = ofA
		pool[i] = x
	}
	// A barred vertex is treated as one that the other of the two has as well.
	barredA, barredB := &vertices[t.barred[a]], &vertices[t.barred[b]]
	nobody := &vertices[len(vertices)-1]
	nobody.mark = 0
	keeps := barredA.mark == ofA || barredB.mark == ofA
	barredA.mark, barredB.mark = ofA, ofA
	keptA, keptB, size := t.kept[0][:0], t.kept[1][:0], len(listA)
	for _, x := range listB {
		if vertices[x].mark == ofA {
			vertices[x].mark = ofBoth
			keptB = append(keptB, x)
			continue
		}
		pool[size] = x
		size++
	}
	pool, fromA = pool[:size], len(listA)
	if keeps || len(keptB) > 0 {
		barredA.mark, barredB.mark = ofBoth, ofBoth
		for i := len(listA) - 1; i >= 0; i-- {
			if x := pool[i]; vertices[x].mark == ofBoth {
				keptA = append(keptA, x)
				pool[i], pool = pool[len(pool)-1], pool[:len(pool)-1]
			}
		}
		fromA -= len(keptA)
	}
	t.kept = [2][]uint32{keptA, keptB}
	return pool, fromA
}

// dealInner draws again which of the loop at a, the edge a–b and the loop at b
// exist, and returns what a must then take from the pool to keep its degree.
func (t *trader) dealInner(a, b uint32, pool, forA int, rng *random.Stream) int {
	inner, degree := 0, forA // degree counts a's ends in the pool and on inner edges
	for side, x := range [2]uint32{a, b} {
		t.kept[side] = slices.DeleteFunc(t.kept[side], func(y uint32) bool {
			if y != a && y != b {
				return false
			}
			inner++
			for _, end := range [2]uint32{x, y} {
				if end == a {
					degree++
				}
			}
			return true
		})
	}
	// The number of inner edges cannot change. With one or two there are three
	// choices, which take k, k+1 and k+2 from the pool, in C(pool, k) ways and so on.
	choice := 1
	if inner == 1 || inner == 2 {
		k := degree - inner - 1
		first, second, third := (k+2)*(k+1), (k+2)*(pool-k), (pool-k)*(pool-k-1)
		if x := int(rng.Below(uint64(first + second + third))); x < first {
			choice = 0
		} else if x >= first+second {
			choice = 2
		}
	}
	for i, edge := range [3][2]uint32{{a, a}, {a, b}, {b, b}} {
		if inner == 3 || inner == 1 && i == choice || inner == 2 && i != 2-choice {
			t.send(edge[0], edge[1])
		}
	}
	return degree - inner - 1 + choice
}
