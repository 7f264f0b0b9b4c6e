package jobdir

import (
	"os"
	"slices"
	"testing"
)

func TestIDsReadBackByteForByte(t *testing.T) {
	plan, _ := planned(t, 1)
	d := plan.dir
	for _, want := range [][]string{nil, {"", "a\nb", "\xff\x00", string(make([]byte, 300))}} {
		check(t, d.saveIDs(want))
		if got, err := d.IDs(); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
	check(t, os.Truncate(d.file(idsFile), 200))
	if _, err := d.IDs(); !Lost(err) {
		t.Errorf("a cut file gives %v", err)
	}
}
