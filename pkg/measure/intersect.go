package measure

import "github.com/graphspace/graphspace/internal/array"

const (
	// batchEdges is enough edges for their cache misses to overlap, and few enough
	// for the rows at their ends to stay in the cache.
	batchEdges = 256
	shortRow   = 16
)

// span is part of an array of nodes.
type span struct{ start, end uint32 }

// intersector counts what lists of nodes have in common.
type intersector[T ~uint32] struct {
	marks  []uint8 // by node; all 0 between uses
	spans  []span  // scratch for the caller
	joined []T
	loaded T // keeps the compiler from dropping loads that only warm the cache
}

func (c *intersector[T]) start(nodes int) {
	c.marks, c.joined = array.Zeroed(c.marks, nodes), array.Resize(c.joined, batchEdges*shortRow)
}

// fetch brings the start of each list into the cache. Its short loop leaves the
// processor free to wait for many at once.
func (c *intersector[T]) fetch(all []T, lists []span) {
	if len(all) < 1<<17 {
		return
	}
	var loaded T
	last := uint32(len(all) - 1)
	for _, s := range lists {
		loaded += all[min(s.start, last)] + all[min(s.start+shortRow-1, last)]
	}
	c.loaded = loaded
}

// shared sums, over the lists, the nodes that they have in common with own.
func (c *intersector[T]) shared(own, all []T, lists []span) (count uint64) {
	if len(own) == 0 || len(lists) == 0 {
		return 0
	}
	marks := c.marks
	for _, w := range own {
		marks[w] = 1
	}
	for len(lists) > 0 {
		batch := lists[:min(len(lists), batchEdges)]
		lists = lists[len(batch):]
		count += countInLists(marks, all, c.joined, batch)
	}
	for _, w := range own {
		marks[w] = 0
	}
	return count
}

// countInLists counts the marked nodes in the lists. It joins short ones by copies of
// a fixed size and counts them in one loop: a loop each would cost a mispredicted
// branch per list.
func countInLists[T ~uint32](marks []uint8, all, joined []T, lists []span) (count uint64) {
	type piece = [4]T // which compiles to one vector move
	size := 0
	for _, s := range lists {
		start, length := int(s.start), int(s.end-s.start)
		if length > shortRow || start+shortRow > len(all) {
			count += countMarked(marks, all[start:start+length])
			continue
		}
		dst, src := (*[shortRow]T)(joined[size:size+shortRow]), (*[shortRow]T)(all[start:start+shortRow])
		*(*piece)(dst[:]) = piece(src[:])
		*(*piece)(dst[4:]) = piece(src[4:])
		*(*piece)(dst[8:]) = piece(src[8:])
		*(*piece)(dst[12:]) = piece(src[12:])
		size += length
	}
	return count + countMarked(marks, joined[:size])
}

// countMarked stays out of line so that its loop keeps its values in registers.
//
//go:noinline
func countMarked[T ~uint32](marks []uint8, nodes []T) (count uint64) {
	for _, w := range nodes {
		count += uint64(marks[w])
	}
	return count
}
