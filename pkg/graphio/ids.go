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
	byText textIndex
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
	if n, ok := t.byText.get(id); ok {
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
		t.byText.add(text, n)
	}
	if raw != text {
		t.byText.add(raw, n)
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
	return t.byText.get([]byte(id))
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
	id = strings.TrimFunc(id, func(r rune) bool { return r == '\ufeff' || unicode.IsSpace(r) })
	return norm.NFC.String(strings.ReplaceAll(id, "\u00a0", " "))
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

// nodeSet is a bitmap for numbers and one for texts.
type nodeSet [2][]uint64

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
