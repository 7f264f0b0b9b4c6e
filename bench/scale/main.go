//go:build linux

// Command scale runs every feature of the command line on m edges and on ten times
// as many, and prints as Markdown how its processor time and its memory grow.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"

	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

var (
	graphspace = flag.String("graphspace", "graphspace", "the program to run")
	only       = flag.String("only", "", "run the features whose commands match")
)

// feature is a command, whose files are named in capitals, and the smaller number of edges.
type feature struct {
	command string
	edges   int
}

func features() (all []feature) {
	add := func(edges int, format string, choices ...string) {
		for _, choice := range choices {
			all = append(all, feature{fmt.Sprintf(format, choice), edges})
		}
	}
	add(1e5, "test HUBS --model %s", "er", "configuration", "ba", "configuration --directed", "configuration --multi")
	add(1e5, "test BLOCKS --model %s", "sbm", "dcsbm --nodes NODES --blocks block")
	add(1e4, "test BLOCKS --model %s", "sbm --refit", "ergm --nodes NODES --terms edges+nodematch(block)+gwesp(0.25)")
	add(1e4, "test BLOCKS --nodes NODES --directed --multi --model %s", "waxman", "gravity", "radiation --mass mass")
	add(1e4, "test TIMES --window 1 --model %s", "dynamic-sbm", "stergm")
	add(1e5, "blocks BLOCKS --infer %s", "mdl", "em", "spectral", "modularity")
	add(1e5, "distance HUBS BLOCKS --metric %s", "edit", "spectral", "spectral-laplacian", "deltacon", "resistance")
	add(1e5, "describe %s", "HUBS", "HUBS --directed")
	add(1e4, "%s", "edev HUBS --model configuration", "compare BLOCKS")
	return all
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	check(err)
	dir, err := os.MkdirTemp("", "graphspace-scale")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	fmt.Print("| Command | Edges | Seconds | At ten times the edges | Ratio | MiB then |\n|---|---|---|---|---|---|\n")
	for _, f := range features() {
		if pattern.MatchString(f.command) {
			small, _ := run(f.command, dir, f.edges)
			large, memory := run(f.command, dir, 10*f.edges)
			fmt.Printf("| `%s` | 10^%.0f | %.3g | %.3g | %.0f | %d |\n", f.command, math.Log10(float64(f.edges)), small, large, large/small, memory>>10)
		}
	}
}

// run returns the seconds of processor time, and the peak memory in KiB.
func run(command, dir string, edges int) (seconds float64, memory int64) {
	args := strings.Fields(command)
	for i, arg := range args {
		if write, ok := writers[arg]; ok {
			args[i] = file(filepath.Join(dir, fmt.Sprint(arg, edges, ".csv")), edges, write)
		}
	}
	if args[0] == "test" || args[0] == "compare" {
		args = append(args, "--samples", "19", "--alpha", "0.05", "--references", "10")
	}
	for _, pair := range [][2]string{{"--directed", "--undirected"}, {"--multi", "--simple"}} {
		if !strings.Contains(command, pair[0]) {
			args = append(args, pair[1])
		}
	}
	cmd := exec.Command(*graphspace, append(args, "--no-loops")...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOMAXPROCS=1"), os.Stderr
	if cmd.Run() != nil {
		return math.NaN(), 0
	}
	return (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
}

var writers = map[string]func(w *bufio.Writer, edges int){
	"HUBS":   func(w *bufio.Writer, edges int) { writePairs(w, workload.Skewed(edges), 0) },
	"BLOCKS": func(w *bufio.Writer, edges int) { writePairs(w, workload.Planted(edges), 0) },
	// Each edge lasts for two of five snapshots.
	"TIMES": func(w *bufio.Writer, edges int) { writePairs(w, workload.Planted(edges/2), 5) },
	"NODES": func(w *bufio.Writer, edges int) {
		rng := random.For(1, random.Output, 0)
		fmt.Fprintln(w, "id,block,x,y,mass")
		for u, r := range workload.Blocks(edges) {
			fmt.Fprintf(w, "%d,%d,%g,%g,%g\n", u, r, float64(r%3)+rng.Float64(), float64(r/3)+rng.Float64(), 1+rng.Float64())
		}
	},
}

func writePairs(w *bufio.Writer, pairs []graph.Pair, snapshots int) {
	if snapshots == 0 {
		fmt.Fprintln(w, "source,target")
	} else {
		fmt.Fprintln(w, "source,target,time")
	}
	for i, p := range pairs {
		row := strconv.Itoa(int(p.From())) + "," + strconv.Itoa(int(p.To()))
		if snapshots == 0 {
			fmt.Fprintln(w, row)
		} else {
			fmt.Fprintf(w, "%s,%d\n%[1]s,%[3]d\n", row, i%snapshots, (i+1)%snapshots)
		}
	}
}

// file writes the path unless it exists, and returns it.
func file(path string, edges int, write func(*bufio.Writer, int)) string {
	if _, err := os.Stat(path); err == nil {
		return path
	}
	f, err := os.Create(path)
	check(err)
	w := bufio.NewWriter(f)
	write(w, edges)
	check(w.Flush())
	check(f.Close())
	return path
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
