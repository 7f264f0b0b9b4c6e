package graphio

import (
	"cmp"
	"slices"
)

// The rules for the space apply within snapshots, with the two changes below.

// pairsRecur reports whether pairs come again within a window at other times,
// which makes them events to count and no duplicates. The rows are stacked.
func (b *builder) pairsRecur() bool {
	if b.opts.Multi != Auto || b.multi {
		return false
	}
	type event struct {
		key int64
		at  float64
	}
	events := make([]event, 0, b.rows.len())
	for i, key := range b.rows.keys {
		if from, to := unpack(key); b.rows.weight(i) != 0 && (from != to || b.opts.Loops != No) {
			events = append(events, event{pack(min(from, to), max(from, to)), b.times.values[i]})
		}
	}
	slices.SortFunc(events, func(x, y event) int {
		if x.key != y.key {
			return cmp.Compare(x.key, y.key)
		}
		return cmp.Compare(x.at, y.at)
	})
	again := 0
	for i := 1; i < len(events); i++ {
		if events[i].key == events[i-1].key && events[i].at != events[i-1].at {
			again++
		}
	}
	return again > 0 && !stray(again, len(events))
}

// directionOverTime settles the direction where next to no pair is listed both
// ways within a snapshot. Replies may come later, so the whole period counts.
func (s *inference) directionOverTime() (directed bool, err error) {
	nodes := len(s.order.nodes)
	pooled := rows{keys: make([]int64, s.sorted.len())}
	for i, key := range s.sorted.keys {
		from, to := arcOf(key, s.sorted.shift)
		pooled.keys[i] = pack(node(int(from)%nodes), node(int(to)%nodes))
	}
	sorted := sortPairs(pooled, nodes, false)
	whole := inference{s.builder, sorted.census(), sorted, s.order}
	switch {
	case stray(whole.bothWays, whole.pairs) || whole.bothWays == 0:
		return whole.directionOfData()
	case s.bothWays == 0 && whole.bothWays >= fewRows:
		return false, s.in.fileErrorf("%d of %d pairs are listed both ways (such as %s), but none within one snapshot, so the direction is unclear; pass --directed or --undirected",
			whole.bothWays, whole.pairs, whole.show(whole.aBothWays))
	}
	s.notef("Taken as directed, since %d of %d pairs are listed both ways over the whole period; --undirected changes that.", whole.bothWays, whole.pairs)
	return true, nil
}
