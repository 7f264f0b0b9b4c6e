package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/shard"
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
		return fastest(command("test", file, "--blocks", blocksFile(m), "--model sbm --directed --multi --stat edev --samples 9999")),
			fastest(command("describe", file, "--directed --multi --stat max-degree"))
	}, 2},
	{"Command: 2 threads, 10^5 edges", "1 thread", 1e5, func(m int) (float64, float64) {
		const job = "--model configuration --directed --multi --samples 1999 --threads"
		return fastest(command("test", skewed.file(m), job, "2")), fastest(command("test", skewed.file(m), job, "1"))
	}, 1 / 1.85},
	{"Cluster: two 1-thread workers, 10^5 edges", "2 local threads", 1e5, onCluster("--model configuration --directed --multi --samples 14999"), 1.1},
	{"Cluster: default test, 10^3 edges", "2 local threads", 1e3, onCluster("--model configuration --directed --multi"), 0},
}

func (c cost) print() {
	seconds, base := c.times(c.edges)
	target := "-"
	if c.most > 0 {
		target = "at most " + figure(c.most) + missed(seconds/base > c.most)
	}
	fmt.Printf("| %s | %s s | %s | %s s | %s | %s |\n", c.name, figure(seconds), c.against, figure(base), figure(seconds/base), target)
}

func monteCarlo(name string, in input, m int) cost {
	const samples, references = 999, 200
	return cost{fmt.Sprintf("Monte-Carlo EDEV: %s, %d edges", name, m), "drawing its 1,199 graphs", m, func(m int) (float64, float64) {
		net := &graph.Network{Graph: in.graph(m)}
		opts := gof.Options{
			Model: name, Blocks: workload.Blocks(m), Statistics: []string{shard.EDEV},
			Method: shard.MonteCarlo, Samples: samples, References: references,
		}
		return oneThread(func() { must(gof.Test(context.Background(), net, opts)) }), (samples + references) * oneThread(sample(name, in)(m, ""))
	}, 5}
}

// command returns a run of the binary. An argument that starts with "--" may hold several words.
func command(args ...string) func() {
	return func() { check(process(args...).Run()) }
}

func process(args ...string) *exec.Cmd {
	cmd := exec.Command(*graphspace)
	for _, arg := range args {
		if strings.HasPrefix(arg, "--") {
			cmd.Args = append(cmd.Args, strings.Fields(arg)...)
		} else {
			cmd.Args = append(cmd.Args, arg)
		}
	}
	return cmd
}

// onCluster uses ports of its own, so as not to join a cluster that is running.
func onCluster(job string) func(int) (float64, float64) {
	const listen, gossip = "127.0.0.1:17840", "127.0.0.1:17841"
	return func(m int) (float64, float64) {
		worker := "--threads 1 --join " + gossip
		for _, args := range [][]string{{"coordinator", "--listen " + listen + " --gossip " + gossip}, {"worker", worker}, {"worker", worker}} {
			server := process(args...)
			check(server.Start())
			defer func() {
				check(server.Process.Signal(os.Interrupt))
				check(server.Wait())
			}()
		}
		file := skewed.file(m)
		local := fastest(command("test", file, job, "--threads 2")) // the workers join meanwhile
		return fastest(command("test", file, job, "--coordinator", listen)), local
	}
}
