// Command compare times graphspace beside its peers, and prints the ratios as
// Markdown. Run it through bench/run, which installs the peers.
package main

import (
	"bytes"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"
)

var (
	peersDir   = flag.String("peers", "", "the directory of the peers' environments")
	graphspace = flag.String("graphspace", "graphspace", "the binary to time")
	only       = flag.String("only", "", "time only the work whose name matches this regular expression")
	largest    = flag.Float64("largest", 1e7, "skip graphs with more edges than this")
	scratch    string
)

//go:embed peers.py
var peersScript string

func main() {
	log.SetFlags(0)
	flag.Parse()
	wanted := must(regexp.Compile(*only)).MatchString
	scratch = must(os.MkdirTemp("", "graphspace-bench"))
	defer func() { check(os.RemoveAll(scratch)) }()

	fmt.Print("| Work | Edges | graphspace, ns an edge | Peers, ns an edge | Ratio to the fastest | Target |\n|---|---|---|---|---|---|\n")
	for _, r := range rows {
		for i, m := range sizes[:len(r.targets)] {
			if wanted(r.name) && float64(m) <= *largest && r.targets[i] > 0 {
				r.print(m, r.targets[i])
			}
		}
	}
	fmt.Print("\n| Work | Time | Against | Time | Ratio | Target |\n|---|---|---|---|---|---|\n")
	for _, c := range costs {
		if wanted(c.name) && float64(c.edges) <= *largest {
			c.print()
		}
	}
}

// must ends the run on an error, by a panic so that the scratch files are removed.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// fastest returns the seconds of one run, from the best of at least three
// batches over at least a second, as peers.py does. It stops early after a minute.
func fastest(run func()) float64 {
	best := math.Inf(1)
	for batches, start := 0, time.Now(); batches < 3 && time.Since(start) < time.Minute || time.Since(start) < time.Second; batches++ {
		runs, before := 0, time.Now()
		for ; runs == 0 || time.Since(before) < 20*time.Millisecond; runs++ {
			run()
		}
		best = min(best, time.Since(before).Seconds()/float64(runs))
	}
	return best
}

// oneThread keeps the garbage collector on the timed thread too.
func oneThread(run func()) float64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	runtime.GC()
	return fastest(run)
}

var peerTimes = make(map[string]float64)

func peerTime(work, peer, file string, m int) float64 {
	key := work + peer + file
	if peerTimes[key] == 0 {
		environment := "main"
		if peer == "networkit" {
			environment = peer
		}
		cmd := exec.Command(filepath.Join(*peersDir, environment, "bin", "python"), "-W", "ignore", "-c", peersScript, work, peer, file, strconv.Itoa(m))
		cmd.Env, cmd.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"), os.Stderr
		peerTimes[key] = must(strconv.ParseFloat(string(bytes.TrimSpace(must(cmd.Output()))), 64))
	}
	return peerTimes[key]
}

func (r row) print(m int, target float64) {
	perEdge := func(seconds float64) float64 { return seconds * 1e9 / float64(m) / float64(max(r.repeats, 1)) }
	file := r.input.file(m)
	ours, best := oneThread(r.prepare(m, file)), math.Inf(1)
	var others []string
	for _, peer := range r.peers {
		seconds := peerTime(r.work, peer, file, m)
		best, others = min(best, seconds), append(others, peer+" "+figure(perEdge(seconds)))
	}
	fmt.Printf("| %s | 10^%.0f | %s | %s | %s× | %g×%s |\n", r.name, math.Log10(float64(m)),
		figure(perEdge(ours)), strings.Join(others, ", "), figure(best/ours), target, missed(best/ours < target))
}

func missed(short bool) string {
	if short {
		return ", missed"
	}
	return ""
}

// figure keeps three significant digits, without an exponent.
func figure(x float64) string {
	return strconv.FormatFloat(must(strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64)), 'f', -1, 64)
}
