package mdl

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// maxBlocks bounds the search, whose memory is quadratic in the number of blocks.
const maxBlocks = 2048

// Problem is a graph to partition. It is sorted, and has an edge.
type Problem struct {
	Graph           *graph.Graph
	Sides           []uint8 // nil unless bipartite
	DegreeCorrected bool
	Count           int // of blocks, from the number of sides to that of nodes; or 0 to choose it
	Seed            uint64
	Threads         int
}

// chain is one run of the search.
type chain struct {
	*state
	ctx     context.Context
	rng     random.Stream
	count   int
	threads int
	order   []uint32 // of a sweep
	rivals  []uint32 // each node's second choice of block
	rests   []uint8  // sweeps until each node's next visit

	best, before snapshot

	candidates, members []uint32
	options             []option
	mergers             []merger
	ranked              []scored
	marks               []float32
	spins               []spin
}

func newChain(ctx context.Context, net *network, p Problem, index int) *chain {
	n := len(net.nodes)
	c := &chain{state: newState(net), ctx: ctx, rng: random.For(p.Seed, random.Fitting, index), count: min(p.Count, maxBlocks), threads: p.Threads,
		order: make([]uint32, n), rivals: graph.Make[uint32](n), rests: make([]uint8, n), marks: make([]float32, n<<net.shift)}
	for u := range c.order {
		c.order[u] = uint32(u)
	}
	c.best.length = math.Inf(1)
	c.record()
	return c
}

// Search returns each node's block.
func Search(ctx context.Context, p Problem) ([]uint32, error) {
	c := newChain(ctx, newNetwork(p), p, 0)
	c.run()
	lastWork = c.work
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.restore(&c.best)
	return c.peel(p.Count), nil
}

// peel makes up a count of blocks that is beyond the search, by giving the nodes
// of highest degree a block each.
func (c *chain) peel(count int) []uint32 {
	missing, next := count-len(c.used), uint32(len(c.blocks))
	if missing <= 0 {
		return c.blockOf
	}
	degree := func(u uint32) int64 { return c.nodes[u].ends[0] + c.nodes[u].ends[1] }
	slices.SortStableFunc(c.order, func(u, v uint32) int { return cmp.Compare(degree(v), degree(u)) })
	for _, u := range c.order {
		if b := &c.blocks[c.blockOf[u]]; missing > 0 && b.size > 1 {
			c.blockOf[u] = next
			b.size, missing, next = b.size-1, missing-1, next+1
		}
	}
	return c.blockOf
}

// record keeps the partition if it is allowed and the best so far.
func (c *chain) record() {
	if c.length < c.best.length-negligible && (c.count == 0 || c.count == len(c.used)) {
		c.save(&c.best)
	}
}

func (c *chain) run() {
	n := len(c.nodes)
	budget := int64(pBudget * (float64(len(c.arcs)) + 4*float64(n)))
	first := max(min(int(pK0*math.Sqrt(float64(c.edges))), int(pKMax), n), min(2*c.count, n, maxBlocks))
	c.divide(first, int(pSteps), false)
	c.descend()
	trace(c, "first")
	for c.ctx.Err() == nil {
		before := c.best.length
		c.restore(&c.best)
		c.divide(max(int(pGrow*float64(len(c.used))), 4), int(pSteps), c.shift == 1 && c.rng.Coin())
		c.descend()
		trace(c, "grow")
		if c.best.length >= before-pGrowTol*math.Abs(before) {
			break
		}
	}
	c.restore(&c.best)
	start := c.work
	for failures := 0; c.work < start+budget && failures < int(pPatience) && c.ctx.Err() == nil; failures++ {
		before := c.best.length
		for range max(int(pTrials*float64(len(c.used))), 2) {
			c.trial()
			c.record()
		}
		trace(c, "trials")
		c.anneal(pT*(1-pCool*float64(c.work-start)/float64(budget)), int(pAnneal))
		c.record()
		trace(c, "anneal")
		if c.best.length < before-0.01 {
			failures = -1
		}
		if c.length > c.best.length+pBack {
			c.restore(&c.best)
		}
	}
	c.restore(&c.best)
	c.quench(5, 256)
	c.record()
}

// descend merges blocks a few at a time, with sweeps between, until it is past the best number.
func (c *chain) descend() {
	least, at := math.Inf(1), 0
	for c.ctx.Err() == nil {
		c.fill()
		c.anneal(pDescT, int(pDescSweeps))
		c.record()
		trace(c, "  level")
		blocks := len(c.used)
		if c.length < least {
			least, at = c.length, blocks
		}
		if least < 0 && c.count == 0 && float64(blocks) < pPast*float64(at) {
			return
		}
		if !c.shrink(max(int(float64(blocks)*pRatio), c.count, 1), -negligible) &&
			!c.shrink(max(min(int(float64(blocks)*pForced), blocks-1), c.count, 1), math.Inf(1)) {
			return
		}
	}
}

// fill splits blocks until there are as many as were asked for.
func (c *chain) fill() {
	for len(c.used) < c.count {
		if r := c.someone(c.used); c.blocks[r].size > 1 {
			c.split(r)
		}
	}
}

// trial changes a few blocks, lets their nodes settle, and goes back unless that was of use.
func (c *chain) trial() {
	c.save(&c.before)
	r := c.someone(c.used)
	kind := c.rng.Float64()
	if kind >= pSplit {
		m := c.bestMerger(r, int(pMergeAll))
		if u := c.someone(c.blocks[r].members); c.rng.Coin() {
			if t := c.rivals[u]; t != r && c.blocks[t].size > 0 && c.blocks[t].side == c.blocks[r].side {
				m.into = t
			}
		}
		if m.into == r {
			return
		}
		c.members = append(append(c.members[:0], c.blocks[r].members...), c.blocks[m.into].members...)
		c.merge(r, m.into, math.Inf(1))
		r = m.into
	}
	if kind < pSplit+pResplit || len(c.used) < c.count {
		if kind >= pSplit+pResplit {
			r = c.someone(c.used)
		}
		if c.blocks[r].size > 1 && len(c.used) < maxBlocks {
			c.exchange(r, c.split(r), int(pExchange))
		}
	}
	if c.count > 0 {
		c.shrink(c.count, math.Inf(1))
	}
	if c.length < c.before.length+pHope*float64(len(c.members)) {
		c.roam(int(pRoam))
	}
	if c.length > c.before.length-pAccept*math.Log(c.rng.Float64()) || len(c.used) < c.count {
		c.restore(&c.before)
	}
}
