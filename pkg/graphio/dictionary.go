package graphio

import (
	"bytes"
	"regexp"
	"strings"
)

// networkx writes an edge's data as a dictionary, as in {'weight': 3}.

// dictionaryKey finds the value of one key.
type dictionaryKey struct {
	alone []byte // how a dictionary starts if it has the key first
	entry *regexp.Regexp
}

var anyKey = regexp.MustCompile(`[{ ]['"](\w+)['"]:`)

// findWeightKey returns the key with the best name for a weight in the first rows, and notes the others.
func findWeightKey(b *builder, t *table, column int) *dictionaryKey {
	if column < 0 {
		return nil
	}
	var keys []string
	for _, cell := range t.cellsIn(column) {
		if strings.HasPrefix(cell, "{") {
			for _, match := range anyKey.FindAllStringSubmatch(cell, -1) {
				keys = append(keys, match[1])
			}
		}
	}
	weight, best := "weight", len(roleNames)
	keys = distinct(keys)
	for _, key := range keys {
		if r, rank := roleOf(key); r == weightRole && rank < best {
			weight, best = key, rank
		}
	}
	var unused []string
	for _, key := range keys {
		if key != weight {
			unused = append(unused, quote(key))
		}
	}
	b.noteIf(weight != "weight", "The weight is the key "+quote(weight)+" of each edge's data.")
	b.noteIf(unused != nil, "Not used in the edges' data: "+list(unused)+".")
	return &dictionaryKey{[]byte("{'" + weight + "': "), regexp.MustCompile(`['"]` + weight + `['"]: *(?:np\.\w+\()?([^,)}]*)`)}
}

// value returns nil if the dictionary lacks the key.
func (k *dictionaryKey) value(dictionary []byte) []byte {
	if rest, ok := bytes.CutPrefix(dictionary, k.alone); ok && bytes.IndexByte(rest, ',') < 0 && bytes.IndexByte(rest, '(') < 0 {
		return bytes.TrimSuffix(rest, []byte{'}'})
	}
	if match := k.entry.FindSubmatch(dictionary); match != nil {
		return match[1]
	}
	return nil
}
