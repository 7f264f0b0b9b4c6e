package sparse

import (
	"cmp"
	"slices"
	"sort"

	"github.com/graphspace/graphspace/internal/random"
)

type edge struct {
	to     uint32
	weight float64
}

// elimination is a circuit from which nodes are being removed.
type elimination struct {
	edges      [][]edge  // with repeats, and edges to nodes that have been eliminated
	degrees    []int32   // the edges to nodes that remain
	grounds    []float64 // conductances to the ground
	eliminated []bool
	places     []int32 // 1 + a node's place in star, or 0
	star       []edge
	tails      []float64
	rng        random.Stream
}

// sampledFactor is the approximate Cholesky factor of Kyng and Sachdeva (2016).
// Removing a node should join all its neighbours; a random tree with the same mean
// joins them instead. That is exact on paths and trees, and good whatever the
// weights or the shape. Its draws are fixed, since they change only the speed.
func (c *Circuit) sampledFactor() *factor {
	n := c.Weights.Rows()
	e := elimination{
		edges: make([][]edge, n), degrees: make([]int32, n), grounds: slices.Clone(c.Grounds),
		eliminated: make([]bool, n), places: make([]int32, n), rng: random.For(0, random.Fitting, 0),
	}
	left, memory := make([]uint32, n), make([]edge, 2*len(c.Weights.Targets))
	for u := range left {
		targets, weights := c.Weights.Row(u)
		left[u], e.degrees[u] = uint32(u), int32(len(targets))
		e.edges[u], memory = memory[:0:2*len(targets)], memory[2*len(targets):]
		for i, v := range targets {
			e.edges[u] = append(e.edges[u], edge{v, weights[i]})
		}
	}
	e.rng.Shuffle(left)
	f := &factor{later: empty(n, n, 2*len(c.Weights.Targets))}
	for degrees := make([]int32, n); len(left) > 0; left = slices.DeleteFunc(left, func(u uint32) bool { return e.eliminated[u] }) {
		// Each sweep takes the nodes of low degree, which add the fewest edges.
		for i, u := range left {
			degrees[i] = e.degrees[u]
		}
		slices.Sort(degrees[:len(left)])
		most := max(degrees[len(left)/4], 2)
		for _, u := range left {
			if e.degrees[u] <= most {
				e.eliminate(u, f)
			}
		}
	}
	steps := inverted(f.order)
	for i, v := range f.later.Targets {
		f.later.Targets[i] = steps[v]
	}
	f.earlier = f.later.Transpose()
	return f
}

func inverted(order []uint32) []uint32 {
	steps := make([]uint32, len(order))
	for step, u := range order {
		steps[u] = uint32(step)
	}
	return steps
}

func (e *elimination) eliminate(u uint32, f *factor) {
	star := e.takeStar(u)
	tails := slices.Grow(e.tails[:0], len(star)+1)[:len(star)+1] // tails[i] is the weight of star[i:]
	e.tails, tails[len(star)] = tails, 0
	for i, w := range slices.Backward(star) {
		tails[i] = tails[i+1] + w.weight
	}
	resistance := reciprocal(tails[0] + e.grounds[u])
	for i, w := range star {
		share := w.weight * resistance
		f.later.add(w.to, share)
		e.grounds[w.to] += share * e.grounds[u]
		if weight := share * tails[i+1]; weight > 0 {
			mark := e.rng.Float64() * tails[i+1]
			other := star[i+1+sort.Search(len(star)-i-2, func(j int) bool { return tails[i+2+j] < mark })].to
			e.join(w.to, other, weight)
			e.join(other, w.to, weight)
		}
	}
	f.later.endRow()
	f.order, f.resistances = append(f.order, u), append(f.resistances, resistance)
}

func (e *elimination) join(u, v uint32, weight float64) {
	e.edges[u] = append(e.edges[u], edge{v, weight})
	e.degrees[u]++
}

// takeStar removes u's edges, and returns one for each neighbour, the lightest first.
func (e *elimination) takeStar(u uint32) []edge {
	star := e.star[:0]
	for _, w := range e.edges[u] {
		if e.eliminated[w.to] {
			continue
		}
		e.degrees[w.to]--
		if e.places[w.to] == 0 {
			star = append(star, w)
			e.places[w.to] = int32(len(star))
		} else {
			star[e.places[w.to]-1].weight += w.weight
		}
	}
	for _, w := range star {
		e.places[w.to] = 0
	}
	e.star, e.edges[u], e.eliminated[u] = star, nil, true
	slices.SortFunc(star, func(a, b edge) int { return cmp.Compare(a.weight, b.weight) })
	return star
}
