package shard

import (
	"fmt"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// costly makes a job's pools as small as a huge graph's would be.
type costly struct {
	model.Model
	pairs int64
}

func (c costly) MaxPairs() int64 { return c.pairs }

func (c costly) Footprint() ensemble.Footprint {
	return ensemble.Footprint{Pairs: c.pairs, Bytes: 12 * c.pairs}
}

func TestSplitShardsGiveTheSameTableOnAnyThreads(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		settings := Settings{
			Model: rapid.SampledFrom([]string{"er", "configuration"}).Draw(rt, "family"), Statistics: []string{"edev", "assortativity"},
			Method: rapid.SampledFrom([]Method{Auto, MonteCarlo}).Draw(rt, "method"), Samples: rapid.IntRange(1, 40).Draw(rt, "samples"), References: 9,
		}
		whole, j := fixedJob(rt, 200, graph.Space{}, settings), fixedJob(rt, 200, graph.Space{}, settings)
		if settings.Model == "er" && settings.Method == MonteCarlo {
			j.model = costly{j.model, poolSize / rapid.Int64Range(1, 9).Draw(rt, "poolable")}
		}
		n := rapid.IntRange(1, 500).Draw(rt, "shards")
		shards, tally, calls := j.ForBatch(n), j.NewTally(), 0
		var mu sync.Mutex
		err := Local{Threads: rapid.IntRange(1, 4).Draw(rt, "threads")}.Compute(t.Context(), j, shards, func(i int, p Partial) error {
			mu.Lock()
			defer mu.Unlock()
			calls++
			if shards[i].Size() == 0 {
				return nil
			}
			return tally.Add(shards[i], p)
		})
		if err != nil || calls != n {
			rt.Fatalf("%d of %d shards ended: %v", calls, n, err)
		}
		want, err := compute(rt, whole, whole.plan(1, 1)).Table()
		got, err2 := tally.Table()
		if err != nil || err2 != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			rt.Fatalf("got %v (%v), want %v (%v)", got, err2, want, err)
		}
	})
}

func TestOneShardIsCutForThreadsAndPools(t *testing.T) {
	j := fixedJob(t, 200, graph.Space{}, Settings{Model: "er", Method: MonteCarlo, Samples: 99, References: 9})
	j.model = costly{j.model, poolSize / 4}
	pieces, _ := j.cut(j.ForBatch(1), cutting{1, 16, j.poolable()})
	for _, piece := range pieces {
		if piece.References.Len() > 4 || piece.Graphs.Len() > 100/16 {
			t.Fatalf("%v is too large for pools of 4 and 16 threads", piece)
		}
	}
}
