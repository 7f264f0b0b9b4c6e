package graphio

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTextIndexAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var index textIndex
		want := make(map[string]node)
		for i := range 300 {
			// Ids that differ only in their length, or only past the part kept in a slot.
			id := strings.Repeat("\x00", rapid.IntRange(0, 30).Draw(t, "zeros")) + rapid.StringMatching(`[ab]{0,3}`).Draw(t, "end")
			got, found := index.get([]byte(id))
			if n, known := want[id]; found != known || got != n {
				t.Fatalf("%q gave %d, %t; want %d, %t", id, got, found, n, known)
			}
			if !found {
				want[id] = node(i)
				index.add(id, node(i))
			}
		}
	})
}
