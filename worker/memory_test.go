package worker

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"testing"
	"time"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/graph"
)

var pairs = flag.Int("pairs", 30_000, "the size of the graphs on which memory is measured")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func storedInput(space graph.Space, weight int64) []byte {
	nodes, rng := *pairs/10, rand.New(rand.NewPCG(1, 2))
	var edges []graph.Edge
	for u := range nodes - 1000 {
		for _, step := range rng.Perm(100)[:10] {
			edges = append(edges, graph.Edge{From: uint32(u), To: uint32(u + 1 + 9*step), Weight: weight})
		}
	}
	var stored bytes.Buffer
	must(0, must(wire.FromInput(shard.Input{Graph: must(graph.New(nodes, space, edges))})).Write(&stored))
	return stored.Bytes()
}

// peakHeap returns the most that was live during work, above what was before.
func peakHeap(work func()) int64 {
	defer debug.SetGCPercent(debug.SetGCPercent(10))
	live := func() int64 {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		return int64(sample[0].Value.Uint64())
	}
	runtime.GC()
	before, peak, done := live(), int64(0), make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	for ticks := time.Tick(time.Millisecond); ; peak = max(peak, live()) {
		select {
		case <-ticks:
		case <-done:
			return max(peak, live()) - before
		}
	}
}

func TestMemoryEstimateCoversTheHeap(t *testing.T) {
	if testing.Short() {
		t.Skip("slow under the race detector")
	}
	multi := graph.Space{Directed: true, Multi: true, Loops: true}
	usual := []string{"edev", "degree-variance", "reciprocity", "transitivity", "assortativity"}
	for _, c := range []struct {
		space    graph.Space
		weight   int64
		settings shard.Settings
	}{
		{multi, 1, shard.Settings{Model: "er"}},
		{multi, 1, shard.Settings{Model: "er", Statistics: usual}},
		{multi, 1, shard.Settings{Model: "configuration"}},
		{multi, 3, shard.Settings{Model: "configuration", Statistics: append(usual, "triads")}},
		{multi, 3, shard.Settings{Model: "configuration", Method: shard.MonteCarlo, References: 10}},
		{graph.Space{}, 1, shard.Settings{Model: "configuration", Statistics: usual, References: 10}},
	} {
		const threads = 2
		stored := storedInput(c.space, c.weight)
		c.settings.Samples = 99
		var need shard.Memory
		peak := peakHeap(func() {
			fit := must(shard.NewFit(t.Context(), must(wire.ReadInput(bytes.NewReader(stored))), c.settings, shard.Testing, 1))
			job := must(shard.NewJob(fit, c.settings))
			tile := shard.Shard{Graphs: shard.Range{First: 1, End: 7}, References: shard.Range{End: c.settings.References}}
			if tile.References.Len() > 0 {
				tile.Graphs.End = 34 // a whole batch
			}
			var computing sync.WaitGroup
			for range threads {
				computing.Go(func() { must(job.Compute(t.Context(), tile, nil)) })
			}
			computing.Wait()
			runtime.GC()
			need = job.Memory(tile)
		})
		runtime.KeepAlive(stored)
		ratio := float64(need.Process+threads*need.Thread) / float64(peak)
		t.Logf("%v, %+v: %d bytes, and the estimate is %.2f times that", c.space, c.settings, peak, ratio)
		if ratio < 1 {
			t.Error("the estimate is too low")
		}
	}
}
