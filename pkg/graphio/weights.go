package graphio

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/graphspace/graphspace/internal/notation"
	"github.com/graphspace/graphspace/pkg/graph"
)

// weightSummary keeps track of the weights that are not counts.
type weightSummary struct {
	nonCounts int
	missing   int
	negative  bool
	epochs    bool // there are some, all as large as Unix times
	// Whether some weight has no point, whether one has decimals that cannot be thousands,
	// and the first that ends like 52.000.
	bare, decimals bool
	padded         record
}

// sawSpelling is for a weight that is a number.
func (w *weightSummary) sawSpelling(text []byte, line int) {
	switch point := bytes.IndexByte(text, '.'); {
	case point < 0:
		w.bare = true
	case point+4 != len(text) || point > 3 || text[0] == '0':
		w.decimals = true
	case text[len(text)-1] == '0' && w.padded.cells == nil:
		w.padded = record{line: line, cells: []string{string(text)}}
	}
}

// checkThousands refuses 52.000 beside 950 in a table, since a writer of decimals pads all of them or none.
func (b *builder) checkThousands() error {
	if w := &b.weights; w.bare && !w.decimals && w.padded.cells != nil && b.opts.Multi != No {
		return b.in.errorAt(w.padded.line, "weight %s has a point, which may mark decimals or thousands; write it like 1234 or 12.5", quote(w.padded.cells[0]))
	}
	return nil
}

// parseNumber reads a finite decimal number.
func parseNumber[T string | []byte](text T) (float64, bool) {
	whole := text
	if end := len(text) - 2; end > 0 && text[end] == '.' && text[end+1] == '0' {
		whole = text[:end]
	}
	if n, ok := wholeNumber(whole); ok {
		return float64(n), true
	}
	// ParseFloat also takes names, hexadecimal and underscores.
	for i := range len(text) {
		if c := text[i]; c-'0' > 9 && c != '.' && c != '-' && c != '+' && c|0x20 != 'e' {
			return 0, false
		}
	}
	value, err := strconv.ParseFloat(string(text), 64)
	return value, err == nil
}

func isNumber[T string | []byte](text T) bool {
	_, ok := parseNumber(text)
	return ok
}

// parseWeight returns a count as it is. A weight that is no count, where the
// options allow one, becomes a negative code for valueOf: it is compared with the
// weight of the reverse pair, and never added to the graph.
func (b *builder) parseWeight(text []byte) (int64, error) {
	value, ok := parseNumber(text)
	if ok && !b.weights.decimals {
		b.weights.sawSpelling(text, b.in.line)
	}
	var fault string
	switch {
	case !ok && (len(text) == 0 || notation.Missing(string(text))):
		return 1, b.missWeight(text)
	case !ok && bytes.ContainsRune(text, ','):
		return 0, b.in.errorf("weight %s has a comma, which may mark decimals or thousands; write it like 1234 or 12.5", quote(text))
	case !ok:
		return 0, b.in.errorf("weight %s is not a number; correct it, or remove the record", quote(text))
	case value < 0:
		fault, b.weights.negative = "is negative", true
	case math.Abs(value-math.Round(value)) > 1e-15*min(value, 1e6): // beyond the last bits
		fault = "is not a whole number"
	case value > graph.MaxEdges:
		fault = "is over the limit of 10^15"
	default:
		return int64(math.Round(value)), nil
	}
	if !b.opts.AnyWeights && b.opts.Multi != No {
		return 0, b.in.errorf("weight %s %s; weights count parallel edges, so turn them into counts, or pass `simple` to ignore them",
			text[:min(len(text), 40)], fault)
	}
	b.weights.epochs = value >= firstEpoch && (b.weights.epochs || b.weights.nonCounts == 0)
	b.weights.nonCounts++
	return ^int64(math.Float64bits(value) >> 1), nil
}

// valueOf returns the value of what parseWeight gave, but for its last bit.
func valueOf(weight int64) float64 {
	if weight >= 0 {
		return float64(weight)
	}
	return math.Float64frombits(uint64(^weight) << 1)
}

// missWeight accepts a missing weight where a row is an edge whatever its weight.
func (b *builder) missWeight(text []byte) error {
	b.weights.missing++
	switch {
	case b.matrix:
		return b.in.errorf("weight %s is missing; write 0 if there is no edge", quote(text))
	case b.opts.Multi != No:
		return b.in.errorf("weight %s is missing; fill it in, remove the record, or pass `simple` to ignore the weights", quote(text))
	}
	return nil
}

// settleWeights drops the rows of weight 0, and weights that are all 1.
func (b *builder) settleWeights() error {
	r := &b.rows
	zeros, total := 0, 0.0
	for _, w := range r.weights {
		total += float64(max(w, 0))
		if w == 0 {
			zeros++
		}
	}
	if b.weights.missing > 0 {
		b.notef("Kept %s with no weight.", count(b.weights.missing, "row"))
	}
	if b.weights.nonCounts == 0 && total > graph.MaxEdges && b.opts.Multi != No {
		return b.in.fileErrorf("the weights add up to %.4g, over the limit of 10^15; rescale them, or pass `simple` to ignore them", total)
	}
	switch {
	case zeros == 0:
	case b.weights.negative && !b.matrix:
		b.notef("On a scale with negative weights 0 is a value too, so its %s count as edges.", count(zeros, "row"))
	default:
		r.keep(func(i int) bool { return r.weights[i] != 0 })
		b.notef("Dropped %s of weight 0; their nodes stay.", count(zeros, "row"))
	}
	if !slices.ContainsFunc(r.weights, func(w int64) bool { return w != 1 }) {
		r.weights = nil
	}
	return nil
}
