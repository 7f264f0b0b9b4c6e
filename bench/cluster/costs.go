package main

import (
	"fmt"
	"sync"

	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

// cost is in seconds: of the coordinator's processor, and on the clock. The clock
// also has the client's and the mock workers' part, since they share the cores.
type cost struct{ processor, clock float64 }

func (c cost) less(other cost, times float64) cost {
	return cost{c.processor - times*other.processor, c.clock - times*other.clock}
}

func (c cost) per(count float64) cost { return cost{c.processor / count, c.clock / count} }

// costs is what a coordinator spends on one of each.
type costs struct{ shard, job, byteTaken, byteSent cost }

// withState is the costs that projections use.
var withState = sync.OnceValue(func() costs { return measureCosts(true) })

func printCosts() {
	if !rig.Wanted("Cluster: a coordinator's costs", 1e6) {
		return
	}
	bare, kept := measureCosts(false), withState()
	table := rig.NewTable("What a coordinator spends", "For each", "Processor", "Clock", "Processor, with `--state`", "Clock, with `--state`")
	row := func(name string, scale float64, bare, kept cost) {
		table.Row(name, rig.Figure(scale*bare.processor), rig.Figure(scale*bare.clock), rig.Figure(scale*kept.processor), rig.Figure(scale*kept.clock))
	}
	row("Shard, µs", 1e6, bare.shard, kept.shard)
	row("Job of 100 edges in 4 shards, ms", 1e3, bare.job, kept.job)
	row("Byte of input taken from a client, ns", 1e9, bare.byteTaken, kept.byteTaken)
	row("Byte of input sent to a worker, ns", 1e9, bare.byteSent, kept.byteSent)

	table = rig.NewTable("Where a coordinator saturates, computed for one core and `--state`", "Limit", "At")
	table.Row("Shards a second", rig.Figure(1/kept.shard.processor))
	table.Row(fmt.Sprintf("Workers of %d threads, on shards of 0.1 s; 1 s; 10 s", threads), fmt.Sprintf("%s; %s; %s",
		rig.Figure(0.1/threads/kept.shard.processor), rig.Figure(1.0/threads/kept.shard.processor), rig.Figure(10.0/threads/kept.shard.processor)))
	table.Row("Small jobs a second", rig.Figure(1/kept.job.processor))
	table.Row("Input sent, MB a second", rig.Figure(1e-6/kept.byteSent.processor))
}

func measureCosts(keepState bool) (c costs) {
	var idle cost
	// spend gives the mocks a job so many times, one after another, on a fresh coordinator.
	spend := func(m *mocks, g *graph.Graph, samples, times int) cost {
		h := startHead(keepState)
		defer h.stop()
		stop := m.join(h)
		clock := rig.Once(func() {
			for range times {
				rig.Must(h.Test(ctx, mockRequest(g, samples), nil))
			}
		})
		stop()
		return cost{h.stop().Seconds, clock}.less(idle, 1)
	}
	small, large := workload.Graph(workload.Skewed(100), multigraph), workload.Graph(workload.Skewed(1e6), multigraph)
	idle = spend(&mocks{workers: 1, threads: 1}, small, 0, 0)

	// Many nodes make samples look costly, so the shards are small.
	wide, many := rig.Must(graph.New(1e6, multigraph, []graph.Edge{{To: 1, Weight: 1}})), &mocks{workers: 1, threads: 128}
	c.shard = spend(many, wide, 19_999, 1).per(float64(many.shards.Load()))

	const jobs, largeJobs = 200, 5
	c.job = spend(&mocks{workers: 1, threads: 4}, small, 3, jobs).per(jobs)

	once, always := &mocks{workers: 1, threads: 4}, &mocks{workers: 1, threads: 4, forgetful: true}
	taking, sending := spend(once, large, 19, largeJobs), spend(always, large, 19, largeJobs)
	size := float64(once.bytes.Load())
	c.byteSent = sending.less(taking, 1).per(float64(always.bytes.Load()) - size)
	c.byteTaken = taking.less(c.job, largeJobs).less(c.byteSent, size).per(largeJobs * size)
	return c
}

func mockRequest(g *graph.Graph, samples int) *gof.Request {
	return rig.Must(gof.NewRequest(&graph.Network{Graph: g}, gof.Options{Model: "er", Statistics: []string{"edev"}, Samples: samples, Alpha: 0.25}))
}
