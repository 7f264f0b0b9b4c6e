package graphio

import (
	"hash/maphash"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

// textIndex gives each text a node. Unlike a map, it can fetch the entries of many
// texts at once, and a large file's time goes to waiting for them. The zero value is empty.
type textIndex struct {
	texts []string // of the nodes, from textBit on
	slots []textSlot
	// fetched keeps the compiler from dropping the loads of fetch.
	fetched uint32
}

type textSlot struct {
	hash uint32
	node node // 0 in an empty slot
}

var textSeed = maphash.MakeSeed()

func hashOf(text []byte) uint32 { return uint32(maphash.Bytes(textSeed, text)) }

// home returns the slot at which the search for a hash starts.
func (x *textIndex) home(hash uint32) int { return int(hash) & (len(x.slots) - 1) }

func (x *textIndex) get(text []byte, hash uint32) (n node, ok bool) {
	if x.slots == nil {
		return 0, false
	}
	for i := x.home(hash); ; i = (i + 1) & (len(x.slots) - 1) {
		slot := x.slots[i]
		if slot.node == 0 || slot.hash == hash && x.texts[slot.node-textBit] == string(text) {
			return slot.node, slot.node != 0
		}
	}
}

// add needs a text that is not empty, and not there yet.
func (x *textIndex) add(text string, hash uint32) node {
	if 2*len(x.texts) == len(x.slots) {
		old := x.slots
		x.slots = graph.Make[textSlot](max(2*len(old), 64))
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
	i := x.home(slot.hash)
	for x.slots[i].node != 0 {
		i = (i + 1) & (len(x.slots) - 1)
	}
	x.slots[i] = slot
}

// fetch brings into the cache what get will need. No load waits for another text's.
func (x *textIndex) fetch(hashes []uint32) {
	if x.slots == nil {
		return
	}
	var sum uint32
	for _, hash := range hashes {
		sum += x.slots[x.home(hash)].hash
	}
	for _, hash := range hashes {
		if slot := x.slots[x.home(hash)]; slot.hash == hash && slot.node != 0 {
			text := x.texts[slot.node-textBit]
			sum += uint32(text[0] + text[len(text)-1])
		}
	}
	x.fetched = sum
}

// textStore makes many short strings with few allocations.
type textStore struct{ block strings.Builder }

func (s *textStore) keep(text []byte) string {
	if s.block.Cap()-s.block.Len() < len(text) {
		size := min(2*s.block.Cap(), bufferSize)
		s.block.Reset()
		s.block.Grow(max(size, len(text)))
	}
	s.block.Write(text)
	return s.block.String()[s.block.Len()-len(text):]
}
