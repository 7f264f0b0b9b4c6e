//go:build unix

// Command blocks prints the description lengths that the search for blocks
// reaches, and its CPU times on one thread, beside graph-tool's, as Markdown.
package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/internal/blocks"
	"github.com/graphspace/graphspace/pkg/graph"
)

const (
	seeds, peerRuns = 10, 5
	peerLargest     = 1e5 // pairs; a larger graph gets one run of ours and none of graph-tool's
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
	rig.Main(func() {
		runtime.GOMAXPROCS(1)
		t := rig.NewTable("Finding blocks", "Graph", "Edges", "Model", "Best run, nats (blocks)", "Worst run", "Time, ms",
			"graph-tool's best", "Its time, ms", "Our worst against its best", "Speed", "Planted blocks, nats")
		for _, in := range inputs {
			if rig.Wanted("Blocks: "+in.name, in.edges) && (in.file == "" || *rig.Data != "") {
				in.compare(t)
			}
		}
	})
}

func (in input) compare(t *rig.Table) {
	net, truth, err := in.load()
	rig.Check(err)
	small, count := net.Graph.Pairs() <= peerLargest, 1
	if small {
		count = seeds
	}
	for corrected, model := range []string{"sbm", "dcsbm"} {
		best, worst, seconds := summarise(ours(net, corrected == 1, count))
		beside, planted := make([]string, 4), ""
		if rig.HasPeers() && small {
			peer, _, peerSeconds := summarise(peers(net, corrected))
			excess, speed := worst.length/peer.length-1, peerSeconds/seconds
			beside = []string{
				peer.String(), rig.Figure(1e3 * peerSeconds), fmt.Sprintf("%+.2f%%%s", 100*excess, rig.Missed(excess > 0.002)),
				rig.Figure(speed) + "×" + rig.Missed(speed < 5 && net.Graph.Pairs() > 1000),
			}
		}
		if truth != nil {
			planted = fmt.Sprintf("%.1f", blocks.DescriptionLength(net.Graph, truth, corrected == 1))
		}
		own := []string{in.name, fmt.Sprint(net.Graph.Edges()), model, best.String(), worst.String(), rig.Figure(1e3 * seconds)}
		t.Row(slices.Concat(own, beside, []string{planted})...)
	}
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
	rig.Check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func ours(net *graph.Network, corrected bool, count int) (runs []run) {
	method := rig.Must(blocks.Lookup("mdl"))
	for seed := range uint64(count) {
		start := cpuTime()
		found := rig.Must(method.Infer(context.Background(), blocks.Problem{Graph: net.Graph, Sides: net.Sides, DegreeCorrected: corrected, Seed: seed + 1}))
		seconds := (cpuTime() - start).Seconds()
		runs = append(runs, run{blocks.DescriptionLength(net.Graph, found.Blocks, corrected), int(slices.Max(found.Blocks)) + 1, seconds})
	}
	return runs
}

func peers(net *graph.Network, corrected int) []run {
	var edges bytes.Buffer
	for _, side := range net.Sides {
		fmt.Fprint(&edges, side, " ")
	}
	fmt.Fprintln(&edges)
	for e := range net.Graph.All() {
		fmt.Fprintln(&edges, e.From, e.To, e.Weight)
	}
	directed, runs := 0, make([]run, peerRuns)
	if net.Graph.Space.Directed {
		directed = 1
	}
	arguments := strings.Fields(fmt.Sprint(net.Nodes(), directed, corrected, len(runs)))
	cmd := rig.Peer("main", "python", append([]string{"-c", peerScript}, arguments...)...)
	cmd.Stdin = &edges
	lines := bytes.NewReader(rig.Must(cmd.Output()))
	for i := range runs {
		rig.Must(fmt.Fscan(lines, &runs[i].length, &runs[i].blocks, &runs[i].seconds))
	}
	return runs
}
