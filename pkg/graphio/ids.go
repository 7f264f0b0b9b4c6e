package graphio

import (
	"errors"
	"fmt"
	"iter"
	"math/bits"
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
	textIndex
	arena stringArena
	// spellings has the ids as written, where cleanID changes them.
	spellings map[string]node
	// counted is the number of nodes in a header that lists them from 0. Those
	// stand for themselves even beyond numberLimit.
	counted node
}

// wholeNumber reads up to 18 digits with no leading zero.
func wholeNumber[T string | []byte](text T) (int64, bool) {
	if len(text) == 0 || len(text) > 18 || text[0] == '0' && len(text) > 1 {
		return 0, false
	}
	var n int64
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + int64(digit)
	}
	return n, true
}

// smallNumber reads a whole number below numberLimit.
func smallNumber[T string | []byte](text T) (node, bool) {
	n, ok := wholeNumber(text)
	return node(n), ok && n < numberLimit
}

// numeric returns the node of an id that stands for itself, and otherwise 0.
func (t *idTable) numeric(id []byte) (node, bool) {
	if len(id) > numberDigits+1 {
		return 0, false
	}
	if n, ok := wholeNumber(id); ok && node(n) < max(numberLimit, t.counted) {
		return node(n), true
	}
	return 0, false
}

// intern returns the node of an id, which may be new.
func (t *idTable) intern(id []byte) (node, error) {
	if n, ok := t.numeric(id); ok {
		return n, nil
	}
	return t.internText(id, hashOf(id))
}

// internText is intern for an id that does not stand for itself.
func (t *idTable) internText(id []byte, hash uint32) (node, error) {
	if n, ok := t.get(id, hash); ok {
		return n, nil
	}
	if n, ok := t.spellings[string(id)]; ok {
		return n, nil
	}
	raw := t.arena.copy(id)
	text := cleanID(raw)
	if err := checkID(text); err != nil {
		return 0, err
	}
	if text == raw {
		return t.add(text, hash), nil
	}
	n, ok := t.find(text)
	if !ok {
		n = t.add(text, hashOf([]byte(text)))
	}
	if t.spellings == nil {
		t.spellings = map[string]node{}
	}
	t.spellings[raw] = n
	return n, nil
}

// ofNumber returns the node whose id is a number of any size.
func (t *idTable) ofNumber(number int64) node {
	if number < int64(max(numberLimit, t.counted)) {
		return node(number)
	}
	n, _ := t.intern(strconv.AppendInt(nil, number, 10)) // digits are a valid id
	return n
}

// find returns the node of a clean id, unless it is text that was never seen.
func (t *idTable) find(id string) (node, bool) {
	text := []byte(id)
	if n, ok := t.numeric(text); ok {
		return n, true
	}
	return t.get(text, hashOf(text))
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
	if printableASCII(id) {
		return strings.TrimSpace(id)
	}
	id = strings.TrimFunc(id, func(r rune) bool { return r == '\ufeff' || unicode.IsSpace(r) })
	return norm.NFC.String(strings.ReplaceAll(id, "\u00a0", " "))
}

func printableASCII(text string) bool {
	for i := range len(text) {
		if text[i]-' ' > '~'-' ' {
			return false
		}
	}
	return true
}

func checkID(id string) error {
	switch {
	case id == "":
		return errors.New("a node id is empty; fill it in, or remove the record")
	case printableASCII(id):
	case !utf8.ValidString(id):
		return fmt.Errorf("the id %s is not UTF-8; save the file as UTF-8", quote(id))
	case strings.ContainsFunc(id, unicode.IsControl):
		return fmt.Errorf("the id %s holds a control character; remove it, or mend the quotes or separators", quote(id))
	}
	return nil
}

// nodeSet is a bitmap for numbers and one for texts.
type nodeSet [2][]uint64

func setOf(lists ...[]node) (s nodeSet) {
	for _, list := range lists {
		for _, n := range list {
			s.add(n)
		}
	}
	return s
}

func (s *nodeSet) add(n node) {
	words, at := &s[n>>31], int(n&^textBit)/64
	if at >= len(*words) {
		*words = append(*words, make([]uint64, at+1-len(*words))...)
	}
	(*words)[at] |= 1 << (n % 64)
}

// addEnds adds both ends of every row.
func (s *nodeSet) addEnds(keys []int64) {
	for _, key := range keys {
		// Looking is cheaper than adding, and nearly always enough.
		if from, to := unpack(key); !s.has(from) || !s.has(to) {
			s.add(from)
			s.add(to)
		}
	}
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
