// Package vem fits stochastic block models by variational EM, and chooses the
// number of blocks by the integrated classification likelihood (ICL).
//
// The model is that of Matias and Miele (arXiv:1506.07464): each node's block is a
// Markov chain, and given the blocks the pairs are independent. Connectivity is
// constant within a block, and free in each snapshot between blocks. With one
// snapshot that is the usual block model, or on two sides the latent block model.
package vem

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

const (
	// MaxChosen is the most blocks that ICL may choose.
	MaxChosen = 100
	// MaxCount is the most blocks that can be asked for.
	MaxCount = 500
	// maxCells bounds snapshots × blocks², the size of each table.
	maxCells = 4_000_000
)

// Absent is the block of a node that is not in a snapshot.
const Absent = ^uint32(0)

// Problem is a sorted graph to fit. Pairs are Bernoulli, or Poisson if the graph
// is a multigraph or the degrees are corrected for.
type Problem struct {
	Graph     *graph.Graph
	Snapshots int     // how many Graph stacks, each with an edge
	Sides     []uint8 // nil unless bipartite
	// DegreeCorrected scales a pair's mean by the degrees of its ends.
	DegreeCorrected bool
	// Absences lets a node without an edge in a snapshot be absent from it.
	Absences bool
	// Bursts lets counts be negative binomial, where ICL prefers that to Poisson.
	Bursts bool
	// Faint keeps more blocks than ICL would, if the edges leave no doubt of them. ICL
	// charges for every doubt about a node's block, and drops blocks that overlap.
	Faint   bool
	Count   int // the number of blocks, or 0 to choose it
	Seed    uint64
	Threads int // no bearing on the result
}

// Result is a fitted model. Blocks are numbered from 0, and none is empty.
type Result struct {
	Blocks []uint32 // the likeliest block of each node of the stacked graph, or Absent
	Sides  []uint8  // of each block
	ICL    float64
	// SteadyICL, unless 0, chose the blocks instead. It holds all connectivity constant.
	SteadyICL float64
	Faint     bool // ICL alone would have chosen fewer blocks
	// Dispersion is κ, where a count of mean μ has variance μ + κμ².
	Dispersion float64

	search *search
	best   candidate
}

// Fit searches for the blocks of highest ICL or, given their number, of highest
// variational bound. A sweep costs O(m·Q + n·Q²) at most, and less as blocks grow certain.
func Fit(ctx context.Context, p Problem) (*Result, error) {
	s := newSearch(newFit(newData(p)))
	if p.Count > s.most {
		return nil, graph.Invalidf("variational EM can fit at most %d blocks here, not %d; lower `block-count`", s.most, p.Count)
	}
	best, err := s.run(ctx)
	if err != nil {
		return nil, err
	}
	r := &Result{Faint: best.faint, Dispersion: max(best.dispersion, 0), search: s}
	if best.steady {
		r.SteadyICL = best.icl
	}
	r.best = best
	best.steady, best.timeVarying = false, true
	r.ICL = s.restore(best)
	r.Blocks, r.Sides = s.withAbsences(best.labels, nil), slices.Clone(s.side)
	return r, nil
}

// data is what a fit reads and never changes. Tables count ordered pairs, so an
// undirected edge is in them twice.
type data struct {
	Problem
	n          int         // the nodes of one snapshot
	directions []direction // out and in, or just one if undirected
	edgeless   []bool      // without an edge, and so perhaps absent
	half       float64
	loop       float64 // the ordered pairs that a node makes with itself

	pairCount float64 // the pairs of one snapshot
	constant  float64 // the part of the log-likelihood that no parameter touches
}

// direction is the edges that leave each node, or those that enter.
type direction struct {
	*graph.Adjacency
	degrees []int64 // nil unless they are corrected for
}

// scale is the factor that node v brings to the mean of its pairs.
func (w *direction) scale(v int) float64 {
	if w.degrees == nil {
		return 1
	}
	return float64(w.degrees[v])
}

func newData(p Problem) *data {
	g, space := p.Graph, p.Graph.Space
	d := &data{Problem: p, n: g.Nodes() / p.Snapshots, edgeless: make([]bool, g.Nodes()), half: 1}
	out, in := g.Adjacencies()
	d.directions = []direction{{Adjacency: out}, {Adjacency: in}}
	if p.DegreeCorrected {
		d.directions[0].degrees, d.directions[1].degrees = g.Degrees()
	}
	if !space.Directed {
		d.directions, d.half = d.directions[:1], 0.5
	}
	// In an undirected multigraph a loop is half as likely as another pair.
	halved := !space.Directed && d.counted()
	if space.Loops && halved {
		d.loop = 1
	} else if space.Loops {
		d.loop = 1 / d.half
	}
	for v := range uint32(g.Nodes()) {
		d.edgeless[v] = p.Absences && len(out.Row(v))+len(in.Row(v)) == 0
	}
	n := float64(d.n)
	d.pairCount = d.half * n * (n - 1)
	if p.Sides != nil {
		sizes := d.sideSizes()
		d.pairCount = 2 * d.half * float64(sizes[0]) * float64(sizes[1])
	} else if space.Loops {
		d.pairCount += n
	}
	for e := range g.All() {
		scale := d.directions[0].scale(int(e.From)) * d.opposite(0).scale(int(e.To))
		if halved && e.From == e.To {
			scale /= 2
		}
		d.constant += float64(e.Weight)*math.Log(scale) - random.LogFactorial(e.Weight)
	}
	return d
}

func (d *data) counted() bool { return d.Graph.Space.Multi || d.DegreeCorrected }

// opposite is direction k as its far ends see it.
func (d *data) opposite(k int) *direction { return &d.directions[len(d.directions)-1-k] }

func (d *data) sideOf(u int) uint8 {
	if d.Sides == nil {
		return 0
	}
	return d.Sides[u]
}

func (d *data) sideSizes() (sizes [2]int) {
	for u := range d.n {
		sizes[d.sideOf(u)]++
	}
	return sizes
}

// addScaled adds a·x to the start of dst. A short loop is quicker than a call.
func addScaled(dst []float64, a float64, x []float64) {
	dst = dst[:len(x)]
	if len(x) >= 12 {
		floats.AddScaled(dst, a, x)
		return
	}
	for i, value := range x {
		dst[i] += a * value
	}
}

// xlogy is x·ln y, and 0 where x is, or is only rounding.
func xlogy(x, y float64) float64 {
	if x <= 0 || y <= 0 {
		return 0
	}
	return x * math.Log(y)
}
