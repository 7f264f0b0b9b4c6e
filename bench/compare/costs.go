package main

import (
	"context"
	"fmt"

	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

// cost sets one piece of graphspace's work against another.
type cost struct {
	name, against string
	edges         int
	times         func(m int) (seconds, base float64)
	most          float64 // the highest ratio that meets the target, or 0 if there is none
}

var costs = []cost{
	monteCarlo("configuration", skewed, 1e3), monteCarlo("configuration", skewed, 1e5),
	monteCarlo("sbm", planted, 1e3), monteCarlo("sbm", planted, 1e5), monteCarlo("sbm", planted, 1e6),
	{"Command: SBM test, 10^7 edges, 9,999 samples", "a command that only reads it", 1e7, func(m int) (float64, float64) {
		file := planted.file(m)
		return rig.Fastest(rig.Command("test", file, "--blocks", blocksFile(m), "--model sbm --directed --multi --stat edev --samples 9999")),
			rig.Fastest(rig.Command("describe", file, "--directed --multi --stat max-degree"))
	}, 2},
	{"Command: 2 threads, 10^5 edges", "1 thread", 1e5, func(m int) (float64, float64) {
		const job = "--model configuration --directed --multi --samples 1999 --threads"
		return rig.Fastest(rig.Command("test", skewed.file(m), job, "2")), rig.Fastest(rig.Command("test", skewed.file(m), job, "1"))
	}, 1 / 1.85},
	{"Cluster: two 1-thread workers, 10^5 edges", "2 local threads", 1e5, onCluster("--model configuration --directed --multi --samples 14999"), 1.1},
	{"Cluster: default test, 10^3 edges", "2 local threads", 1e3, onCluster("--model configuration --directed --multi"), 0},
}

func (c cost) print(t *rig.Table) {
	seconds, base := c.times(c.edges)
	target := "-"
	if c.most > 0 {
		target = "at most " + rig.Figure(c.most) + rig.Missed(seconds/base > c.most)
	}
	t.Row(c.name, rig.Figure(seconds)+" s", c.against, rig.Figure(base)+" s", rig.Figure(seconds/base), target)
}

func monteCarlo(name string, in input, m int) cost {
	const samples, references = 999, 200
	return cost{fmt.Sprintf("Monte-Carlo EDEV: %s, %d edges", name, m), "drawing its 1,199 graphs", m, func(m int) (float64, float64) {
		net := &graph.Network{Graph: in.graph(m)}
		opts := gof.Options{
			Model: name, Blocks: workload.Blocks(m), Statistics: []string{shard.EDEV},
			Method: shard.MonteCarlo, Samples: samples, References: references,
		}
		return rig.OneThread(func() { rig.Must(gof.Test(context.Background(), net, opts)) }), (samples + references) * rig.OneThread(sample(name, in)(m, ""))
	}, 5}
}

// onCluster uses ports of its own, so as not to join a cluster that is running.
func onCluster(job string) func(int) (float64, float64) {
	const listen, gossip = "127.0.0.1:17840", "127.0.0.1:17841"
	return func(m int) (float64, float64) {
		worker := "--threads 1 --join " + gossip
		for _, args := range [][]string{{"coordinator", "--listen " + listen + " --gossip " + gossip}, {"worker", worker}, {"worker", worker}} {
			defer rig.Serve(args...)()
		}
		file := skewed.file(m)
		local := rig.Fastest(rig.Command("test", file, job, "--threads 2")) // the workers join meanwhile
		return rig.Fastest(rig.Command("test", file, job, "--coordinator", listen)), local
	}
}
