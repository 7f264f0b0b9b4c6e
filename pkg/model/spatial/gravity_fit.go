package spatial

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

func needsGravity(net *graph.Network, opts ensemble.Options) ([]string, error) {
	_, unknown := deterrenceNamed(opts.Deterrence)
	attributes, err := needsInput(net, opts)
	return attributes, cmp.Or(unknown, err)
}

func fitGravity(ctx context.Context, task ensemble.Task) (ensemble.Estimate, error) {
	net, m := task.Network, new(Gravity)
	places, g, err := locate(net)
	m.Places = places
	if err == nil {
		m.Deterrence, err = deterrenceNamed(task.Options.Deterrence)
	}
	if err == nil && task.Options.Mass != "" {
		m.Masses, err = readMasses(net, task.Options.Mass)
	}
	if err != nil {
		return nil, err
	}
	if net.Graph.Space.Multi {
		m.Edges = net.Graph.Edges()
	}
	switch m.Deterrence {
	case Power:
		m.MinDistance = minDistance(g)
	case Binned:
		m.BinEdges = binEdges(g)
	}
	r, err := newRegression(g, m, net.Graph, task.Threads)
	if err != nil {
		return nil, err
	}
	at, err := r.maximise(ctx)
	if err == nil {
		err = r.report(ctx, m, at)
	}
	if err == nil && m.Masses == nil && task.Parent == nil { // nobody reads the parameters of a refit
		err = m.fitGivenStrengths(ctx, g, net.Graph)
	}
	if errors.Is(err, errNoEstimate) && m.Deterrence == Exponential {
		err = cmp.Or(remoteEdge(net, g), err)
	}
	return m, err
}

// remoteEdge reports an edge so long that only a factor beyond any number could make up for it.
func remoteEdge(net *graph.Network, g *geometry) error {
	length := func(e graph.Edge) float64 { return g.Distance(e.From, e.To) }
	edges := slices.SortedFunc(net.Graph.All(), func(a, b graph.Edge) int { return cmp.Compare(length(a), length(b)) })
	median, e := length(edges[len(edges)/2]), edges[len(edges)-1]
	if median == 0 || length(e) < 200*median {
		return nil
	}
	return graph.Invalidf("the edge from %q to %q is %.3g times as long as the median one, which exp(−βd) cannot span; "+
		"check their positions, or use `deterrence` power", net.ID(int(e.From)), net.ID(int(e.To)), length(e)/median)
}

// binEdges falls from the largest distance by factors of about √2. The bins must
// not depend on the edges, or a sample would be fitted with other bins than it was
// drawn from. The factor is a little off, so that no edge meets a distance of a grid.
func binEdges(g *geometry) (edges []float64) {
	const ratio, most = 1.41, 199
	least := g.distance(g.closest())
	for d := g.distance(g.farthest()) / ratio; d > least && len(edges) < most; d /= ratio {
		edges = append(edges, d)
	}
	slices.Reverse(edges)
	return edges
}

// regression is the likelihood of a gravity model, as a generalised linear model.
// Its vectors have a number for each end (a slot as origin, then if directed as
// destination), followed by one for each term of the deterrence. The logarithm of
// a pair's rate is the sum of its two ends and its term.
type regression struct {
	*deterrence
	graph   *graph.Graph
	threads int
	link    link
	inAt    int // where the destinations start
	ends    int

	observed []float64 // the sufficient statistics
	edges    float64   // that the model can hold
	live     []bool    // false for an end or a bin whose rates are 0
	// columns span the ends' values if masses drive them: a constant, then the
	// logarithms of the masses less their offsets. They are orthogonal.
	columns [][]float64
	offsets []float64
}

func newRegression(g *geometry, m *Gravity, observed *graph.Graph, threads int) (*regression, error) {
	n := g.frame.Nodes
	r := &regression{deterrence: m.deterrence(g), graph: observed, threads: threads, link: linkFor(g.frame.Space, 0, logistic), ends: n}
	if g.frame.Space.Directed {
		r.inAt, r.ends = n, 2*n
	}
	r.observed, r.live = make([]float64, r.ends+r.terms), slices.Repeat([]bool{true}, r.ends+r.terms)
	for end := 0; end < r.ends && m.Masses != nil; end++ {
		r.live[end] = m.Masses[g.node[end%n]] > 0
	}
	r.eachEdge(func(from, to int, x, weight float64) {
		term, factor := r.term(x)
		r.observed[from] += weight
		r.observed[to] += weight
		r.observed[term] += weight * factor
		r.edges += weight
	})
	if r.edges == 0 {
		return nil, graph.Invalidf("every edge has an end whose mass is 0, so there is nothing to fit; name another `mass`")
	}
	if !r.binned { // centring on the edges keeps the term apart from the ends
		r.centre, r.observed[r.ends] = -r.observed[r.ends]/r.edges, 0
	}
	if m.Masses != nil {
		r.addColumns(m.Masses)
	}
	for i, total := range r.observed {
		if r.free(i) {
			r.live[i] = total > 0
		}
	}
	return r, nil
}

// free reports whether a value is the logarithm of a factor of its own: that of a bin, or of an end without a mass.
func (r *regression) free(i int) bool {
	return i < r.ends && r.columns == nil || i >= r.ends && r.binned
}

// term returns the position of the term that a covariate belongs to, and its factor.
func (r *regression) term(x float64) (at int, factor float64) {
	if r.binned {
		return r.ends + int(x), 1
	}
	return r.ends, x
}

// eachEdge passes on the ends and covariate of each pair that has edges and can have them.
func (r *regression) eachEdge(use func(from, to int, x, weight float64)) {
	for e := range r.graph.All() {
		u, v := r.slot[e.From], r.slot[e.To]
		if from, to := int(u), r.inAt+int(v); r.live[from] && r.live[to] {
			use(from, to, r.covariate(r.distance(r.key(u, v))), float64(e.Weight))
		}
	}
}

func (r *regression) addColumns(masses []float64) {
	n := r.frame.Nodes
	r.columns = [][]float64{make([]float64, len(r.observed))}
	for k := range exponentsIn(r.frame) {
		var members []int
		var logs []float64
		for end := range r.ends {
			if node := r.node[end%n]; r.live[end] && exponentOf(r.frame, node, end/n) == k {
				members, logs = append(members, end), append(logs, math.Log(masses[node]))
			}
		}
		column, offset := make([]float64, len(r.observed)), sum(logs)/float64(len(logs))
		if slices.Min(logs) == slices.Max(logs) {
			offset = logs[0]
		}
		for i, end := range members {
			r.columns[0][end], column[end] = 0.5, logs[i]-offset
		}
		r.columns, r.offsets = append(r.columns, column), append(r.offsets, offset)
	}
}
