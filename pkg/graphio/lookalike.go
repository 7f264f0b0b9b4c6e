package graphio

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/graphspace/graphspace/internal/notation"
)

// noteOddIDs points to the first id that may be a missing value, and the
// first two that may be spellings of one.
func (b *builder) noteOddIDs(order *numbering) {
	var missing, alike bool
	var plain textIndex
	var spellings []string // of the ids in plain
	for _, n := range order.nodes {
		if !n.isText() {
			continue
		}
		id := b.ids.text(n)
		if !missing && notation.Missing(id) {
			missing = true
			b.notef("%s is read as a node's id, not as a missing value.", quote(id))
		}
		other := plainSpelling(id)
		if alike || other == id || other == "" {
			continue
		}
		text := []byte(other)
		hash := hashOf(text)
		if twin, seen := plain.get(text, hash); seen {
			other = spellings[twin-textBit]
		} else if !b.isNode(other) {
			plain.add(other, hash)
			spellings = append(spellings, id)
			continue
		}
		alike = true
		b.notef("Ids are text, so %s and %s are different nodes.", quote(other), quote(id))
	}
}

// plainSpelling writes an id in plain lower-case letters, with no leading zeros or final stop, and a whole number in digits.
func plainSpelling(id string) string {
	if value, ok := parseNumber(id); ok && value == math.Trunc(value) && math.Abs(value) < 1<<53 {
		return strconv.FormatInt(int64(value), 10)
	}
	if !printableASCII(id) {
		id = norm.NFKC.String(id)
	}
	return strings.ToLower(strings.TrimRight(strings.TrimLeft(id, "0"), "."))
}
