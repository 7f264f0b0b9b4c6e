package graphio

import (
	"regexp"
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
}

// declareNodes follows the rows. The sizes count only if the ids run from 1 to
// them, as they do in files that nobody has renumbered.
func (k *konect) declareNodes(b *builder) error {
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
