package measure

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// simpleDegrees counts, for each node, the stored pairs that are not loops.
type simpleDegrees struct {
	out, in []uint32 // as source and as target
	total   []uint32
	looped  []uint32 // the nodes that have a loop
	pairs   uint64   // the stored pairs that are not loops
}

func (v *View) simple() *simpleDegrees {
	switch {
	case !v.mustBuild(formSimpleDegrees):
	case v.dense():
		v.bitMatrix()
	default:
		v.simpleDegrees.count(v.graph)
	}
	return &v.simpleDegrees
}

func (d *simpleDegrees) count(g *graph.Graph) {
	in := array.Zeroed(d.in, g.Nodes())
	d.in, d.looped = in, d.looped[:0]
	for _, w := range g.Targets {
		in[w]++
	}
	for u := 0; g.Space.Loops && u < len(in); u++ {
		if slices.Contains(g.Row(u), uint32(u)) {
			in[u]--
			d.looped = append(d.looped, uint32(u))
		}
	}
	d.complete(g)
}

// complete derives the other fields from in and looped.
func (d *simpleDegrees) complete(g *graph.Graph) {
	out, total := array.Resize(d.out, len(d.in)), array.Resize(d.total, len(d.in))
	for u, in := range d.in {
		out[u] = g.Offsets[u+1] - g.Offsets[u]
		total[u] = out[u] + in
	}
	for _, u := range d.looped {
		out[u]--
		total[u]--
	}
	d.out, d.total, d.pairs = out, total, uint64(g.Pairs()-len(d.looped))
}

// fullDegrees returns the number of edge ends at each node of the graph as it
// is: parallel edges count, loops count twice, and direction does not matter.
func (v *View) fullDegrees() []int64 {
	if !v.mustBuild(formDegrees) {
		return v.degrees
	}
	g := v.graph
	degrees := array.Zeroed(v.degrees, g.Nodes())
	v.degrees = degrees
	if len(g.Weights) == 0 {
		simple := v.simple()
		for u, d := range simple.total {
			degrees[u] = int64(d)
		}
		for _, u := range simple.looped {
			degrees[u] += 2
		}
		return degrees
	}
	for u := range degrees {
		row := g.Row(u)
		var out int64
		for i, weight := range g.Weights[g.Offsets[u]:][:len(row)] {
			out += weight
			degrees[row[i]] += weight
		}
		degrees[u] += out
	}
	return degrees
}

func degreeVariance(v *View) float64 {
	degrees := v.fullDegrees()
	if len(degrees) == 0 {
		return math.NaN()
	}
	var sum uint64
	var squares int128
	for _, d := range degrees {
		sum += uint64(d)
		squares = squares.plus(product(uint64(d), uint64(d)))
	}
	// n·squares − sum² can pass 128 bits. With sum = qn + r it is
	// n·(squares − q(sum + r) − r) + r(n − r), and neither term is negative.
	n := uint64(len(degrees))
	q, r := sum/n, sum%n
	spread := squares.minus(product(q, sum+r)).minus(wide(r))
	// The conversion forbids a fused multiply-add, which only some CPUs have.
	return (float64(spread.float()*float64(n)) + float64(r*(n-r))) / float64(n*n)
}

func maxDegree(v *View) float64 {
	degrees := v.fullDegrees()
	if len(degrees) == 0 {
		return math.NaN()
	}
	return float64(slices.Max(degrees))
}

// degreeCentralisation is Freeman's: Σ (largest degree − degree), over the most
// that the space allows.
func degreeCentralisation(v *View) float64 {
	degrees := v.fullDegrees()
	if len(degrees) < 2 {
		return math.NaN()
	}
	n, m := uint64(len(degrees)), uint64(v.graph.Edges())
	differences := product(n, uint64(slices.Max(degrees))).minus(wide(2 * m))
	return ratio(differences.float(), maxDegreeDifferences(v.graph.Space, n, m).float())
}

// maxDegreeDifferences is Σ (largest degree − degree) for the most centralised graph
// on n nodes: a star, with a loop at its hub if that is allowed. Parallel edges
// leave no such limit, so a multigraph is held to its own m edges.
func maxDegreeDifferences(space graph.Space, n, m uint64) int128 {
	switch {
	case space.Multi && space.Loops:
		return product(n-1, 2*m)
	case space.Multi:
		return product(n-2, m)
	}
	difference := n - 2
	if space.Directed {
		difference *= 2
	}
	if space.Loops {
		difference += 2
	}
	return product(n-1, difference)
}

// distinctPairs counts the pairs that hold an edge, loops included.
func distinctPairs(v *View) float64 { return float64(v.graph.Pairs()) }
