package graph

import "github.com/graphspace/graphspace/internal/array"

// Adjacency lists each node's neighbours, in compressed rows.
type Adjacency struct {
	Offsets []uint32 // row u is Offsets[u]:Offsets[u+1]
	Targets []uint32
	Weights []int64 // empty means 1 on all
}

// Row returns the neighbours of node u.
func (a *Adjacency) Row(u uint32) []uint32 { return a.Targets[a.Offsets[u]:a.Offsets[u+1]] }

// Weight returns the number of edges at position i of Targets.
func (a *Adjacency) Weight(i uint32) int64 {
	if len(a.Weights) == 0 {
		return 1
	}
	return a.Weights[i]
}

// Adjacencies returns the edges that leave each node and those that enter it. If
// g is undirected they are the same lists, with each pair in the rows of both its
// ends and a loop once. Rows are sorted if g is, and may share memory with it.
func (g *Graph) Adjacencies() (out, in *Adjacency) {
	in = &Adjacency{Offsets: array.Make[uint32](g.Nodes() + 2)}
	mirrored := func(e Edge) bool { return !g.Space.Directed && e.From != e.To }
	for e := range g.All() {
		in.Offsets[e.To+2]++
		if mirrored(e) {
			in.Offsets[e.From+2]++
		}
	}
	for u := range g.Nodes() {
		in.Offsets[u+2] += in.Offsets[u+1]
	}
	in.Targets = array.Make[uint32](int(in.Offsets[g.Nodes()+1]))
	if len(g.Weights) > 0 {
		in.Weights = array.Make[int64](len(in.Targets))
	}
	// While rows fill, Offsets[u+1] runs from the start of row u to its end.
	add := func(u, v uint32, weight int64) {
		i := in.Offsets[u+1]
		in.Targets[i], in.Offsets[u+1] = v, i+1
		if in.Weights != nil {
			in.Weights[i] = weight
		}
	}
	for e := range g.All() {
		add(e.To, e.From, e.Weight)
		if mirrored(e) {
			add(e.From, e.To, e.Weight)
		}
	}
	in.Offsets = in.Offsets[:g.Nodes()+1]
	if !g.Space.Directed {
		return in, in
	}
	return &Adjacency{g.Offsets, g.Targets, g.Weights}, in
}
