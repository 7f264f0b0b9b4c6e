package graphio

import "slices"

// rows holds a file's edge records.
type rows struct {
	// keys holds two nodes each, and after sortPairs a pairKey. They are int64
	// so that the sort's spare array can become the graph's weights.
	keys    []int64
	weights []int64 // nil while all are 1
}

func pack(from, to node) int64 { return int64(from)<<32 | int64(to) }

func unpack(key int64) (from, to node) { return node(key >> 32), node(key) }

func (r *rows) len() int { return len(r.keys) }

func (r *rows) weight(i int) int64 {
	if r.weights == nil {
		return 1
	}
	return r.weights[i]
}

func (r *rows) add(from, to node, weight int64) {
	if weight != 1 || r.weights != nil {
		r.addWeight(weight)
	}
	r.keys = append(r.keys, pack(from, to))
}

func (r *rows) addWeight(weight int64) {
	if r.weights == nil {
		r.weights = make([]int64, r.len(), cap(r.keys))
		for i := range r.weights {
			r.weights[i] = 1
		}
	}
	r.weights = append(r.weights, weight)
}

func (r *rows) grow(capacity int) {
	r.keys = append(make([]int64, 0, capacity), r.keys...)
	if r.weights != nil {
		r.weights = append(make([]int64, 0, capacity), r.weights...)
	}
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

// sort orders the rows by the low bits of their keys, with a radix sort, and
// returns an array of their length that is free for other use.
func (r *rows) sort(bits int) (spare []int64) {
	if slices.IsSorted(r.keys) {
		return nil
	}
	// More buckets than this overflow the first-level cache.
	const widest = 11
	passes := (bits + widest - 1) / widest
	width := uint((bits + passes - 1) / passes)
	mask := int64(1)<<width - 1
	other := rows{keys: make([]int64, r.len())}
	if r.weights != nil {
		other.weights = make([]int64, r.len())
	}
	var next, counts [1 << widest]uint32
	const last = len(next) - 1
	for _, key := range r.keys {
		counts[int(key&mask)&last]++
	}
	for pass := range uint(passes) {
		var start uint32
		for digit, n := range counts[:mask+1] {
			next[digit], counts[digit] = start, 0
			start += n
		}
		shift, keys, weights := pass*width&63, other.keys, other.weights
		for i, key := range r.keys {
			digit := int(key>>shift&mask) & last
			at := next[digit]
			next[digit] = at + 1
			keys[at] = key
			counts[int(key>>((shift+width)&63)&mask)&last]++
			if weights != nil {
				weights[at] = r.weights[i]
			}
		}
		*r, other = other, *r
	}
	return other.keys
}
