package graphio

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// konect is what the first comments of a KONECT file declare.
type konect struct {
	structure string // sym, asym or bip
	weights   string
	sizes     [2]int // nodes in each column, or 0
	sizesLine int
}

var (
	konectKind  = regexp.MustCompile(`^%\s*(sym|asym|bip)(?:\s+(\w+))?$`)
	konectSizes = regexp.MustCompile(`^%\s*\d+\s+(\d{1,18})\s+(\d{1,18})$`)
)

// parseKONECT returns nil for comments of another kind.
func parseKONECT(comments []record) *konect {
	var k *konect
	for _, c := range comments {
		if kind := konectKind.FindStringSubmatch(c.cells[0]); kind != nil && k == nil {
			k = &konect{structure: kind[1], weights: kind[2]}
		} else if sizes := konectSizes.FindStringSubmatch(c.cells[0]); sizes != nil && k != nil {
			k.sizes[0], _ = strconv.Atoi(sizes[1]) // the pattern admits only what fits
			k.sizes[1], _ = strconv.Atoi(sizes[2])
			k.sizesLine = c.line
		}
	}
	return k
}

func (k *konect) declare(b *builder) {
	b.declareDirection(k.structure == "asym")
	b.multi = k.weights == "positive" || strings.HasPrefix(k.weights, "multi")
	// A removal has the weight −1.
	b.opts.AnyWeights = b.opts.AnyWeights || k.weights == "dynamic"
}

// readWeights follows the rows, for the kinds of weight that count no edges.
func (k *konect) readWeights(b *builder) error {
	if !slices.ContainsFunc(b.rows.weights, func(w int64) bool { return w != 1 }) && k.weights != "dynamic" {
		return nil
	}
	switch k.weights {
	case "dynamic":
		if err := k.readChanges(b); err != nil {
			return err
		}
	case "weighted", "multiweighted":
		if b.opts.Multi == Yes {
			return nil
		}
		if b.opts.Multi == Auto && !b.opts.AnyWeights {
			return b.in.fileErrorf("KONECT's kind %s holds ratings, which count no edges; pass `simple` to make each rated pair an edge, or `multi` if the numbers do count edges", quote(k.weights))
		}
		b.notef("The weights are ratings, so they are ignored, and a rating of 0 is an edge too; `multi` takes them for counts.")
	default:
		return nil
	}
	b.rows.weights, b.weights = nil, weightSummary{}
	return nil
}

// readChanges turns the rows that add and remove edges into spells.
func (k *konect) readChanges(b *builder) error {
	r, removals := &b.rows, b.weights.nonCounts
	if slices.ContainsFunc(r.weights, func(w int64) bool { return w != 1 && valueOf(w) != -1 }) {
		return b.in.fileErrorf("KONECT's kind \"dynamic\" has +1 in the third column to add an edge and -1 to remove one, and this file has other numbers; correct them, or the first line")
	}
	pair := func(row int) int64 {
		if from, to := unpack(r.keys[row]); k.structure == "sym" && to < from {
			return pack(to, from)
		}
		return r.keys[row]
	}
	order := make([]int, r.len())
	for row := range order {
		order[row] = row
	}
	slices.SortFunc(order, func(i, j int) int {
		if times := b.times.values; times != nil {
			return cmp.Or(cmp.Compare(pair(i), pair(j)), cmp.Compare(times[i], times[j]), i-j)
		}
		return cmp.Or(cmp.Compare(pair(i), pair(j)), cmp.Compare(r.weight(j), r.weight(i)), i-j) // additions first
	})
	spells, unmatched := []spell{}, 0
	var present, gone []int // the pair's spells with no end yet, and the rows of its edges that may come back
	for at, row := range order {
		if at > 0 && pair(row) != pair(order[at-1]) {
			present, gone = present[:0], gone[:0]
		}
		switch {
		case r.weight(row) > 0:
			s := spell{row: row, start: row, end: unbounded, endOpen: true}
			if last := len(gone) - 1; last >= 0 {
				s.row, gone = gone[last], gone[:last]
			}
			present, spells = append(present, len(spells)), append(spells, s)
		case len(present) == 0:
			unmatched++
		default:
			s := &spells[present[0]]
			s.end, present, gone = row, present[1:], append(gone, s.row)
		}
	}
	b.times.spells = spells
	b.noteIf(!b.temporal(), "The network is dynamic, with "+count(removals, "removal")+"; the edges are those that exist in the end, and `window` gives snapshots.")
	b.noteIf(unmatched > 0, "Ignored "+count(unmatched, "removal")+" of an edge that was not there.")
	return nil
}

// declareNodes follows the rows. The sizes count only if the ids run from 1 to
// them, as they do in files that nobody has renumbered.
func (k *konect) declareNodes(b *builder) error {
	if err := k.readWeights(b); err != nil {
		return err
	}
	if err := b.in.checkSizes(k.sizesLine, k.sizes[0], k.sizes[1], k.structure == "bip"); err != nil {
		return err
	}
	for _, key := range b.rows.keys {
		if from, to := unpack(key); min(from, to) == 0 || max(k.sizes[0], k.sizes[1]) >= numberLimit || int(from) > k.sizes[0] || int(to) > k.sizes[1] {
			k.sizes = [2]int{}
			break
		}
	}
	switch {
	case k.structure != "bip":
		b.declareNumbers(max(k.sizes[0], k.sizes[1]))
	case k.sizes[0] > 0:
		b.statesNodes = true
		b.declareSides(asDeclared, [2][]node{orNumbers(nil, k.sizes[0]), orNumbers(nil, k.sizes[1])})
	default:
		b.declareSides(asDeclared, b.distinctEnds())
	}
	return nil
}
