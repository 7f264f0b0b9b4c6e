package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// node stands for an id while a file is read. A plain integer below
// numberLimit stands for itself, so that the usual list needs no look-ups.
// Any other id is textBit plus its place in the idTable.
type node uint32

const (
	textBit      = 1 << 31
	numberDigits = 8
	numberLimit  = 100_000_000
)

func (n node) isText() bool { return n >= textBit }

type idTable struct {
	byText map[string]node
	texts  []string
}

// smallNumber returns the node of an id that stands for itself.
func smallNumber[T string | []byte](id T) (node, bool) {
	if len(id) == 0 || len(id) > numberDigits || id[0] == '0' && len(id) > 1 {
		return 0, false
	}
	var n node
	for i := range len(id) {
		digit := id[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + node(digit)
	}
	return n, true
}

// intern returns the node of an id, which may be new.
func (t *idTable) intern(id []byte) (node, error) {
	if n, ok := smallNumber(id); ok {
		return n, nil
	}
	if n, ok := t.byText[string(id)]; ok {
		return n, nil
	}
	raw := string(id)
	text := cleanID(raw)
	if err := checkID(text); err != nil {
		return 0, err
	}
	n, ok := t.find(text)
	if !ok {
		n = textBit + node(len(t.texts))
		t.texts = append(t.texts, text)
		t.byText[text] = n
	}
	if raw != text {
		t.byText[raw] = n
	}
	return n, nil
}

// ofNumber returns the node whose id is a number of any size.
func (t *idTable) ofNumber(number uint64) node {
	if number < numberLimit {
		return node(number)
	}
	n, _ := t.intern(strconv.AppendUint(nil, number, 10)) // digits are a valid id
	return n
}

// find returns the node of a clean id, unless it is text that was never seen.
func (t *idTable) find(id string) (node, bool) {
	if n, ok := smallNumber(id); ok {
		return n, true
	}
	n, ok := t.byText[id]
	return n, ok
}

func (t *idTable) text(n node) string {
	if n.isText() {
		return t.texts[n-textBit]
	}
	return strconv.Itoa(int(n))
}

// cleanID gives ids that look the same the same bytes. A byte-order mark turns
// up within files that were joined.
func cleanID(id string) string {
	return norm.NFC.String(strings.TrimFunc(id, func(r rune) bool { return r == '\ufeff' || unicode.IsSpace(r) }))
}

func checkID(id string) error {
	switch {
	case id == "":
		return errors.New("a node id is empty; fill it in, or remove the record")
	case !utf8.ValidString(id):
		return fmt.Errorf("the id %s is not UTF-8; save the file as UTF-8", quote(id))
	case strings.ContainsFunc(id, unicode.IsControl):
		return fmt.Errorf("the id %s holds a control character; remove it, or mend the quotes or separators", quote(id))
	}
	return nil
}

// quote quotes the start of a value for a message.
func quote[T string | []byte](value T) string {
	const most = 60
	if len(value) > most {
		return strconv.Quote(string(value[:most])) + "..."
	}
	return strconv.Quote(string(value))
}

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

// nodeSet is a bitmap for numbers and one for texts.
type nodeSet [2][]uint64

func (s *nodeSet) add(n node) {
	words, at := &s[n>>31], int(n&^textBit)/64
	if at >= len(*words) {
		*words = append(*words, make([]uint64, at+1-len(*words))...)
	}
	(*words)[at] |= 1 << (n % 64)
}

func (s *nodeSet) has(n node) bool {
	words, at := s[n>>31], int(n&^textBit)/64
	return at < len(words) && words[at]&(1<<(n%64)) != 0
}

// all yields the numbers in order, then the texts.
func (s *nodeSet) all() iter.Seq[node] {
	return func(yield func(node) bool) {
		for kind, words := range s {
			for at, word := range words {
				for ; word != 0; word &= word - 1 {
					if !yield(node(kind<<31 + at*64 + bits.TrailingZeros64(word))) {
						return
					}
				}
			}
		}
	}
}

func (s *nodeSet) len() int {
	count := 0
	for _, words := range s {
		for _, word := range words {
			count += bits.OnesCount64(word)
		}
	}
	return count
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
		texts:   make([]uint32, len(t.texts)),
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

// ids returns the ids in order, or nil if each is its node's number.
func (o *numbering) ids(t *idTable) []string {
	if last := len(o.nodes) - 1; o.nodes[0] == 0 && int(o.nodes[last]) == last {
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
