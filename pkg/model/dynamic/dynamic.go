// Package dynamic holds the dynamic stochastic block model of Matias and Miele
// (arXiv:1506.07464). Each node's block follows a Markov chain, and given the
// blocks the pairs are independent: Bernoulli, or Poisson in a multigraph.
package dynamic

import (
	"context"
	"slices"

	"github.com/graphspace/graphspace/internal/blocks"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/vem"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Families are this package's rows of the table of models.
var Families = []ensemble.Family{{
	Name:     "dynamic-sbm",
	Summary:  "dynamic stochastic block model: nodes move between blocks from snapshot to snapshot",
	Temporal: true,
	Options:  []ensemble.Option{ensemble.BlockCount},
	OneWay:   func(ensemble.Options) bool { return true },
	Needs:    needs,
	Fit:      fit,
	Blank:    func() ensemble.Estimate { return new(Estimate) },
}}

const (
	// maxFitted bounds the nodes times the snapshots of a fit.
	maxFitted = 20_000_000
	// drawSweeps lets Gibbs sampling forget the likeliest paths.
	drawSweeps = 40
)

func needs(net *graph.Network, opts ensemble.Options) ([]string, error) {
	if err := blocks.CheckCount(opts.BlockCount, net.Nodes(), net.Sides != nil); err != nil {
		return nil, err
	}
	if n, snapshots := net.Nodes(), net.Timeline.Len(); n*snapshots > maxFitted || snapshots > maxCells/4 {
		return nil, graph.Invalidf("dynamic-sbm fits up to %d nodes × snapshots and %d snapshots, and there are %d × %d; use a longer `window`",
			maxFitted, maxCells/4, n, snapshots)
	}
	return nil, nil
}

func fit(ctx context.Context, task ensemble.Task) (ensemble.Estimate, error) {
	net, f := task.Network, ensemble.FrameOf(task.Network)
	nonEmpty, kept := withoutEmptyWindows(net.Graph, f.Nodes)
	result, err := vem.Fit(ctx, vem.Problem{
		Graph: nonEmpty, Snapshots: len(kept), Sides: net.Sides, Absences: true, Bursts: true, Faint: true,
		Count: task.Options.BlockCount, Seed: task.Seed, Threads: task.Threads,
	})
	if err != nil {
		return nil, err
	}
	if q := len(result.Sides); q*q*f.Timeline.Len() > maxCells {
		return nil, graph.Invalidf("%d blocks in %d snapshots are too many to keep; use a longer `window`, or a lower `block-count`", q, f.Timeline.Len())
	}
	draw, err := result.Draw(ctx, drawSweeps)
	if err != nil {
		return nil, err
	}
	e := conditionedOn(draw, net, kept)
	e.Initial, e.Transitions, e.Presence = draw.Initial, draw.Transitions, make([]float64, f.Timeline.Len())
	e.ICL, e.SteadyICL, e.Faint, e.Dispersion = result.ICL, result.SteadyICL, result.Faint, result.Dispersion
	if !slices.Equal(draw.Blocks, result.Blocks) {
		e.Likeliest = pathsOf(result.Blocks, kept, f)
	}
	for i, t := range kept {
		e.Presence[t] = draw.Presence[i]
	}
	if slices.Min(e.Presence) == 1 {
		e.Presence = nil
	}
	return e, nil
}

// conditionedOn returns the model whose samples keep the drawn paths, and the network's edge counts.
func conditionedOn(draw *vem.Draw, net *graph.Network, kept []int) *Estimate {
	f := ensemble.FrameOf(net)
	e := &Estimate{Paths: pathsOf(draw.Blocks, kept, f), FixedEdges: true}
	if f.Sides != nil {
		for _, side := range draw.Sides {
			e.BlockSides = append(e.BlockSides, int(side))
		}
	}
	e.Connectivity = connectivityOf(net.Graph, f, len(draw.Sides), stacked(e.Paths))
	return e
}

// withoutEmptyWindows returns the stack of the snapshots that have an edge, and lists them.
func withoutEmptyWindows(g *graph.Graph, n int) (nonEmpty *graph.Graph, kept []int) {
	to := make([]uint32, g.Nodes())
	for t := range g.Nodes() / n {
		if g.Offsets[t*n] == g.Offsets[(t+1)*n] {
			continue
		}
		for u := range n {
			to[t*n+u] = uint32(len(kept)*n + u)
		}
		kept = append(kept, t)
	}
	if len(kept)*n == g.Nodes() {
		return g, kept
	}
	return g.Relabel(to, len(kept)*n), kept
}

// pathsOf turns the blocks of the kept snapshots into a path for each node.
func pathsOf(blocks []uint32, kept []int, f ensemble.Frame) [][]int32 {
	paths := slices.Collect(slices.Chunk(slices.Repeat([]int32{absent}, f.Nodes*f.Timeline.Len()), f.Timeline.Len()))
	for v, r := range blocks {
		paths[v%f.Nodes][kept[v/f.Nodes]] = int32(r)
	}
	return paths
}

// stacked returns the block of each node of the stacked graph.
func stacked(paths [][]int32) []uint32 {
	blocks := make([]uint32, len(paths)*len(paths[0]))
	for u, path := range paths {
		for t, r := range path {
			blocks[t*len(paths)+u] = uint32(r)
		}
	}
	return blocks
}

// connectivityOf returns the connectivity of highest likelihood, given the blocks. Where a
// snapshot has no pairs to tell it by, it is that of all time.
func connectivityOf(g *graph.Graph, f ensemble.Frame, q int, blocks []uint32) Connectivity {
	l := layout{Frame: f, q: q}
	l.arrange(blocks)
	c := make(Connectivity, f.Timeline.Len())
	for t := range c {
		c[t] = slices.Collect(slices.Chunk(make([]float64, q*q), q))
	}
	for e := range g.All() {
		t, r, s := l.cellOf(e.From, e.To)
		c[t][r][s] += float64(e.Weight)
	}
	for r, s := range l.blockPairs() {
		var edges, pairs float64
		for t := range c {
			edges, pairs = edges+c[t][r][s], pairs+l.pairCount(t, r, s)
		}
		for t := range c {
			mean := edges / max(pairs, 0.5)
			if own := l.pairCount(t, r, s); r != s && own > 0 {
				mean = c[t][r][s] / own
			}
			c[t][r][s] = mean
			if !f.Space.Directed {
				c[t][s][r] = mean
			}
		}
	}
	return c
}
