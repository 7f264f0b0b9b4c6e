package graphio

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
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
	case digits == "" || digits[0] == '0' && id != "0" || strings.Trim(digits, "0123456789") != "":
		return wordID
	case negative:
		return negativeID
	}
	return naturalID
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
	type entry struct {
		text string
		node node
		kind idKind
	}
	var texts []entry
	negatives := 0
	for n := range (&nodeSet{1: present[1]}).all() {
		e := entry{t.text(n), n, kindOf(t.text(n))}
		texts = append(texts, e)
		if e.kind == negativeID {
			negatives++
		}
	}
	slices.SortFunc(texts, func(a, b entry) int {
		if a.kind != b.kind {
			return cmp.Compare(a.kind, b.kind)
		}
		if a.kind == negativeID {
			a, b = b, a
		}
		if a.kind != wordID && len(a.text) != len(b.text) {
			return len(a.text) - len(b.text)
		}
		return strings.Compare(a.text, b.text)
	})

	o := &numbering{
		nodes:   make([]node, 0, present.len()),
		numbers: present[0],
		before:  make([]uint32, len(present[0])),
		texts:   graph.Make[uint32](len(t.texts)),
	}
	place := func(entries []entry) {
		for _, e := range entries {
			o.texts[e.node-textBit] = uint32(len(o.nodes))
			o.nodes = append(o.nodes, e.node)
		}
	}
	place(texts[:negatives])
	o.nodes = slices.AppendSeq(o.nodes, (&nodeSet{0: present[0]}).all())
	place(texts[negatives:])
	count := uint32(negatives)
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
	// The numbers share one allocation.
	var digits strings.Builder
	var scratch [numberDigits]byte
	digits.Grow(numberDigits * max(len(o.nodes)-len(t.texts), 0))
	ids := make([]string, len(o.nodes))
	for u, n := range o.nodes {
		if n.isText() {
			ids[u] = t.text(n)
			continue
		}
		start := digits.Len()
		digits.Write(strconv.AppendUint(scratch[:0], uint64(n), 10))
		ids[u] = digits.String()[start:]
	}
	return ids
}
