package graphio

import (
	"hash/maphash"
	"strings"

	"github.com/graphspace/graphspace/internal/array"
)

// textIndex is a hash table from texts to nodes, with linear probing. Unlike a map it
// can prefetch, and cache misses take most of a large file's time. The zero value is empty.
type textIndex struct {
	texts []string // of the nodes, from textBit on
	slots []textSlot
	// These hold what prefetch loads, which the compiler would otherwise drop.
	likely  []string
	fetched uint32
}

type textSlot struct {
	hash uint32
	node node // 0 in an empty slot
}

var textSeed = maphash.MakeSeed()

func hashOf(text []byte) uint32 { return uint32(maphash.Bytes(textSeed, text)) }

// next returns the first slot from i on that has the hash or is empty.
func (x *textIndex) next(i int, hash uint32) int {
	mask := len(x.slots) - 1
	for x.slots[i&mask].hash != hash && x.slots[i&mask].node != 0 {
		i++
	}
	return i & mask
}

func (x *textIndex) get(text []byte, hash uint32) (n node, ok bool) {
	for i := int(hash); x.slots != nil; i++ {
		i = x.next(i, hash)
		if n := x.slots[i].node; n == 0 || x.texts[n-textBit] == string(text) {
			return n, n != 0
		}
	}
	return 0, false
}

// add needs a text that is not empty, and not there yet.
func (x *textIndex) add(text string, hash uint32) node {
	if 2*len(x.texts) == len(x.slots) {
		old := x.slots
		x.slots = array.Make[textSlot](max(2*len(old), 64))
		x.texts = append(make([]string, 0, len(x.slots)/2), x.texts...)
		for _, slot := range old {
			if slot.node != 0 {
				x.place(slot)
			}
		}
	}
	n := textBit + node(len(x.texts))
	x.texts = append(x.texts, text)
	x.place(textSlot{hash, n})
	return n
}

func (x *textIndex) place(slot textSlot) {
	i := x.next(int(slot.hash), slot.hash)
	for x.slots[i].node != 0 {
		i = x.next(i+1, slot.hash)
	}
	x.slots[i] = slot
}

// prefetch brings into the cache what get will need: the slots, then where the texts
// are, then the texts. Within each loop, no load waits for another.
func (x *textIndex) prefetch(hashes []uint32) {
	if x.slots == nil {
		return
	}
	var sum uint32
	for _, hash := range hashes {
		sum += x.slots[int(hash)&(len(x.slots)-1)].hash
	}
	x.likely = x.likely[:0]
	for _, hash := range hashes {
		if n := x.slots[x.next(int(hash), hash)].node; n != 0 {
			x.likely = append(x.likely, x.texts[n-textBit])
		}
	}
	for _, text := range x.likely {
		sum += uint32(text[0] + text[len(text)-1])
	}
	x.fetched = sum
}

// stringArena makes many short strings with few allocations.
type stringArena struct{ block strings.Builder }

func (s *stringArena) copy(text []byte) string {
	if s.block.Cap()-s.block.Len() < len(text) {
		size := min(2*s.block.Cap(), bufferSize)
		s.block.Reset()
		s.block.Grow(max(size, len(text)))
	}
	s.block.Write(text)
	return s.block.String()[s.block.Len()-len(text):]
}
