package mdl

import (
	"cmp"
	"math"
	"slices"
)

// divide cuts the blocks into about so many in all, by the structure that they leave unexplained.
func (c *chain) divide(blocks, steps int, flow bool) {
	spins := c.embed(steps, flow)
	used := slices.Clone(c.used)
	for _, r := range used {
		// Half the new blocks are shared equally, and half by size.
		size := c.blocks[r].size
		share := float64(blocks-len(used)) * (1/float64(len(used)) + float64(size)/float64(len(c.nodes))) / 2
		if parts := min(1+int(share+c.rng.Float64()), int(size), 1+maxBlocks-len(c.used)); parts > 1 && c.ctx.Err() == nil {
			c.cluster(r, parts, spins)
		}
	}
}

// scored is a node with a number to sort it by.
type scored struct {
	node  uint32
	score float32
}

// split moves some of block r, which has two nodes or more, to a new block that it returns.
func (c *chain) split(r uint32) uint32 {
	members, ranked := c.blocks[r].members, c.ranked[:0]
	kind := c.rng.Float64()
	switch {
	case kind < pDegree:
		way := c.rng.Below(uint64(1 + 2*c.shift))
		for _, u := range members {
			ends := c.nodes[u].ends
			ranked = append(ranked, scored{u, float32([3]int64{ends[0], ends[1], ends[0] + ends[1]}[way])})
		}
	default:
		ranked = c.likeness(c.someone(members), ranked)
	}
	c.ranked = ranked
	slices.SortFunc(ranked, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.node, b.node)) })
	c.work += int64(30 * len(ranked))
	share := c.rng.Float64() * pShare
	if kind < pDegree && c.rng.Coin() {
		share = 1 - share
	}
	home := c.vacancy()
	for _, s := range ranked[:1+int(share*float64(len(ranked)-1))] {
		c.move(s.node, home)
	}
	return home
}

// likeness scores the members of the pivot's block by the neighbours that they share with it.
func (c *chain) likeness(pivot uint32, ranked []scored) []scored {
	members := c.blocks[c.blockOf[pivot]].members
	marks := c.marks
	mark := func(value float32) {
		marks[pivot<<c.shift], marks[pivot<<c.shift|c.shift] = value, value
		for _, arc := range c.row(pivot) {
			marks[arc] = value
		}
	}
	mark(1)
	for _, u := range members {
		shared := marks[u<<c.shift] + marks[u<<c.shift|c.shift]
		for _, arc := range c.row(u) {
			shared += marks[arc]
		}
		ranked = append(ranked, scored{u, (shared + 0.5*float32(c.rng.Float64())) / float32(math.Sqrt(float64(len(c.row(u))+1)))})
		c.work += int64(len(c.row(u)))
	}
	mark(0)
	return ranked
}

// exchange lets the nodes of two blocks move between them.
func (c *chain) exchange(r, t uint32, sweeps int) {
	c.members = append(append(c.members[:0], c.blocks[r].members...), c.blocks[t].members...)
	c.rng.Shuffle(c.members)
	for range sweeps {
		before := c.length
		for _, u := range c.members {
			if c.blocks[c.blockOf[u]].size > 1 {
				c.liftNode(u)
				c.place(u, []uint32{r, t}, 0)
			}
		}
		if c.length > before-pExTol {
			return
		}
	}
}

// roam lets the nodes of the last exchange or merger move anywhere.
func (c *chain) roam(sweeps int) {
	for range sweeps {
		before := c.length
		for _, u := range c.members {
			c.visit(u, 0, int(pAll))
		}
		if c.length > before-pExTol {
			return
		}
	}
}
