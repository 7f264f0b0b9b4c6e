//go:build unix

// Command blocks prints the description lengths that the search for blocks
// reaches, and its CPU times on one thread, beside graph-tool's, as Markdown.
package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/graphspace/graphspace/pkg/blocks"
	"github.com/graphspace/graphspace/pkg/graph"
)

var (
	python      = flag.String("python", "", "a Python that has graph-tool; without it, only graphspace runs")
	data        = flag.String("data", "", "the directory of the published networks; without it, only planted graphs run")
	only        = flag.String("only", "", "run only the graphs whose name matches this regular expression")
	seeds       = flag.Int("seeds", 10, "runs of graphspace; one on graphs too large for graph-tool")
	peerRuns    = flag.Int("peer-runs", 5, "runs of graph-tool")
	largest     = flag.Float64("largest", 1e7, "skip planted graphs with more edges than this")
	peerLargest = flag.Float64("peer-largest", 1e5, "leave graph-tool out on graphs with more pairs than this")
)

//go:embed peer.py
var peerScript string

// run is the outcome of one search.
type run struct {
	length  float64
	blocks  int
	seconds float64
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	runtime.GOMAXPROCS(1)
	wanted, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("| Graph | Edges | Model | Best run, nats (blocks) | Worst run | Time, ms | graph-tool's best | Its time, ms | Our worst against its best | Speed | Planted blocks, nats |")
	fmt.Println(strings.Repeat("|---", 11) + "|")
	for _, in := range inputs {
		if wanted.MatchString(in.name) && float64(in.edges) <= *largest && (in.file == "" || *data != "") {
			if err := in.compare(); err != nil {
				log.Fatalf("%s: %v", in.name, err)
			}
		}
	}
}

func (in input) compare() error {
	net, truth, err := in.load()
	if err != nil {
		return err
	}
	small, count := float64(net.Graph.Pairs()) <= *peerLargest, 1
	if small {
		count = max(*seeds, 1)
	}
	for corrected, model := range []string{"sbm", "dcsbm"} {
		runs, err := ours(net, corrected == 1, count)
		if err != nil {
			return err
		}
		best, worst, seconds := summarise(runs)
		fmt.Printf("| %s | %d | %s | %v | %v | %.1f | ", in.name, net.Graph.Edges(), model, best, worst, 1e3*seconds)
		if *python == "" || !small {
			fmt.Print("| | | | ")
		} else if runs, err = peers(net, corrected); err != nil {
			return err
		} else {
			peer, _, peerSeconds := summarise(runs)
			fmt.Printf("%v | %.1f | %+.2f%% | %.1f× | ", peer, 1e3*peerSeconds, 100*(worst.length/peer.length-1), peerSeconds/seconds)
		}
		if truth != nil {
			fmt.Printf("%.1f ", blocks.DescriptionLength(net.Graph, truth, corrected == 1))
		}
		fmt.Println("|")
	}
	return nil
}

func (r run) String() string { return fmt.Sprintf("%.1f (%d)", r.length, r.blocks) }

func summarise(runs []run) (best, worst run, meanSeconds float64) {
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.length, b.length) })
	for _, r := range runs {
		meanSeconds += r.seconds / float64(len(runs))
	}
	return runs[0], runs[len(runs)-1], meanSeconds
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func ours(net *graph.Network, corrected bool, count int) (runs []run, err error) {
	method, err := blocks.Lookup("mdl")
	if err != nil {
		return nil, err
	}
	for seed := range uint64(count) {
		start := cpuTime()
		found, err := method.Infer(context.Background(), blocks.Problem{Graph: net.Graph, Sides: net.Sides, DegreeCorrected: corrected, Seed: seed + 1})
		if err != nil {
			return nil, err
		}
		seconds := (cpuTime() - start).Seconds()
		runs = append(runs, run{blocks.DescriptionLength(net.Graph, found.Blocks, corrected), int(slices.Max(found.Blocks)) + 1, seconds})
	}
	return runs, nil
}

func peers(net *graph.Network, corrected int) ([]run, error) {
	var edges bytes.Buffer
	for _, side := range net.Sides {
		fmt.Fprint(&edges, side, " ")
	}
	fmt.Fprintln(&edges)
	for e := range net.Graph.All() {
		fmt.Fprintln(&edges, e.From, e.To, e.Weight)
	}
	directed, runs := 0, make([]run, max(*peerRuns, 1))
	if net.Graph.Space.Directed {
		directed = 1
	}
	arguments := strings.Fields(fmt.Sprint(net.Nodes(), directed, corrected, len(runs)))
	cmd := exec.Command(*python, append([]string{"-W", "ignore", "-c", peerScript}, arguments...)...)
	cmd.Stdin, cmd.Stderr, cmd.Env = &edges, os.Stderr, append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
	output, err := cmd.Output()
	for i, lines := 0, bytes.NewReader(output); i < len(runs) && err == nil; i++ {
		_, err = fmt.Fscan(lines, &runs[i].length, &runs[i].blocks, &runs[i].seconds)
	}
	return runs, err
}
