package array

import (
	"slices"
	"testing"
)

func TestGroupIsAStableSort(t *testing.T) {
	starts, members := Group([]uint32{2, 0, 2, 3, 0}, 5)
	if !slices.Equal(starts, []uint32{0, 2, 2, 4, 5, 5}) || !slices.Equal(members, []uint32{1, 4, 0, 2, 3}) {
		t.Errorf("got starts %v and members %v", starts, members)
	}
}
