// Command compare times graphspace beside its peers, and prints the ratios as
// Markdown. Run it through bench/run, which installs the peers.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/bench/internal/rig"
)

//go:embed peers.py
var peersScript string

func main() {
	rig.Main(func() {
		t := rig.NewTable("Beside the peers", "Work", "Edges", "graphspace, ns an edge", "Peers, ns an edge", "Ratio to the fastest", "Target")
		for _, r := range rows {
			for i, m := range sizes[:len(r.targets)] {
				if rig.Wanted(r.name, m) && r.targets[i] > 0 {
					r.print(t, m, r.targets[i])
				}
			}
		}
		t = rig.NewTable("Whole jobs", "Work", "Time", "Against", "Time", "Ratio", "Target")
		for _, c := range costs {
			if rig.Wanted(c.name, c.edges) {
				c.print(t)
			}
		}
	})
}

var peerTimes = make(map[string]float64)

func peerTime(work, peer, file string, m int) float64 {
	key := work + peer + file
	if peerTimes[key] == 0 {
		environment := "main"
		if peer == "networkit" {
			environment = peer
		}
		output := rig.Must(rig.Peer(environment, "python", "-c", peersScript, work, peer, file, strconv.Itoa(m)).Output())
		peerTimes[key] = rig.Must(strconv.ParseFloat(string(bytes.TrimSpace(output)), 64))
	}
	return peerTimes[key]
}

func (r row) print(t *rig.Table, m int, target float64) {
	perEdge := func(seconds float64) string {
		return rig.Figure(seconds * 1e9 / float64(m) / float64(max(r.repeats, 1)))
	}
	file := r.input.file(m)
	ours, best := rig.OneThread(r.prepare(m, file)), math.Inf(1)
	var others []string
	for _, peer := range r.peers {
		seconds := peerTime(r.work, peer, file, m)
		best, others = min(best, seconds), append(others, peer+" "+perEdge(seconds))
	}
	t.Row(r.name, rig.Power(m), perEdge(ours), strings.Join(others, ", "), rig.Figure(best/ours)+"×", fmt.Sprintf("%g×%s", target, rig.Missed(best/ours < target)))
}
