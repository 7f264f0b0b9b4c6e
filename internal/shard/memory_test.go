package shard

import (
	"errors"
	"fmt"
	"runtime/debug"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
)

func limitMemory(t *testing.T, bytes int64) {
	before := debug.SetMemoryLimit(bytes)
	t.Cleanup(func() { debug.SetMemoryLimit(before) })
}

func TestOnlyWhatAJobSurelyNeedsRefusesIt(t *testing.T) {
	for _, c := range []struct {
		statistic    string
		method       Method
		bytesPerPair int64
		runs         bool
	}{
		{"components", Exact, 20, true}, // whose own memory is only bounded
		{"components", Exact, 10, false},
		{"edev", Exact, 10, true},
		{"edev", MonteCarlo, 30, true},
		{"edev", MonteCarlo, 20, false},
	} {
		j := fixedJob(t, 200, graph.Space{}, Settings{Model: "er", Statistics: []string{c.statistic}, Method: c.method})
		const pairs = 1 << 30
		j.model = costly{j.model, pairs}
		limitMemory(t, c.bytesPerPair*pairs)
		l, err := Local{}.within(j)
		if errors.Is(err, graph.ErrInvalid) == c.runs || j.needsGraphs() && l.Threads != 1 {
			t.Errorf("%+v gets %d threads and %v", c, l.Threads, err)
		}
	}
}

func TestPoolsShrinkToFitMemory(t *testing.T) {
	settings := Settings{Model: "er", Method: MonteCarlo, Samples: 9, References: 9}
	j := fixedJob(t, 200, graph.Space{}, settings)
	want, _ := compute(t, j, j.plan(1, 1)).Table()
	limitMemory(t, 1<<30)
	for _, split := range []bool{false, true} {
		j = fixedJob(t, 200, graph.Space{}, settings)
		j.model = costly{j.model, 1 << 24} // 9 are poolable, in 1.7 GiB
		var err error
		var got *Table
		tally := j.NewTally()
		if shards := j.ForBatch(1); split {
			err = Local{}.Compute(t.Context(), j, shards, func(i int, p Partial) error { return tally.Add(shards[i], p) })
			got, _ = tally.Table()
		} else {
			got, err = Local{}.Run(t.Context(), j)
		}
		if err != nil {
			t.Fatal(err)
		}
		if fmt.Sprint(got) != fmt.Sprint(want) || j.pools[0].references.Len() != 3 {
			t.Errorf("pools of %v give %v, want %v", j.pools[0].references, got, want)
		}
	}
}
