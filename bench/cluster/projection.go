package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/graph"
)

// What a projection assumes.
const (
	threads     = 8        // of each worker
	networkRate = 10e9 / 8 // bytes a second, out of the coordinator
)

// profile is what a job costs a worker.
type profile struct {
	job    *shard.Job
	bytes  float64 // of its input
	load   float64 // the seconds to decode that and build the tables
	sample float64 // the seconds of one sample on one thread
}

// newProfile also returns the input's bytes.
func newProfile(job *shard.Job) (profile, *bytes.Buffer) {
	var stored bytes.Buffer
	rig.Check(rig.Must(wire.FromInput(job.Input)).Write(&stored))
	return profile{job: job, bytes: float64(stored.Len())}, &stored
}

func measureProfile(j job) profile {
	p, stored := newProfile(rig.Must(j.request().Prepare()).Job)
	// One sample, past those that also show how a chain mixes.
	one := shard.Shard{Graphs: shard.Range{First: 100, End: 101}, References: shard.Range{End: min(p.job.Settings().References, 2)}}
	p.load = rig.Once(func() {
		fit := rig.Must(shard.NewFit(ctx, rig.Must(wire.ReadInput(stored)), p.job.Settings(), shard.Testing, 1))
		p.job = rig.Must(shard.NewJob(fit, p.job.Settings()))
		rig.Must(p.job.Compute(ctx, one, nil))
	})
	p.sample = rig.OneThread(func() { rig.Must(p.job.Compute(ctx, one, nil)) })
	p.load = max(p.load-float64(1+one.References.Len())*p.sample, 0)
	return p
}

// projection is a job's time on a cluster, and what holds it there.
type projection struct {
	seconds, workers float64 // the workers are those that get the input in time to help
	limit            string
}

// project has the formula that docs/performance.md explains.
func (p profile) project(workers int) projection {
	c, shards := withState(), p.job.ForCluster(workers, workers*threads)
	var draws, largest, references int
	for _, s := range shards {
		draws, largest, references = draws+s.Graphs.Len(), max(largest, s.Graphs.Len()), max(references, s.References.Len())
	}
	work, transfer := float64(draws)*p.sample/threads, p.bytes*max(1/networkRate, c.byteSent.processor)
	used := min(float64(workers), math.Ceil(float64(len(shards))/threads), math.Ceil(math.Sqrt(2*work/transfer)))
	// Threads start apart, so the last ends up to a sample late.
	longest := projection{work/used + (used+1)/2*transfer + p.sample, used, "the workers"}
	if (used+1)*transfer > work/used {
		longest.limit = "sending the graph"
	}
	for _, bound := range []projection{
		{transfer + float64(largest)*p.sample, used, "the longest shard"},
		{float64(len(shards)) * c.shard.processor, used, "the coordinator's calls"},
	} {
		if bound.seconds > longest.seconds {
			longest = bound
		}
	}
	start := c.job.clock + p.bytes*c.byteTaken.clock + p.load + float64(references)*p.sample/threads
	if start > longest.seconds {
		longest.limit = "starting"
	}
	longest.seconds += start
	return longest
}

// efficiency is the share of the workers' time that goes to the samples.
func (p profile) efficiency(seconds float64, workers int) string {
	return rig.Figure(100*float64(p.job.Settings().Samples)*p.sample/(seconds*float64(workers*threads))) + "%"
}

func printProjections() {
	table := rig.NewTable(fmt.Sprintf("A projection, for workers of %d threads and %g Gbit/s", threads, 8*networkRate/1e9),
		"Test", "One worker", "Workers", "Of which help", "Time", "Efficiency", "Limited by")
	for _, j := range []job{
		{"configuration", multigraph, 1e5, 9_999, nil},
		{"configuration", graph.Space{}, 1e5, 999_999, nil},
		{"configuration", multigraph, 1e7, 99_999, nil},
	} {
		if !rig.Wanted("Cluster: projection", max(j.edges, 1e6)) {
			continue
		}
		p := measureProfile(j)
		for _, workers := range []int{100, 1000} {
			at := p.project(workers)
			table.Row(j.String(), seconds(p.project(1).seconds), fmt.Sprint(workers), fmt.Sprint(at.workers),
				seconds(at.seconds), p.efficiency(at.seconds, workers), at.limit)
		}
	}
}

// printTrials sets the formula against a real coordinator, with mock workers that wait instead of computing.
func printTrials() {
	if !rig.Wanted("Cluster: mock workers", 1e6) {
		return
	}
	table := rig.NewTable("The projection, checked with mock workers", "Workers", "Samples", "Each takes", "Shards", "Projected", "Measured", "Efficiency")
	const samples = 39_999
	// Isolated nodes make its samples look as costly as the mocks pretend, and add nothing to send.
	edges := slices.Collect(workload.Graph(workload.Skewed(1e5), multigraph).All())
	request := mockRequest(rig.Must(graph.New(2e6, multigraph, edges)), samples)
	p, _ := newProfile(rig.Must(request.Prepare()).Job)
	for _, m := range []*mocks{{workers: 100, sample: 200 * time.Millisecond}, {workers: 1000, sample: 2 * time.Second}} {
		m.threads, p.sample = threads, m.sample.Seconds()
		h := startHead(true)
		defer h.stop()
		stop := m.join(h)
		took := rig.Once(func() { rig.Must(h.Test(ctx, request, nil)) })
		stop()
		h.stop()
		table.Row(fmt.Sprint(m.workers), fmt.Sprint(samples), seconds(p.sample), fmt.Sprint(m.shards.Load()),
			seconds(p.project(m.workers).seconds), seconds(took), p.efficiency(took, m.workers))
	}
}
