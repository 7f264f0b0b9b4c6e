package diagnosis

import (
	"iter"
	"math"
	"math/bits"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/bfs"
	"github.com/graphspace/graphspace/pkg/graph"
)

// profileSteps is the work after which a distribution takes in no more nodes.
const profileSteps = 4_000_000

// Profile is a graph's distributions of shared partners and of distances, without
// regard to direction, weights or loops. Each is counted from every node of a
// small graph, and from evenly spread nodes of a large one. Its zero value is
// ready for Reset, and it is not safe for concurrent use.
type Profile struct {
	links  graph.Adjacency // without repeats
	search bfs.Search
	reach  []bfs.Reach
	marks  []uint32
	found  []uint32
}

// Counts is a distribution over ordered pairs of nodes.
type Counts struct {
	Pairs   []int64 // by value
	Sources int     // the nodes from which they were counted
}

func (c *Counts) add(value int, pairs int64) {
	for len(c.Pairs) <= value {
		c.Pairs = append(c.Pairs, 0)
	}
	c.Pairs[value] += pairs
}

// Reset points the profile at g.
func (p *Profile) Reset(g *graph.Graph) {
	degrees := array.Zeroed(p.marks, g.Nodes())
	for u := range degrees {
		for _, w := range g.Row(u) {
			if int(w) != u {
				degrees[u]++
				degrees[w]++
			}
		}
	}
	bfs.Symmetrise(&p.links, g, degrees)
	p.marks = array.Zeroed(degrees, g.Nodes())
	if !g.Space.Directed {
		return
	}
	// A mutual pair is now listed twice in each row.
	offsets, targets, kept := p.links.Offsets, p.links.Targets, uint32(0)
	for u := range uint32(g.Nodes()) {
		row := p.links.Row(u)
		offsets[u] = kept
		for _, w := range row {
			if p.marks[w] != u+1 {
				p.marks[w], targets[kept] = u+1, w
				kept++
			}
		}
	}
	offsets[g.Nodes()] = kept
	clear(p.marks)
}

// scattered yields all nodes, in strides of the golden ratio, so that those up to
// any point are evenly spread.
func scattered(nodes int) iter.Seq[uint32] {
	coprime := func(a, b int) bool {
		for b != 0 {
			a, b = b, a%b
		}
		return a == 1
	}
	stride := int(float64(nodes)/math.Phi) + 1
	for nodes > 0 && !coprime(stride, nodes) {
		stride++
	}
	return func(yield func(uint32) bool) {
		for i, u := 0, nodes/2; i < nodes && yield(uint32(u)); i++ {
			u = (u + stride) % nodes
		}
	}
}

// SharedPartners counts pairs by their common neighbours: the linked pairs, or
// else all that have one.
func (p *Profile) SharedPartners(linked bool) (c Counts) {
	steps := 0
	for u := range scattered(len(p.marks)) {
		found := p.found[:0]
		for _, v := range p.links.Row(u) {
			for _, w := range p.links.Row(v) {
				p.marks[w]++
				if p.marks[w] == 1 {
					found = append(found, w)
				}
			}
			steps += len(p.links.Row(v))
		}
		others := found
		if linked {
			others = p.links.Row(u)
		}
		for _, w := range others {
			if w != u {
				c.add(int(p.marks[w]), 1)
			}
		}
		for _, w := range found {
			p.marks[w] = 0
		}
		p.found, c.Sources = found, c.Sources+1
		if steps > profileSteps {
			break
		}
	}
	return c
}

// Distances counts the connected pairs by the length of their shortest path.
func (p *Profile) Distances() (c Counts) {
	nodes, steps := len(p.marks), 0
	count := func(distance int, frontier []bfs.Visit) {
		var pairs int
		for _, f := range frontier {
			pairs, steps = pairs+bits.OnesCount64(f.Sources), steps+len(p.links.Row(f.Node))
		}
		if distance > 0 {
			c.add(distance, int64(pairs))
		}
	}
	// Where paths are long, every source costs a pass over the edges.
	width := min(max(8*profileSteps/max(len(p.links.Targets), 1), 8), bfs.Width)
	p.reach = array.Zeroed(p.reach, nodes)
	sources := make([]uint32, 0, bfs.Width)
	for u := range scattered(nodes) {
		sources, c.Sources = append(sources, u), c.Sources+1
		if len(sources) < width && c.Sources < nodes {
			continue
		}
		p.search.Run(&p.links, sources, p.reach, count)
		sources, steps = sources[:0], steps+nodes
		if steps > profileSteps {
			break
		}
	}
	return c
}
