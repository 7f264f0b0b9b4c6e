package shard

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/counts"
)

type fatal interface{ Fatal(...any) }

func fitJob(in Input, s Settings) (*Job, error) {
	fit, err := NewFit(context.Background(), in, s, Testing, 1)
	if err != nil {
		return nil, err
	}
	return NewJob(fit, s)
}

func fixedJob(t fatal, edges int, space graph.Space, s Settings) *Job {
	j, err := fitJob(Input{Graph: workload.Graph(workload.Skewed(edges), space), Blocks: workload.Blocks(edges)}, s)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func compute(t fatal, j *Job, shards []Shard) *Tally {
	tally := j.NewTally()
	for _, s := range shards {
		p, err := j.Compute(context.Background(), s, nil)
		if err == nil {
			err = tally.Add(s, p)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return tally
}

func TestAnyTilingInAnyOrderGivesTheSameTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		space := rapid.SampledFrom(graph.Spaces()).Draw(t, "space")
		settings := Settings{
			Model: rapid.SampledFrom(counts.Families).Draw(t, "family").Name, Statistics: []string{"edev", "assortativity"},
			Method: rapid.SampledFrom([]Method{Auto, MonteCarlo}).Draw(t, "method"), Samples: rapid.IntRange(0, 12).Draw(t, "samples"), References: 9,
		}
		whole, cut := fixedJob(t, 200, space, settings), fixedJob(t, 200, space, settings)
		want, err := compute(t, whole, []Shard{{Range{0, settings.Samples + 1}, Range{0, whole.settings.References}}}).Table()
		shards := cut.plan(rapid.IntRange(1, 40).Draw(t, "processes"), rapid.IntRange(1, 40).Draw(t, "threads"))
		got, err2 := compute(t, cut, rapid.Permutation(shards).Draw(t, "order")).Table()
		if err != nil || err2 != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("got %v (%v), want %v (%v)", got, err2, want, err)
		}
	})
}

func TestThreadsShareOnePool(t *testing.T) {
	j := fixedJob(t, 500, graph.Space{}, Settings{Model: "configuration", Samples: 7, References: 30})
	var steps [8]int
	var threads sync.WaitGroup
	for i := range steps {
		threads.Go(func() {
			if _, err := j.Compute(t.Context(), Shard{Range{i, i + 1}, Range{0, 30}}, func() { steps[i]++ }); err != nil {
				t.Error(err)
			}
		})
	}
	threads.Wait()
	total := 0
	for _, n := range steps {
		total += n
	}
	if total != 8+30 {
		t.Errorf("8 graphs and 30 references took %d steps", total)
	}
}

func TestACancelledPoolIsFinishedByTheNextShard(t *testing.T) {
	settings := Settings{Model: "er", Method: MonteCarlo, Samples: 3, References: 10}
	j, all := fixedJob(t, 200, graph.Space{}, settings), []Shard{{Range{0, 4}, Range{0, 10}}}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := j.Compute(ctx, all[0], cancel); err == nil {
		t.Fatal("the shard outlived its context")
	}
	got, want := compute(t, j, all).merged.Overlaps, compute(t, fixedJob(t, 200, graph.Space{}, settings), all).merged.Overlaps
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTallyNoticesMissingAndRepeatedShards(t *testing.T) {
	j := fixedJob(t, 200, graph.Space{}, Settings{Model: "er", Method: MonteCarlo, Samples: 9, References: 50})
	shards := j.plan(4, 4)
	if shards[0].References == shards[len(shards)-1].References {
		t.Fatal("with many references and few samples, the references must be split")
	}
	for _, wrong := range [][]Shard{shards[1:], append(slices.Clone(shards), shards[2])} {
		if _, err := compute(t, j, wrong).Table(); err == nil {
			t.Errorf("%d shards passed for %d", len(wrong), len(shards))
		}
	}
	if j.NewTally().Add(shards[0], Partial{}) == nil {
		t.Error("an empty partial was accepted")
	}
	for _, s := range []Shard{{}, {Range{0, 11}, Range{0, 50}}, {Range{-1, 1}, Range{0, 50}}, {Range{0, 1}, Range{0, 51}}, {Range{0, 1}, Range{}}} {
		if _, err := j.Compute(t.Context(), s, nil); err == nil {
			t.Errorf("%v was computed", s)
		}
	}
}

func TestPlansKeepPartialsAndPoolsSmall(t *testing.T) {
	big := &model.Spec{Name: "er", Space: graph.Space{Multi: true}, Nodes: 100_000, Estimate: &counts.Estimate{BlockEdges: []graph.Edge{{Weight: 1e6}}}}
	g, _ := graph.New(big.Nodes, big.Space, []graph.Edge{{To: 1, Weight: 1}})
	for references, want := range map[int]int{0: 50, 1000: 1000} {
		j, err := fitJob(Input{Graph: g, Model: big}, Settings{Method: MonteCarlo, Samples: 1e6, References: references, Statistics: []string{"triads"}})
		if err != nil || j.Settings().References != want {
			t.Fatalf("asked for %d references, and got %d (%v)", references, j.Settings().References, err)
		}
		for _, s := range j.plan(1, 1) {
			if values, overlaps := j.shape(s); 8*(values+overlaps) > 512<<10 || s.References.Len() > 200 {
				t.Fatalf("%v is too large", s)
			}
		}
	}
}
