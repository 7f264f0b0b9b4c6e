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
	rows := array.NewRows(nil, g.Nodes())
	mirrored := func(e Edge) bool { return !g.Space.Directed && e.From != e.To }
	for e := range g.All() {
		rows.Count(e.To)
		if mirrored(e) {
			rows.Count(e.From)
		}
	}
	in = &Adjacency{Targets: array.Make[uint32](rows.Allot())}
	if len(g.Weights) > 0 {
		in.Weights = array.Make[int64](len(in.Targets))
	}
	add := func(u, v uint32, weight int64) {
		i := rows.Place(u)
		in.Targets[i] = v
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
	in.Offsets = rows.Starts()
	if !g.Space.Directed {
		return in, in
	}
	return &Adjacency{g.Offsets, g.Targets, g.Weights}, in
}
