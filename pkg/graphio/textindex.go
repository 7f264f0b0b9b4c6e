package graphio

import (
	"hash/maphash"
	"math/bits"

	"github.com/graphspace/graphspace/pkg/graph"
)

// textIndex maps ids to nodes. It keeps a short id beside its node, so that a
// look-up costs one cache miss; a map's three made a large file several times
// slower for each row than a small one. The zero value is empty.
type textIndex struct {
	slots []textSlot
	used  int
	long  map[string]node
}

type textSlot struct {
	key  shortKey
	node node
}

// shortKey is an id's length + 1 and then its bytes. With it, two slots fill a cache line.
type shortKey [28]byte

var textSeed = maphash.MakeSeed()

func keyOf(id []byte) (key shortKey, short bool) {
	key[0] = byte(copy(key[1:], id) + 1)
	return key, len(id) < len(key)
}

func (x *textIndex) home(key *shortKey) int {
	i, _ := bits.Mul64(maphash.Bytes(textSeed, key[:]), uint64(len(x.slots)))
	return int(i)
}

// slot searches from the key's home for its slot, or else the empty one where it belongs.
func (x *textIndex) slot(key *shortKey, i int) *textSlot {
	for x.slots[i].key != *key && x.slots[i].key[0] != 0 {
		if i++; i == len(x.slots) {
			i = 0
		}
	}
	return &x.slots[i]
}

func (x *textIndex) get(id []byte) (n node, ok bool) {
	key, short := keyOf(id)
	if !short || x.used == 0 {
		n, ok = x.long[string(id)]
		return n, ok
	}
	slot := x.slot(&key, x.home(&key))
	return slot.node, slot.key[0] != 0
}

// getBoth finds two short ids, if both are there, and lets their cache misses overlap.
func (x *textIndex) getBoth(a, b []byte) (nodeA, nodeB node, ok bool) {
	if x.used == 0 || max(len(a), len(b)) >= len(shortKey{}) {
		return 0, 0, false
	}
	keyA, _ := keyOf(a)
	keyB, _ := keyOf(b)
	i, j := x.home(&keyA), x.home(&keyB)
	if min(x.slots[i].key[0], x.slots[j].key[0]) == 0 {
		return 0, 0, false
	}
	slotA, slotB := x.slot(&keyA, i), x.slot(&keyB, j)
	return slotA.node, slotB.node, slotA.key[0] != 0 && slotB.key[0] != 0
}

// add needs an id that is not there yet.
func (x *textIndex) add(id string, n node) {
	key, short := keyOf([]byte(id))
	if !short {
		if x.long == nil {
			x.long = make(map[string]node)
		}
		x.long[id] = n
		return
	}
	if x.used++; 2*x.used > len(x.slots) {
		old := x.slots
		x.slots = graph.Make[textSlot](max(2*len(old), 64))
		for _, slot := range old {
			if slot.key[0] != 0 {
				*x.slot(&slot.key, x.home(&slot.key)) = slot
			}
		}
	}
	*x.slot(&key, x.home(&key)) = textSlot{key, n}
}
