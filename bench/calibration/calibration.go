// Package calibration measures how often the test rejects graphs of known origin.
package calibration

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// Every graph here has this size, and node u is in block u mod 3.
const (
	Nodes      = 60
	Edges      = 180
	blockCount = 3
)

// Clustered is a source that no model describes: a ring in which neighbours'
// neighbours are joined, with half of its edges moved at random.
const Clustered = "clustered"

// Study is a number of tests of one model, each on a fresh graph from one source.
type Study struct {
	Source  string // a model's name, or Clustered
	Space   graph.Space
	Trials  int
	Options gof.Options // its Model is fitted afresh to each graph
}

// PValues are those of a study's trials.
type PValues []float64

// Rejected counts the trials that reject at the level.
func (p PValues) Rejected(alpha float64) int {
	return len(slices.DeleteFunc(slices.Clone(p), func(p float64) bool { return p > alpha }))
}

// Excess is the chance of so many rejections or more, if the test holds the level.
func (p PValues) Excess(alpha float64) float64 {
	return distuv.Binomial{N: float64(len(p)), P: alpha}.Survival(float64(p.Rejected(alpha) - 1))
}

// Shortfall is the chance of so few rejections at the level or fewer, if this share of all graphs is rejected.
func (p PValues) Shortfall(share, alpha float64) float64 {
	return distuv.Binomial{N: float64(len(p)), P: share}.CDF(float64(p.Rejected(alpha)))
}

// Gap is the largest difference between a level that so many samples allow, and the
// share of trials that reject at it. It is 0 if the p-values are uniform.
func (p PValues) Gap(samples int) (gap float64) {
	for k := range samples {
		level := float64(k+1) / float64(samples+1)
		gap = max(gap, math.Abs(float64(p.Rejected(level))/float64(len(p))-level))
	}
	return gap
}

// Run runs the trials, on all cores.
func (s Study) Run(ctx context.Context) (PValues, error) {
	blocks := interleaved(Nodes, blockCount)
	// A clustered trial ignores the graph that it is given.
	family := s.Source
	if s.Source == Clustered {
		family = "er"
	}
	source, err := Counted(family, archetype(s.Space), blocks)
	if err != nil {
		return nil, err
	}
	pValues := make(PValues, s.Trials)
	return pValues, gof.Sample(ctx, source, s.Trials, gof.Options{Seed: 1}, func(i int, net *graph.Network) error {
		if s.Source == Clustered {
			net.Graph = ring(Nodes, s.Space, i)
		}
		opts := s.Options
		opts.Blocks, opts.Seed, opts.Threads = blocks, uint64(i), 1
		result, err := gof.Test(ctx, net, opts)
		if err == nil {
			pValues[i] = result.PValue
		}
		return err
	})
}

// Counted returns the model that fixes what the named family counts on g.
func Counted(name string, g *graph.Graph, blocks []uint32) (*model.Spec, error) {
	family, err := model.Lookup(name)
	if err != nil {
		return nil, err
	}
	return model.Fit(context.Background(), family, model.Task{Network: &graph.Network{Graph: g}, Blocks: blocks})
}

func interleaved(nodes, count int) []uint32 {
	blocks := make([]uint32, nodes)
	for u := range blocks {
		blocks[u] = uint32(u % count)
	}
	return blocks
}

// archetype is the graph that the sources are fitted to. Its degrees are
// unequal, and about 70% of its edges lie within blocks.
func archetype(space graph.Space) *graph.Graph {
	rng := random.For(1, random.Fitting, 0)
	node := func() uint32 { return uint32(Nodes * math.Pow(rng.Float64(), 1.7)) }
	return collect(space, func(int) (u, v uint32) {
		u, v = node(), node()
		if rng.Float64() < 0.6 {
			v += u%blockCount - v%blockCount
		}
		return u, v
	})
}

func ring(nodes int, space graph.Space, trial int) *graph.Graph {
	rng := random.For(2, random.Fitting, trial)
	return collectOn(nodes, nodes*Edges/Nodes, space, func(i int) (u, v uint32) {
		u = uint32(i % nodes)
		if rng.Coin() {
			return u, uint32(rng.Below(uint64(nodes)))
		}
		return u, (u + 1 + uint32(i/nodes)) % uint32(nodes)
	})
}

func collect(space graph.Space, edge func(i int) (u, v uint32)) *graph.Graph {
	return collectOn(Nodes, Edges, space, edge)
}

// collectOn asks for edge i until it gets one that the space allows.
func collectOn(nodes, edges int, space graph.Space, edge func(i int) (u, v uint32)) *graph.Graph {
	var list graph.EdgeList
	taken := make(map[graph.Pair]bool)
	for len(list.Singles) < edges {
		u, v := edge(len(list.Singles))
		if !space.Directed {
			u, v = min(u, v), max(u, v)
		}
		if (space.Loops || u != v) && (space.Multi || !taken[graph.PairOf(u, v)]) {
			list.Add(u, v, 1)
			taken[graph.PairOf(u, v)] = true
		}
	}
	g := new(graph.Graph)
	list.Build(g, nodes, space)
	g.Sort()
	return g
}
