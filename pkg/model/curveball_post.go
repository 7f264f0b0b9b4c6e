package model

import (
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// post holds a graph during Curveball rounds. It carries each edge to whichever of
// its ends trades next. So when a vertex's turn comes it has all its edges, and no
// trade has to search another vertex's list.
//
// To add an edge straight to that list would miss the cache. It goes as a letter
// into the box of an epoch, a run of turns whose lists fit the cache together, and
// the box is emptied when the epoch comes. A list keeps the order of its letters.
type post struct {
	vertices    []vertex
	turns       []uint32 // when each vertex trades next
	planned     []uint32 // its turn in the next round
	clock       uint32   // the first turn of the next round
	epochs      int      // of a round
	epochLength int      // in turns

	boxes   [4 * maxEpochs]span // in letters
	letters []graph.Pair        // each a turn and a neighbour, in chunks
	links   []uint32            // of each chunk, the next one of its box or the next spare one
	spare   uint32              // the chunk emptied last, which is still in the cache

	// The present epoch, by turn.
	box        *span
	callers    []caller
	lists      []span // in neighbours
	neighbours []uint32
}

type span struct{ start, end uint32 }

type caller struct {
	vertex
	planned uint32
}

// A turn has 2 bits for its round, which wrap, 6 for its epoch, and 24 for its place in that.
const (
	epochTime = 1 << 24
	maxEpochs = 1 << 6
	roundTime = maxEpochs * epochTime
)

const (
	chunk      = 256     // letters
	epochBytes = 1 << 17 // until epochs run out
)

func epochsFor(vertices int, edges int64) int {
	return int(min((8*edges+24*int64(vertices))/epochBytes+1, maxEpochs))
}

func newPost(vertices []vertex, edges int64, epochs int) *post {
	n := len(vertices)
	// Every box has a chunk, and those of two rounds can waste another.
	length, chunks := (n+epochs-1)/epochs, int(edges/chunk)+6*epochs+1
	return &post{
		vertices: vertices, turns: array.Make[uint32](n), planned: array.Make[uint32](n), epochs: epochs, epochLength: length,
		letters: array.Make[graph.Pair](chunks * chunk), links: make([]uint32, chunks),
		callers: make([]caller, length), lists: make([]span, length),
	}
}

// plan sets the order of the next round.
func (p *post) plan(order []uint32) {
	p.clock += roundTime
	first := p.clock
	for epoch := range slices.Chunk(order, p.epochLength) {
		for i, x := range epoch {
			p.planned[x&^leads] = first + uint32(i)
		}
		first += epochTime
	}
}

// room lends the end of the letters, while there are none, for a list of the edges.
// After a reset the boxes fill from the front, so that list can be sent as it is read.
func (p *post) room(edges int) []graph.Pair { return p.letters[len(p.letters)-edges:][:0] }

// reset leaves every vertex without edges, waiting for the next round.
func (p *post) reset() {
	copy(p.turns, p.planned)
	for i := range p.links {
		p.links[i] = uint32(i + 1)
	}
	p.spare = 0
	for i := range p.boxes {
		if i%maxEpochs < p.epochs {
			p.boxes[i] = span{p.spare * chunk, p.spare * chunk}
			p.spare++
		}
	}
}

// send posts x's edges.
func (p *post) send(x uint32, others []uint32) {
	turns, letters, own := p.turns, p.letters, graph.PairOf(p.turns[x], 0)
	for _, y := range others {
		// The earlier of two letters, without a branch: which end is next is a coin toss.
		letter := own | graph.Pair(y)
		gap := int64(graph.PairOf(turns[y], x) - letter)
		letter += graph.Pair(gap & (gap >> 63))
		box := &p.boxes[letter.From()/epochTime]
		at := box.end
		letters[at] = letter
		box.end = at + 1
		if (at+1)%chunk == 0 {
			p.links[at/chunk], box.end, p.spare = p.spare, p.spare*chunk, p.links[p.spare]
		}
	}
}

// open begins an epoch, given its part of the order.
func (p *post) open(epoch []uint32) {
	var end uint32
	for i, x := range epoch {
		v := p.vertices[x&^leads]
		p.callers[i], p.lists[i] = caller{v, p.planned[x&^leads]}, span{end, end}
		end += v.degree
	}
	p.box, p.neighbours = &p.boxes[p.turns[epoch[0]&^leads]/epochTime], array.Resize(p.neighbours, int(end))
	p.deliver()
}

// deliver empties the epoch's box into its lists.
func (p *post) deliver() {
	for box := p.box; box.start != box.end; {
		first, letters := box.start/chunk, p.letters[box.start:]
		if first == box.end/chunk {
			letters, box.start = letters[:box.end-box.start], box.end
		} else {
			letters, box.start = letters[:chunk-box.start%chunk], p.links[first]*chunk
			p.links[first], p.spare = p.spare, first
		}
		lists, neighbours := p.lists, p.neighbours
		for _, letter := range letters {
			list := &lists[letter.From()%epochTime]
			neighbours[list.end] = letter.To()
			list.end++
		}
	}
}

// call returns the vertex that has the epoch's i-th turn, and its neighbours. It then
// waits for the next round.
func (p *post) call(i int) (vertex, []uint32) {
	c, list := &p.callers[i], &p.lists[i]
	if list.end-list.start < c.degree { // the rest may have been sent in this epoch
		p.deliver()
	}
	p.turns[c.number] = c.planned
	return c.vertex, p.neighbours[list.start:list.end]
}

// collect empties the boxes of the next round, which has the given order, into
// the rows of dst. It returns the row of each vertex.
func (p *post) collect(dst *graph.Graph, order []uint32) (rows []uint32) {
	dst.Offsets, dst.Targets = append(dst.Offsets[:0], 0), dst.Targets[:0]
	for epoch := range slices.Chunk(order, p.epochLength) {
		p.open(epoch)
		for i, list := range p.lists[:len(epoch)] {
			p.planned[p.callers[i].number] = uint32(dst.Nodes())
			dst.Targets = append(dst.Targets, p.neighbours[list.start:list.end]...)
			dst.Offsets = append(dst.Offsets, uint32(len(dst.Targets)))
		}
	}
	return p.planned
}
