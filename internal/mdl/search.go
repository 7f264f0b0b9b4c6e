package mdl

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/kmeans"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// maxBlocks bounds the search, whose memory is quadratic in the number of blocks.
const maxBlocks = 4096

// Effort is counted in steps of work, of a nanosecond or two, and never by the clock.
const (
	restartWork = 2e7 // no fresh start comes after so much
	agreement   = 3   // so many starts with the same best length end the search
	sameLength  = 0.01
)

// budget is the work after which no more improvements are tried. A large graph
// gets less for each arc, since its blocks are clearer. Degrees make each step dearer.
func budget(net *network) int64 {
	size := int64(len(net.arcs) + 2*len(net.nodes))
	extra := int64(300)
	if net.corrected {
		extra = 1500
	}
	return max(1000*size+extra*min(size, 100_000), 6e6)
}

// Problem is a graph to partition. The graph is checked, sorted, and has an edge.
type Problem struct {
	Graph *graph.Graph
	Sides []uint8 // nil unless bipartite; no block then has nodes of both sides
	// DegreeCorrected asks for blocks that explain the edges given the degrees.
	DegreeCorrected bool
	Count           int // of blocks, from the number of sides to that of nodes; or 0 to choose it
	Seed            uint64
	Threads         int // the partition does not depend on it
}

// searcher is a partition, with what it takes to improve it.
type searcher struct {
	*state
	ctx       context.Context
	rng       random.Stream
	count     int // the blocks that there must be, or 0
	threads   int
	budget    int64      // of work
	deadline  int64      // the budget, or more while much is being saved
	order     []uint32   // of a sweep
	runnersUp []uint32   // each node's second choice of block
	skips     []uint8    // sweeps until each node's next visit
	clustered bool       // moving clusters is of use, or too cheap to matter
	best      checkpoint // since the last fresh start

	// Scratch memory. The marks are 0 between uses.
	before              checkpoint
	candidates, members []uint32
	options             []option
	mergers             []merger
	ranked              []scored
	marks               []float32
	allPacked           []packed
	directions          []direction
	points              []kmeans.Point
}

func newSearcher(ctx context.Context, p Problem, geometric bool) *searcher {
	n, net := p.Graph.Nodes(), newNetwork(p, geometric)
	s := &searcher{
		state: newState(net), ctx: ctx, rng: random.For(p.Seed, random.Fitting, 0), count: min(p.Count, maxBlocks), threads: p.Threads,
		budget: budget(net), deadline: budget(net), clustered: len(net.arcs) < 100_000,
		order: make([]uint32, n), runnersUp: array.Make[uint32](n), skips: make([]uint8, n), marks: array.Make[float32](n << net.shift),
	}
	for u := range s.order {
		s.order[u] = uint32(u)
	}
	// Shuffling only within runs lets a sweep read the graph from the cache.
	for run := range slices.Chunk(s.order, 512) {
		s.rng.Shuffle(run)
	}
	return s
}

// Search returns each node's block, in a partition of short description length.
// Unless the count is fixed it is no longer than with one block, or one a side.
func Search(ctx context.Context, p Problem) ([]uint32, error) {
	s := newSearcher(ctx, p, false)
	var coarsest checkpoint
	s.save(&coarsest)
	if p.Count == len(s.used) {
		return coarsest.blockOf, nil
	} else if p.Count == len(s.nodes) {
		return s.order, nil
	}
	best := s.run(&coarsest)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if p.Count > 0 {
		s.restore(&best)
		return s.addSingletons(p.Count), nil
	}
	var rival []uint32
	if len(s.nodes) > maxBlocks && 2*len(s.used) > maxBlocks {
		rival = s.order // weights so heavy may be best stated with a block for each node
	} else if doubt := 100 + 1e-6*float64(s.edges); best.length < 0 && best.length > -doubt {
		rival = coarsest.blockOf // the running length approximates q, and gathers rounding
	}
	if rival != nil && Length(p.Graph, rival, p.DegreeCorrected) <= Length(p.Graph, best.blockOf, p.DegreeCorrected) {
		return rival, nil
	}
	return best.blockOf, nil
}

// run starts afresh until enough starts agree, or the work is spent. Only small graphs get a second start.
func (s *searcher) run(coarsest *checkpoint) checkpoint {
	best := checkpoint{length: math.Inf(1)}
	for start, agreed := 0, 0; agreed < agreement && s.work <= min(s.budget*3/4, restartWork) && !s.stopped() || start == 0; start++ {
		s.restore(coarsest)
		s.best.length = math.Inf(1)
		s.record()
		s.initialise(start, coarsest)
		if start == 0 {
			s.extend(0.5)
		}
		s.improve()
		if s.best.length < best.length-sameLength {
			best, s.best, agreed = s.best, best, 1
		} else if s.best.length < best.length+sameLength {
			agreed++
		}
	}
	return best
}

// extend leaves at least a share of the budget to be spent, up to four budgets in all.
func (s *searcher) extend(share float64) {
	s.deadline = min(max(s.deadline, s.work+int64(share*float64(s.budget))), 4*s.budget)
}

func (s *searcher) stopped() bool { return s.ctx.Err() != nil }

// record keeps the partition if it is allowed, and the best so far.
func (s *searcher) record() {
	if s.length < s.best.length-negligible && (s.count == 0 || s.count == len(s.used)) {
		s.save(&s.best)
	}
}

// pick returns a random member of the list.
func (s *searcher) pick(list []uint32) uint32 { return list[s.rng.Below(uint64(len(list)))] }

// addSingletons makes up a count beyond maxBlocks, by giving the nodes of highest degree a block each.
func (s *searcher) addSingletons(count int) []uint32 {
	missing, next := count-len(s.used), uint32(len(s.blocks))
	if missing == 0 {
		return s.blockOf
	}
	slices.SortStableFunc(s.order, func(u, v uint32) int { return cmp.Compare(s.degree(v), s.degree(u)) })
	for _, u := range s.order {
		if b := &s.blocks[s.blockOf[u]]; missing > 0 && b.size > 1 {
			s.blockOf[u] = next
			b.size, missing, next = b.size-1, missing-1, next+1
		}
	}
	return s.blockOf
}
