package graphio

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/internal/array"
)

// idKind is in the order in which ids sort.
type idKind uint8

const (
	negativeID idKind = iota
	naturalID
	wordID
)

func kindOf(id string) idKind {
	digits, negative := strings.CutPrefix(id, "-")
	switch {
	case digits == "" || digits[0] == '0' && id != "0" || strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }):
		return wordID
	case negative:
		return negativeID
	}
	return naturalID
}

// compareIDs orders two ids of one kind.
func compareIDs(kind idKind, a, b string) int {
	if kind == negativeID {
		a, b = b, a
	}
	if kind != wordID && len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

// sortIDs orders nodes whose ids are of one kind. Most comparisons are settled by
// a number that sums up the id, without a visit to its text.
func (t *idTable) sortIDs(kind idKind, nodes []node) {
	if len(nodes) == 0 {
		return
	}
	common := t.text(nodes[0])
	for _, n := range nodes {
		if id := t.text(n); !strings.HasPrefix(id, common) {
			same := 0
			for same < len(id) && id[same] == common[same] {
				same++
			}
			common = common[:same]
		}
	}
	type entry struct {
		rank uint64
		node node
	}
	entries := make([]entry, len(nodes))
	for i, n := range nodes {
		var start [8]byte
		copy(start[:], t.text(n)[len(common):])
		entries[i] = entry{binary.BigEndian.Uint64(start[:]), n}
		if kind != wordID { // those beyond 64 bits share the two outermost ranks
			value, _ := strconv.ParseInt(t.text(n), 10, 64)
			entries[i].rank = uint64(value) + 1<<63
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.rank != b.rank {
			return cmp.Compare(a.rank, b.rank)
		}
		return compareIDs(kind, t.text(a.node), t.text(b.node))
	})
	for i, e := range entries {
		nodes[i] = e.node
	}
}

// numbering gives each node its place in the order of ids: integers by value,
// then other text by bytes.
type numbering struct {
	nodes   []node   // in that order
	numbers []uint64 // the bitmap of the nodes that are numbers
	before  []uint32 // how many nodes come before each word of it
	texts   []uint32
}

func (t *idTable) number(present *nodeSet) *numbering {
	var texts [wordID + 1][]node
	for n := range (&nodeSet{1: present[1]}).all() {
		kind := kindOf(t.text(n))
		texts[kind] = append(texts[kind], n)
	}
	o := &numbering{
		nodes:   make([]node, 0, present.len()),
		numbers: present[0],
		before:  make([]uint32, len(present[0])),
		texts:   array.Make[uint32](len(t.texts)),
	}
	for kind, nodes := range texts {
		if idKind(kind) == naturalID {
			o.nodes = slices.AppendSeq(o.nodes, (&nodeSet{0: present[0]}).all())
		}
		t.sortIDs(idKind(kind), nodes)
		for _, n := range nodes {
			o.texts[n-textBit] = uint32(len(o.nodes))
			o.nodes = append(o.nodes, n)
		}
	}
	count := uint32(len(texts[negativeID]))
	for at, word := range o.numbers {
		o.before[at] = count
		count += uint32(bits.OnesCount64(word))
	}
	return o
}

func (o *numbering) of(n node) uint32 {
	if n.isText() {
		return o.texts[n-textBit]
	}
	return o.before[n/64] + uint32(bits.OnesCount64(o.numbers[n/64]&(1<<(n%64)-1)))
}

// consecutive reports whether the ids are numbers without a gap.
func (o *numbering) consecutive() bool {
	first, last := o.nodes[0], o.nodes[len(o.nodes)-1]
	return !first.isText() && !last.isText() && int(last-first) == len(o.nodes)-1
}

// renumber replaces the ends of the rows by their numbers.
func (o *numbering) renumber(r *rows) {
	keys := r.keys
	if !o.consecutive() {
		for i, key := range keys {
			from, to := unpack(key)
			keys[i] = pack(node(o.of(from)), node(o.of(to)))
		}
	} else if first := pack(o.nodes[0], o.nodes[0]); first != 0 {
		for i := range keys {
			keys[i] -= first
		}
	}
}

// ids returns the ids in order, or nil if each is its node's number.
func (o *numbering) ids(t *idTable) []string {
	if o.consecutive() && o.nodes[0] == 0 {
		return nil
	}
	var scratch [numberDigits + 1]byte
	ids := make([]string, len(o.nodes))
	for u, n := range o.nodes {
		if n.isText() {
			ids[u] = t.text(n)
		} else {
			ids[u] = t.arena.copy(strconv.AppendUint(scratch[:0], uint64(n), 10))
		}
	}
	return ids
}
