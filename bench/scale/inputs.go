package main

import (
	"bufio"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// arguments splits a command, and puts a file with so many edges for each name in capitals.
func arguments(command string, edges int) []string {
	args := strings.Fields(command)
	for i, arg := range args {
		if write, ok := writers[arg]; ok {
			args[i] = rig.File(fmt.Sprint(arg, edges, ".csv"), func(w *bufio.Writer) { write(w, edges) })
		} else if extension, ok := strings.CutPrefix(arg, "HUBS."); ok {
			args[i] = rig.File(fmt.Sprint(edges, arg), func(w *bufio.Writer) { workload.Write(w, extension, edges/10, workload.Skewed(edges)) })
		} else if strings.HasPrefix(arg, "OUT") {
			args[i] = rig.Path(arg)
		} else if name, ok := strings.CutPrefix(arg, "DATA/"); ok {
			args[i] = filepath.Join(*rig.Data, name)
		}
	}
	return args
}

var writers = map[string]func(w *bufio.Writer, edges int){
	"HUBS":   func(w *bufio.Writer, edges int) { writePairs(w, workload.Skewed(edges)) },
	"BLOCKS": func(w *bufio.Writer, edges int) { writePairs(w, workload.Planted(edges)) },
	// Each edge lasts for two of five snapshots.
	"TIMES": func(w *bufio.Writer, edges int) {
		fmt.Fprintln(w, "source,target,time")
		for i, p := range workload.Planted(edges / 2) {
			fmt.Fprintf(w, "%d,%d,%d\n%[1]d,%[2]d,%[4]d\n", p.From(), p.To(), i%5, (i+1)%5)
		}
	},
	"NODES": func(w *bufio.Writer, edges int) {
		rng := random.For(1, random.Output, 0)
		fmt.Fprintln(w, "id,block,x,y,mass")
		for u, r := range workload.Blocks(edges) {
			fmt.Fprintf(w, "%d,%d,%g,%g,%g\n", u, r, float64(r%3)+rng.Float64(), float64(r/3)+rng.Float64(), 1+rng.Float64())
		}
	},
	// DENSE, with weights spread evenly over nine orders of magnitude. On a sparse
	// graph they would fill every pair of a sample, whatever the pairs of the graph.
	"HEAVY": func(w *bufio.Writer, edges int) {
		rng := random.For(3, random.Output, 0)
		fmt.Fprintln(w, "source,target,weight")
		for range edges {
			u, v := dense(&rng, uint64(edges))
			fmt.Fprintf(w, "%d,%d,%.0f\n", u, v, math.Pow(1e9, rng.Float64()))
		}
	},
	// Half of the edges have an end on one of three nodes.
	"STARS": drawn(func(rng *random.Stream, edges uint64) (u, v uint64) {
		u, v = rng.Below(edges/3), rng.Below(edges/3)
		if rng.Coin() {
			u %= 3
		}
		return u, v
	}),
	// Half of the edges stay within blocks of twenty nodes.
	"TINY": drawn(func(rng *random.Stream, edges uint64) (u, v uint64) {
		u, v = rng.Below(edges/10), rng.Below(edges/10)
		if rng.Coin() {
			v = u - u%20 + v%20
		}
		return u, v
	}),
	"DENSE": drawn(dense),
	"URLS": func(w *bufio.Writer, edges int) {
		const id = "https://example.org/an/archive/of/long/names/that/differ/only/at/the/end/%d"
		fmt.Fprintln(w, "source,target")
		for _, p := range workload.Skewed(edges) {
			fmt.Fprintf(w, id+","+id+"\n", p.From(), p.To())
		}
	},
	"MODEL": func(w *bufio.Writer, edges int) {
		fmt.Fprintf(w, `{"model": "er", "directed": true, "multi": true, "loops": true, "nodes": %d, "edges": %d}`, edges/10, edges)
	},
}

// dense draws among as many undirected pairs as there are edges.
func dense(rng *random.Stream, edges uint64) (u, v uint64) {
	n := uint64(math.Sqrt(2 * float64(edges)))
	return rng.Below(n), rng.Below(n)
}

func drawn(pair func(rng *random.Stream, edges uint64) (u, v uint64)) func(*bufio.Writer, int) {
	return func(w *bufio.Writer, edges int) {
		rng, pairs := random.For(4, random.Output, 0), make([]graph.Pair, edges)
		for i := range pairs {
			u, v := pair(&rng, uint64(edges))
			pairs[i] = graph.PairOf(uint32(u), uint32(v))
		}
		writePairs(w, pairs)
	}
}

func writePairs(w *bufio.Writer, pairs []graph.Pair) {
	fmt.Fprintln(w, "source,target")
	for _, p := range pairs {
		fmt.Fprintf(w, "%d,%d\n", p.From(), p.To())
	}
}
