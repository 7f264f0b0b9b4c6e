package graphio

import (
	"cmp"
	"math"
	"slices"
)

// The rules for the space apply within snapshots, with the two changes below.

// pairsRecur reports whether pairs come again within a window at other times,
// which makes them events to count and no duplicates. The rows are stacked.
func (b *builder) pairsRecur(nodes int) bool {
	if b.opts.Multi != Auto || b.multi {
		return false
	}
	// An event's weight is the bits of its time.
	events := rows{weights: []int64{}}
	events.grow(b.rows.len())
	for i, key := range b.rows.keys {
		if from, to := unpack(key); b.rows.weight(i) != 0 && (from != to || b.opts.Loops != No) {
			events.add(from, to, int64(math.Float64bits(cmp.Or(b.times.values[i], 0)))) // −0 is 0
		}
	}
	sorted, again := sortPairs(events, nodes, false, &b.scratch), 0
	for _, times := range sorted.runs() {
		if len(times) > 1 {
			slices.Sort(times)
			again += len(slices.Compact(times)) - 1
		}
	}
	return again > 0 && !isRare(again, sorted.len())
}

// directionOverTime settles the direction where next to no pair is listed both
// ways within a snapshot. Replies may come later, so the whole period counts.
func (s *spaceInference) directionOverTime() (directed bool, err error) {
	nodes := len(s.order.nodes)
	pooled := rows{keys: make([]int64, s.sorted.len())}
	for i, key := range s.sorted.keys {
		from, to := arcOf(key, s.sorted.shift)
		pooled.keys[i] = pack(node(int(from)%nodes), node(int(to)%nodes))
	}
	sorted := sortPairs(pooled, nodes, false, &s.scratch)
	whole := spaceInference{s.builder, sorted.count(), sorted, s.order}
	switch {
	case isRare(whole.bothWays, whole.pairs) || whole.bothWays == 0:
		return whole.directionOfData()
	case s.bothWays == 0 && whole.bothWays >= fewRows:
		return false, s.in.fileErrorf("%d of %d pairs are listed both ways (such as %s), but none within one snapshot, so the direction is unclear; pass `directed` or `undirected`",
			whole.bothWays, whole.pairs, whole.show(whole.aBothWays))
	}
	s.notef("Taken as directed, since %d of %d pairs are listed both ways over the whole period; `undirected` changes that.", whole.bothWays, whole.pairs)
	return true, nil
}
