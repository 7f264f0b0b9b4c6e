package graphio

import (
	"slices"

	"github.com/graphspace/graphspace/internal/array"
)

// rows holds a file's edge records.
type rows struct {
	// keys holds two nodes each, and after sortPairs a key of pairs. They are int64
	// so that keys, weights and the sort's scratch array can swap their memory.
	keys    []int64
	weights []int64 // nil while all are 1
}

func pack(from, to node) int64 { return int64(from)<<32 | int64(to) }

func unpack(key int64) (from, to node) { return node(key >> 32), node(key) }

func (r *rows) len() int { return len(r.keys) }

func (r *rows) countNodes() int {
	var nodes nodeSet
	nodes.addEnds(r.keys)
	return nodes.len()
}

func (r *rows) weight(i int) int64 {
	if r.weights == nil {
		return 1
	}
	return r.weights[i]
}

func (r *rows) add(from, to node, weight int64) {
	if weight != 1 || r.weights != nil {
		r.startWeights()
		r.weights = append(r.weights, weight)
	}
	r.keys = append(r.keys, pack(from, to))
}

// startWeights writes out the weights of 1 that nil stood for.
func (r *rows) startWeights() {
	if r.weights == nil {
		r.weights = make([]int64, r.len(), cap(r.keys))
		for i := range r.weights {
			r.weights[i] = 1
		}
	}
}

func (r *rows) grow(capacity int) {
	r.keys = append(array.Make[int64](capacity)[:0], r.keys...)
	if r.weights != nil {
		r.weights = append(array.Make[int64](capacity)[:0], r.weights...)
	}
}

// appendPerRow appends to a list that has an entry for each row, or most, and grows it as the rows grow.
func appendPerRow[T any](r *rows, list []T, entry T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, max(cap(r.keys)-len(list), 1))
	}
	return append(list, entry)
}

// keep removes the rows for which wanted is false, and returns how many.
func (r *rows) keep(wanted func(i int) bool) int {
	kept, had := 0, r.len()
	for i, key := range r.keys {
		if wanted(i) {
			r.keys[kept] = key
			if r.weights != nil {
				r.weights[kept] = r.weights[i]
			}
			kept++
		}
	}
	r.keys, r.weights = r.keys[:kept], r.weights[:min(kept, len(r.weights))]
	return had - kept
}

// mirror adds the reverse of the rows from start to end, loops aside.
func (r *rows) mirror(start, end int) {
	for i := start; i < end; i++ {
		if from, to := unpack(r.keys[i]); from != to {
			r.add(to, from, r.weight(i))
		}
	}
}

// rename maps the two ends of every row.
func (r *rows) rename(source, target func(node) node) {
	for i, key := range r.keys {
		from, to := unpack(key)
		r.keys[i] = pack(source(from), target(to))
	}
}

// More buckets than a digit of this width makes overflow the first-level cache.
const digitBits = 11

type histogram [1 << digitBits]uint32

// sort orders the rows by the bits of their keys from low up to high, with a
// stable radix sort. It uses the memory of scratch, and leaves some there.
func (r *rows) sort(low, high uint, scratch *[]int64) {
	if slices.IsSorted(r.keys) {
		return
	}
	passes := (high - low + digitBits - 1) / digitBits
	width := (high - low + passes - 1) / passes
	top := min(low+passes*width, 63)
	// Weights that fit in the keys' high bits are sorted there, which frees their array as scratch.
	if r.weights != nil && !slices.ContainsFunc(r.weights, func(w int64) bool { return w>>(63-top) != 0 }) {
		for i, w := range r.weights {
			r.keys[i] |= w << (top & 63)
		}
		joined := rows{keys: r.keys}
		joined.sortByDigits(low, high, width, &r.weights)
		r.keys = joined.keys
		for i, key := range r.keys {
			r.keys[i], r.weights[i] = key&(1<<(top&63)-1), key>>(top&63)
		}
		return
	}
	*scratch = array.Resize(*scratch, r.len())
	r.sortByDigits(low, high, width, scratch)
}

func (r *rows) sortByDigits(low, high, width uint, scratch *[]int64) {
	var starts histogram
	for shift := low; shift < high; shift += width {
		d := digit{shift, 1<<width - 1}
		starts.count(r.keys, d)
		if r.weights != nil {
			starts.scatter(r.keys, d, r.weights, *scratch)
			r.weights, *scratch = *scratch, r.weights
		}
		starts.scatter(r.keys, d, r.keys, *scratch)
		r.keys, *scratch = *scratch, r.keys
	}
}

// digit cuts some bits out of a key.
type digit struct {
	shift uint
	mask  int64
}

func (d digit) of(key int64) int64 { return key >> (d.shift & 63) & d.mask & (1<<digitBits - 1) }

// count sets where the keys with each digit start.
func (h *histogram) count(keys []int64, d digit) {
	clear(h[:])
	for _, key := range keys {
		h[d.of(key)]++
	}
	var start uint32
	for i, n := range h {
		h[i] = start
		start += n
	}
}

// scatter moves each value to the place of its key.
func (h histogram) scatter(keys []int64, d digit, values, moved []int64) {
	values = values[:len(keys)]
	for i, key := range keys {
		next := &h[d.of(key)]
		moved[*next] = values[i]
		*next++
	}
}
