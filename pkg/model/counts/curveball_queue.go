package counts

import (
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// edgeQueue holds a graph during Curveball rounds. It files each edge under whichever of
// its ends trades next. So when a vertex's turn comes it has all its edges, and no
// trade has to search another vertex's list.
//
// To add an edge straight to that list would miss the cache. Edges are therefore bucketed
// by the next end to trade. A bucket serves a batch of turns whose lists fit the cache
// together, and is emptied into them when the batch begins. A list keeps its edges' order.
type edgeQueue struct {
	vertices    []vertex
	turns       []uint32 // when each vertex trades next
	planned     []uint32 // its turn in the next round
	clock       uint32   // the first turn of the next round
	batches     int      // of a round
	batchLength int      // in turns

	buckets   [4 * maxBatches]span // in entries
	entries   []graph.Pair         // each a turn and a neighbour, in chunks
	links     []uint32             // of each chunk, the next one of its bucket or the next free one
	freeChunk uint32               // the chunk emptied last, which is still in the cache

	// The present batch, by turn.
	bucket     *span
	traders    []scheduled
	lists      []span // in neighbours
	neighbours []uint32
}

type span struct{ start, end uint32 }

type scheduled struct {
	vertex
	planned uint32
}

// A turn has 2 bits for its round, which wrap, 6 for its batch, and 24 for its place in that.
const (
	batchTime  = 1 << 24
	maxBatches = 1 << 6
	roundTime  = maxBatches * batchTime
)

const (
	chunk      = 256     // entries
	batchBytes = 1 << 17 // until batches run out
)

func batchesFor(vertices int, edges int64) int {
	return int(min((8*edges+24*int64(vertices))/batchBytes+1, maxBatches))
}

func newEdgeQueue(vertices []vertex, edges int64, batches int) *edgeQueue {
	n := len(vertices)
	// Every bucket has a chunk, and those of two rounds can waste another.
	length, chunks := (n+batches-1)/batches, int(edges/chunk)+6*batches+1
	return &edgeQueue{
		vertices: vertices, turns: array.Make[uint32](n), planned: array.Make[uint32](n), batches: batches, batchLength: length,
		entries: array.Make[graph.Pair](chunks * chunk), links: make([]uint32, chunks),
		traders: make([]scheduled, length), lists: make([]span, length),
	}
}

// plan sets the order of the next round.
func (q *edgeQueue) plan(order []uint32) {
	q.clock += roundTime
	first := q.clock
	for batch := range slices.Chunk(order, q.batchLength) {
		for i, x := range batch {
			q.planned[x&^leads] = first + uint32(i)
		}
		first += batchTime
	}
}

// lendScratch lends the end of the entries, while there are none, for a list of the edges.
// After a reset the buckets fill from the front, so that list can be pushed as it is read.
func (q *edgeQueue) lendScratch(edges int) []graph.Pair { return q.entries[len(q.entries)-edges:][:0] }

// reset leaves every vertex without edges, waiting for the next round.
func (q *edgeQueue) reset() {
	copy(q.turns, q.planned)
	for i := range q.links {
		q.links[i] = uint32(i + 1)
	}
	q.freeChunk = 0
	for i := range q.buckets {
		if i%maxBatches < q.batches {
			q.buckets[i] = span{q.freeChunk * chunk, q.freeChunk * chunk}
			q.freeChunk++
		}
	}
}

// push queues x's edges.
func (q *edgeQueue) push(x uint32, others []uint32) {
	turns, entries, own := q.turns, q.entries, graph.PairOf(q.turns[x], 0)
	for _, y := range others {
		// The earlier of two entries, without a branch: which end is next is a coin toss.
		entry := own | graph.Pair(y)
		gap := int64(graph.PairOf(turns[y], x) - entry)
		entry += graph.Pair(gap & (gap >> 63))
		bucket := &q.buckets[entry.From()/batchTime]
		at := bucket.end
		entries[at] = entry
		bucket.end = at + 1
		if (at+1)%chunk == 0 {
			q.links[at/chunk], bucket.end, q.freeChunk = q.freeChunk, q.freeChunk*chunk, q.links[q.freeChunk]
		}
	}
}

// open begins a batch, given its part of the order.
func (q *edgeQueue) open(batch []uint32) {
	var end uint32
	for i, x := range batch {
		v := q.vertices[x&^leads]
		q.traders[i], q.lists[i] = scheduled{v, q.planned[x&^leads]}, span{end, end}
		end += v.degree
	}
	q.bucket, q.neighbours = &q.buckets[q.turns[batch[0]&^leads]/batchTime], array.Resize(q.neighbours, int(end))
	q.distribute()
}

// distribute empties the batch's bucket into its lists.
func (q *edgeQueue) distribute() {
	for bucket := q.bucket; bucket.start != bucket.end; {
		first, entries := bucket.start/chunk, q.entries[bucket.start:]
		if first == bucket.end/chunk {
			entries, bucket.start = entries[:bucket.end-bucket.start], bucket.end
		} else {
			entries, bucket.start = entries[:chunk-bucket.start%chunk], q.links[first]*chunk
			q.links[first], q.freeChunk = q.freeChunk, first
		}
		lists, neighbours := q.lists, q.neighbours
		for _, entry := range entries {
			list := &lists[entry.From()%batchTime]
			neighbours[list.end] = entry.To()
			list.end++
		}
	}
}

// pop returns the vertex that has the batch's i-th turn, and its neighbours. It then
// waits for the next round.
func (q *edgeQueue) pop(i int) (vertex, []uint32) {
	c, list := &q.traders[i], &q.lists[i]
	if list.end-list.start < c.degree { // the rest may have been pushed in this batch
		q.distribute()
	}
	q.turns[c.number] = c.planned
	return c.vertex, q.neighbours[list.start:list.end]
}

// collect empties the buckets of the next round, which has the given order, into
// the rows of dst. It returns the row of each vertex.
func (q *edgeQueue) collect(dst *graph.Graph, order []uint32) (rows []uint32) {
	dst.Offsets, dst.Targets = append(dst.Offsets[:0], 0), dst.Targets[:0]
	for batch := range slices.Chunk(order, q.batchLength) {
		q.open(batch)
		for i, list := range q.lists[:len(batch)] {
			q.planned[q.traders[i].number] = uint32(dst.Nodes())
			dst.Targets = append(dst.Targets, q.neighbours[list.start:list.end]...)
			dst.Offsets = append(dst.Offsets, uint32(len(dst.Targets)))
		}
	}
	return q.planned
}
