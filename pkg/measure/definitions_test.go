package measure

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// plainGraph computes each statistic straight from its definition, on matrices
// and in exact fractions.
type plainGraph struct {
	g         *graph.Graph
	n         int
	arc, edge [][]bool // simplified, with and without direction
	degrees   []int64
}

func newPlainGraph(g *graph.Graph) plainGraph {
	n := g.Nodes()
	p := plainGraph{g, n, make([][]bool, n), make([][]bool, n), make([]int64, n)}
	for u := range n {
		p.arc[u], p.edge[u] = make([]bool, n), make([]bool, n)
	}
	for e := range g.All() {
		p.degrees[e.From] += e.Weight
		p.degrees[e.To] += e.Weight
		if e.From != e.To {
			p.arc[e.From][e.To], p.edge[e.From][e.To], p.edge[e.To][e.From] = true, true, true
		}
	}
	if !g.Space.Directed {
		p.arc = p.edge
	}
	return p
}

// definedValues returns the statistics by name, leaving out counts of 0, and the outcomes of searches.
func definedValues(g *graph.Graph, blocks []uint32) map[string]float64 {
	p := newPlainGraph(g)
	values := map[string]float64{"modularity": p.modularity(blocks), "persistence": math.NaN(), "distinct-pairs": float64(len(slices.Collect(g.All())))}
	for _, add := range []func(map[string]float64){p.addDegrees, p.addArcs, p.addCycles, p.addPaths, p.addTriads} {
		add(values)
	}
	if g.Pairs() == 0 {
		values["best-modularity"] = math.NaN()
	}
	return values
}

func whole(a int64) *big.Rat { return big.NewRat(a, 1) }

func quotient(a, b *big.Rat) float64 {
	if b.Sign() == 0 {
		return math.NaN()
	}
	f, _ := new(big.Rat).Quo(a, b).Float64()
	return f
}

// scaledCovariance is len² times the covariance.
func scaledCovariance(xs, ys []int64) *big.Rat {
	var sumX, sumY, sumXY, term big.Int
	for i := range xs {
		x, y := big.NewInt(xs[i]), big.NewInt(ys[i])
		sumX.Add(&sumX, x)
		sumY.Add(&sumY, y)
		sumXY.Add(&sumXY, term.Mul(x, y))
	}
	sumXY.Mul(&sumXY, big.NewInt(int64(len(xs))))
	return new(big.Rat).SetInt(sumXY.Sub(&sumXY, term.Mul(&sumX, &sumY)))
}

func (p plainGraph) addDegrees(values map[string]float64) {
	n, m := int64(p.n), p.g.Edges()
	values["degree-variance"] = quotient(scaledCovariance(p.degrees, p.degrees), whole(n*n))
	values["max-degree"], values["degree-centralisation"] = math.NaN(), math.NaN()
	if n == 0 {
		return
	}
	values["max-degree"] = float64(slices.Max(p.degrees))

	space, star := p.g.Space, make([]int64, n)
	switch {
	case space.Multi && space.Loops:
		star[0] = 2 * m
	case space.Multi:
		star[0], star[n-1] = m, m
	default:
		for leaf := 1; leaf < p.n; leaf++ {
			star[leaf] = int64(1 + indicator(space.Directed))
			star[0] += star[leaf]
		}
		star[0] += int64(2 * indicator(space.Loops))
	}
	gaps := func(degrees []int64) *big.Rat {
		sum, top := new(big.Rat), slices.Max(degrees)
		for _, d := range degrees {
			sum.Add(sum, whole(top-d))
		}
		return sum
	}
	values["degree-centralisation"] = quotient(gaps(p.degrees), gaps(star))
}

func (p plainGraph) modularity(blocks []uint32) float64 {
	out, in := make([]int64, p.n), make([]int64, p.n)
	var arcs, within int64
	add := func(from, to uint32, weight int64) {
		out[blocks[from]] += weight
		in[blocks[to]] += weight
		arcs += weight
		if blocks[from] == blocks[to] {
			within += weight
		}
	}
	for e := range p.g.All() {
		add(e.From, e.To, e.Weight)
		if !p.g.Space.Directed {
			add(e.To, e.From, e.Weight)
		}
	}
	if arcs == 0 {
		return math.NaN()
	}
	q := big.NewRat(within, arcs)
	for b := range out {
		q.Sub(q, new(big.Rat).Mul(big.NewRat(out[b], arcs), big.NewRat(in[b], arcs)))
	}
	return quotient(q, whole(1))
}

func trueAt(row []bool) (places []int) {
	for i, ok := range row {
		if ok {
			places = append(places, i)
		}
	}
	return places
}

func (p plainGraph) addArcs(values map[string]float64) {
	out, in := make([]int64, p.n), make([]int64, p.n)
	returned := 0
	for u, row := range p.arc {
		for _, w := range trueAt(row) {
			out[u]++
			in[w]++
			returned += indicator(p.arc[w][u])
		}
	}
	var xs, ys []int64
	for u, row := range p.arc {
		for _, w := range trueAt(row) {
			xs, ys = append(xs, out[u]), append(ys, in[w])
		}
	}
	values["reciprocity"] = 1
	if p.g.Space.Directed {
		values["reciprocity"] = float64(returned) / float64(len(xs))
	}
	c := scaledCovariance(xs, ys)
	squared := quotient(new(big.Rat).Mul(c, c), new(big.Rat).Mul(scaledCovariance(xs, xs), scaledCovariance(ys, ys)))
	values["assortativity"] = float64(c.Sign()) * math.Sqrt(squared)
}

