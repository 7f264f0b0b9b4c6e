package main

import (
	"fmt"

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

// printCosts returns those of a coordinator that has --state.
func printCosts() costs {
	bare, kept := measureCosts(false), measureCosts(true)
	table := rig.NewTable("What a coordinator spends", "For each", "Processor", "Clock", "Processor, with `--state`", "Clock, with `--state`")
	row := func(name string, scale float64, bare, kept cost) {
		table.Row(name, rig.Figure(scale*bare.processor), rig.Figure(scale*bare.clock), rig.Figure(scale*kept.processor), rig.Figure(scale*kept.clock))
	}
	row("Shard, µs", 1e6, bare.shard, kept.shard)
	row("Job of 100 edges in 4 shards, ms", 1e3, bare.job, kept.job)
	row("Byte of input taken from a client, ns", 1e9, bare.byteTaken, kept.byteTaken)
	row("Byte of input sent to a worker, ns", 1e9, bare.byteSent, kept.byteSent)
	return kept
}

func measureCosts(keepState bool) (c costs) {
	var idle cost
	// spend gives the mocks a job so many times, one after another, on a fresh coordinator.
	spend := func(m *mocks, g *graph.Graph, samples, times int) cost {
		h := startHead(keepState)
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

func count(x float64) string { return fmt.Sprintf("%.0f", x) }
