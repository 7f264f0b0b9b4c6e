package graph

import (
	"math"
	"strconv"
	"time"
)

// Timeline says how a temporal network is cut into snapshots. Its graph stacks
// them: with n nodes, node u of snapshot t is node t·n + u, and no edge joins two
// snapshots. Whatever adds up over edges, as EDEV does, then adds up over time.
type Timeline struct {
	Snapshots int
	// Snapshot t has the times from Start + t·Window up to the next one's.
	Start, Window float64
	Dates         bool // times are seconds since 1970 in UTC, and were written as dates
}

// Len returns the number of snapshots, which is 1 for a nil timeline.
func (t *Timeline) Len() int {
	if t == nil {
		return 1
	}
	return t.Snapshots
}

// Label returns the time at which a snapshot starts, as a number or a date.
func (t *Timeline) Label(snapshot int) string {
	start := t.Start + float64(snapshot)*t.Window
	if t.Dates {
		return time.UnixMilli(int64(math.Round(1000 * start))).UTC().Format(time.RFC3339Nano)
	}
	return strconv.FormatFloat(start, 'g', 15, 64)
}

// Snapshot returns snapshot t of a graph that stacks so many.
func (g *Graph) Snapshot(t, snapshots int) *Graph {
	n := g.Nodes() / snapshots
	first, end := g.Offsets[t*n], g.Offsets[(t+1)*n]
	h := &Graph{Space: g.Space, Offsets: make([]uint32, n+1), Targets: make([]uint32, end-first)}
	for u := range h.Offsets {
		h.Offsets[u] = g.Offsets[t*n+u] - first
	}
	for i, v := range g.Targets[first:end] {
		h.Targets[i] = v - uint32(t*n)
	}
	if len(g.Weights) > 0 {
		h.Weights = g.Weights[first:end:end]
	}
	return h
}

// CheckStack reports whether g can be so many snapshots, stacked.
func (g *Graph) CheckStack(snapshots int) error {
	if snapshots < 1 || g.Nodes() < snapshots || g.Nodes()%snapshots != 0 {
		return Invalidf("%d nodes cannot be %d snapshots of the same nodes", g.Nodes(), snapshots)
	}
	n := uint32(g.Nodes() / snapshots)
	for e := range g.All() {
		if e.From/n != e.To/n {
			return Invalidf("the edge from node %d to node %d joins two snapshots", e.From, e.To)
		}
	}
	return nil
}