func (p plainGraph) addCycles(values map[string]float64) {
	var paths, closed, counted, squares int64
	local := new(big.Rat)
	for u, row := range p.edge {
		around := trueAt(row)
		var pairs, joined int64
		for i, a := range around {
			for _, b := range around[:i] {
				pairs++
				joined += int64(indicator(p.edge[a][b]))
			}
		}
		paths, closed = paths+pairs, closed+joined
		if pairs > 0 {
			counted++
			local.Add(local, big.NewRat(joined, pairs))
		}
		for _, opposite := range p.edge[:u] {
			var common int64
			for _, a := range around {
				common += int64(indicator(opposite[a]))
			}
			squares += common * (common - 1) / 2
		}
	}
	values["triangles"], values["four-cycles"] = float64(closed/3), float64(squares/2)
	values["transitivity"] = float64(closed) / float64(paths)
	values["clustering"] = quotient(local, whole(counted))
	values["clustering-zero"] = quotient(local, whole(int64(p.n)))
}

const noPath = math.MaxInt32

func floydWarshall(joined [][]bool) [][]int64 {
	d := make([][]int64, len(joined))
	for u, row := range joined {
		d[u] = slices.Repeat([]int64{noPath}, len(row))
		for _, w := range trueAt(row) {
			d[u][w] = 1
		}
		d[u][u] = 0
	}
	for via, onward := range d {
		for _, row := range d {
			for w := 0; row[via] < noPath && w < len(row); w++ {
				row[w] = min(row[w], row[via]+onward[w])
			}
		}
	}
	return d
}

func pathsIn(row []int64) (paths, length int64) {
	for _, d := range row {
		if d > 0 && d < noPath {
			paths, length = paths+1, length+d
		}
	}
	return paths, length
}

func (p plainGraph) closeness() (each []*big.Rat) {
	for _, row := range floydWarshall(p.edge) {
		paths, length := pathsIn(row)
		each = append(each, big.NewRat(paths, max(length, 1)))
	}
	return each
}

func (p plainGraph) addPaths(values map[string]float64) {
	directed, undirected := floydWarshall(p.arc), floydWarshall(p.edge)
	var allPaths, allLength int64
	for u := range p.n {
		paths, length := pathsIn(directed[u])
		allPaths, allLength = allPaths+paths, allLength+length
		others, _ := pathsIn(undirected[u])
		values["largest-component"] = max(values["largest-component"], float64(others+1))
		firstWeak, firstStrong := true, true
		for w := range u {
			firstWeak = firstWeak && undirected[u][w] == noPath
			firstStrong = firstStrong && max(directed[u][w], directed[w][u]) == noPath
		}
		values["components"] += float64(indicator(firstWeak))
		values["strong-components"] += float64(indicator(firstStrong))
	}
	values["mean-distance"] = float64(allLength) / float64(allPaths)
	allPaths, allLength = 0, 0
	rng := random.For(1, random.Sources, 0)
	for _, u := range new(random.Subsets).Draw(&rng, min(p.n, 64), uint64(p.n)) {
		paths, length := pathsIn(directed[u])
		allPaths, allLength = allPaths+paths, allLength+length
	}
	values["sampled-distance"] = float64(allLength) / float64(allPaths)

	values["closeness-centralisation"] = math.NaN()
	if n := int64(p.n); n >= 3 {
		each := p.closeness()
		gaps := new(big.Rat).Mul(whole(n), slices.MaxFunc(each, (*big.Rat).Cmp))
		for _, c := range each {
			gaps.Sub(gaps, c)
		}
		values["closeness-centralisation"] = quotient(gaps, big.NewRat((n-1)*(n-2), 2*n-3))
	}
}

func (p plainGraph) addTriads(values map[string]float64) {
	var patterns [64]int
	pair := func(a, b int) int { return indicator(p.arc[a][b]) | indicator(p.arc[b][a])<<1 }
	for a := range p.n {
		for b := range a {
			for c := range b {
				patterns[pair(a, b)|pair(b, c)<<2|pair(c, a)<<4]++
			}
		}
	}
	for pattern, count := range patterns {
		values["triad-"+triadName(pattern)] += float64(count)
	}
}

// triadName applies the naming rule to two bits for each side of a triad.
func triadName(pattern int) string {
	var out, in, mutual [3]int
	for a := range 3 {
		switch b := (a + 1) % 3; pattern >> (2 * a) & 3 {
		case 1:
			out[a], in[b] = out[a]+1, in[b]+1
		case 2:
			out[b], in[a] = out[b]+1, in[a]+1
		case 3:
			mutual[a], mutual[b] = mutual[a]+1, mutual[b]+1
		}
	}
	both, one := (mutual[0]+mutual[1]+mutual[2])/2, out[0]+out[1]+out[2]
	name := fmt.Sprint(both) + fmt.Sprint(one) + fmt.Sprint(3-both-one)
	switch {
	case name == "111" && mutual[slices.Index(in[:], 1)] > 0:
		return "111D"
	case name == "111":
		return "111U"
	case one < 2:
		return name
	case name == "030" && slices.Contains(out[:], 2):
		return "030T"
	case slices.Contains(out[:], 2):
		return name + "D"
	case slices.Contains(in[:], 2):
		return name + "U"
	}
	return name + "C"
}
