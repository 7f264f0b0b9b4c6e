package graphio

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestTextIndexAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var index textIndex
		want := make(map[string]node)
		for _, id := range rapid.SliceOfN(rapid.StringMatching(`[ab]{1,7}`), 100, 100).Draw(t, "ids") {
			hash := ^(hashOf([]byte(id)) % 16) // many collide, at the end of the slots
			index.prefetch([]uint32{hash})
			got, found := index.get([]byte(id), hash)
			if n, known := want[id]; found != known || got != n {
				t.Fatalf("%q gave %d, %t; want %d, %t", id, got, found, n, known)
			}
			if !found {
				want[id] = index.add(id, hash)
			}
		}
	})
}

func TestIDsSortByKindThenValue(t *testing.T) {
	want := []string{
		"-100000000000000000000", "-99999999999999999999", "-10", "-9", "0", "9", "10", "100000000", "9223372036854775807",
		"99999999999999999999", "100000000000000000000", "http://a", "http://a/long/way/10", "http://a/long/way/9", "http://b",
	}
	rapid.Check(t, func(t *rapid.T) {
		var table idTable
		var present nodeSet
		ids := rapid.Permutation(want).Draw(t, "order")[:rapid.IntRange(2, len(want)).Draw(t, "ids")]
		for _, id := range ids {
			n, _ := table.intern([]byte(id))
			present.add(n)
		}
		slices.SortFunc(ids, func(a, b string) int { return slices.Index(want, a) - slices.Index(want, b) })
		if got := table.number(&present).ids(&table); !slices.Equal(got, ids) {
			t.Fatalf("got %q", got)
		}
	})
}
