package calibration

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/counts"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

// region is towns scattered over the unit square, whose sizes are log-normal.
type region struct {
	spatial.Places
	sizes []float64
}

func newRegion(nodes, trial int) (r region) {
	rng := random.For(3, random.Fitting, trial)
	for range nodes {
		normal := rng.Normal()
		r.X, r.Y, r.sizes = append(r.X, rng.Float64()), append(r.Y, rng.Float64()), append(r.sizes, math.Exp(0.8*normal))
	}
	return r
}

// oddRegion takes turns among geographies that are far from an even square.
func oddRegion(nodes, trial int) region {
	r := newRegion(nodes, trial)
	x, y := slices.Clone(r.X), slices.Clone(r.Y)
	for u := range nodes {
		switch centre := u / 10; trial % 7 {
		case 0: // tight clusters
			r.X[u], r.Y[u] = x[centre]+x[u]/100, y[centre]+y[u]/100
		case 1: // a line
			r.Y[u] = 0
		case 2: // four nodes to a position
			r.X[u], r.Y[u] = x[u/4], y[u/4]
		case 3: // one remote node
			r.X[0] = 1e4
		case 4: // sizes over six orders of magnitude
			r.sizes[u] = math.Pow(r.sizes[u], 4)
		case 5: // around a pole
			r.Latitude, r.Longitude = append(r.Latitude, 90-5*x[u]), append(r.Longitude, 360*y[u]-180)
		case 6: // across the date line
			r.Latitude, r.Longitude = append(r.Latitude, 10*x[u]), append(r.Longitude, math.Remainder(175+10*y[u], 360))
		}
	}
	if r.Latitude != nil {
		r.X, r.Y = nil, nil
	}
	return r
}

func (r region) attributes() []graph.Attribute {
	attributes, columns := []graph.Attribute{{Name: "x"}, {Name: "y"}, {Name: "size"}}, [][]float64{r.X, r.Y, r.sizes}
	if r.Latitude != nil {
		attributes[0].Name, attributes[1].Name, columns[0], columns[1] = "latitude", "longitude", r.Latitude, r.Longitude
	}
	for i, values := range columns {
		for _, x := range values {
			attributes[i].Values = append(attributes[i].Values, strconv.FormatFloat(x, 'g', -1, 64))
		}
	}
	return attributes
}

// drawn gives each trial a region of its own, and a graph from the model stated on it.
func drawn(nodes int, state func(r region) *model.Spec) func(trial int) (*graph.Network, error) {
	return drawnIn(newRegion, nodes, state)
}

func drawnIn(place func(nodes, trial int) region, nodes int, state func(r region) *model.Spec) func(trial int) (*graph.Network, error) {
	return func(trial int) (*graph.Network, error) {
		r := place(nodes, trial)
		spec := state(r)
		spec.Nodes = nodes
		return Draw(spec, trial, r.attributes()...)
	}
}

func waxmanOn(space graph.Space, alpha, beta float64) func(region) *model.Spec {
	return func(r region) *model.Spec {
		return &model.Spec{Name: "waxman", Space: space, Estimate: &spatial.Waxman{Alpha: alpha, Beta: beta, Places: r.Places}}
	}
}

// gravityOn states a model with so many edges or, among simple graphs, a little fewer.
func gravityOn(space graph.Space, deterrence string, beta float64, edges int64) func(region) *model.Spec {
	return func(r region) *model.Spec {
		m := &spatial.Gravity{Deterrence: deterrence, Beta: beta, Masses: r.sizes, Edges: edges, Places: r.Places}
		spec := &model.Spec{Name: "gravity", Space: space, Nodes: len(r.sizes), Estimate: m}
		if !space.Multi {
			m.Edges, m.Intercept = 0, -30
			m.Intercept += math.Log(float64(edges) / spec.Traits().Edges)
		}
		return spec
	}
}

// inSteps has a level for each of the bins that a fit uses, which fall from the largest distance by factors of 1.41.
func inSteps(r region) *model.Spec {
	var farthest float64
	for u := range r.X {
		for v := range u {
			farthest = max(farthest, math.Hypot(r.X[u]-r.X[v], r.Y[u]-r.Y[v]))
		}
	}
	m := &spatial.Gravity{Deterrence: spatial.Binned, BinLevels: []float64{1}, Masses: r.sizes, Edges: 1000, Places: r.Places}
	for k := 8.0; k > 0; k-- {
		m.BinEdges, m.BinLevels = append(m.BinEdges, farthest/math.Pow(1.41, k)), append(m.BinLevels, math.Pow(0.6, 9-k))
	}
	return &model.Spec{Name: "gravity", Space: graph.Space{Directed: true, Multi: true}, Estimate: m}
}

func radiationOn(perSize float64) func(region) *model.Spec {
	return func(r region) *model.Spec {
		m := &spatial.Radiation{Masses: r.sizes, Places: r.Places}
		for _, size := range r.sizes {
			m.Outflows = append(m.Outflows, int64(math.Ceil(perSize*size)))
		}
		return &model.Spec{Name: "radiation", Space: graph.Space{Directed: true, Multi: true}, Estimate: m}
	}
}

// fourBlocks has the density of the Waxman graphs here, and five sixths of its edges within blocks.
func fourBlocks(r region) *model.Spec {
	e := new(counts.Estimate)
	for u := range r.sizes {
		e.Blocks = append(e.Blocks, uint32(u%4))
	}
	for a := range uint32(4) {
		e.BlockEdges = append(e.BlockEdges, graph.Edge{From: a, To: a, Weight: 75})
		for b := a + 1; b < 4; b++ {
			e.BlockEdges = append(e.BlockEdges, graph.Edge{From: a, To: b, Weight: 10})
		}
	}
	return &model.Spec{Name: "sbm", Estimate: e}
}

func spatialCases() (cases []Case) {
	simple, arcs, multi, flows := graph.Space{}, graph.Space{Directed: true}, graph.Space{Multi: true}, graph.Space{Directed: true, Multi: true}
	waxman, gravity := gof.Options{Model: "waxman"}, gof.Options{Model: "gravity"}
	exponential := gof.Options{Model: "gravity", Fitting: model.Options{Deterrence: spatial.Exponential}}
	byMass := gof.Options{Model: "gravity", Fitting: model.Options{Mass: "size"}}
	radiation := gof.Options{Model: "radiation", Fitting: model.Options{Mass: "size"}}
	add := func(name string, nodes int, source func(region) *model.Spec, opts gof.Options) {
		c := Case{Name: fmt.Sprintf("%s, %d nodes", name, nodes), Trials: 200, Options: opts, Draw: drawn(nodes, source)}
		c.True = source(newRegion(nodes, 0)).Name == opts.Model
		if c.True {
			c.Trials = levelTrials
		}
		if opts.Refit {
			c.Trials = 100
		}
		c.High = opts.Model == "gravity" && opts.Fitting.Mass == "" && strings.Contains(name, "heavy")
		cases = append(cases, c)
	}
	add("waxman/simple", 100, waxmanOn(simple, 0.1, 1), waxman)
	add("waxman/simple, capped", 100, waxmanOn(simple, 0.04, 8.5), waxman)
	add("waxman/directed", 60, waxmanOn(arcs, 0.2, 0.4), waxman)
	add("waxman/multigraph, light", 60, waxmanOn(multi, 0.15, 1), waxman)
	add("waxman/flows, heavy", 30, waxmanOn(flows, 0.1, 1e4), waxman)
	add("gravity/power, light", 50, gravityOn(flows, spatial.Power, 1.5, 300), gravity)
	add("gravity/power, medium", 40, gravityOn(flows, spatial.Power, 2, 5000), gravity)
	add("gravity/power, heavy", 30, gravityOn(flows, spatial.Power, 2, 1e6), gravity)
	add("gravity/power, light", 300, gravityOn(flows, spatial.Power, 1.2, 1500), gravity)
	cases = append(cases, cases[len(cases)-1].withStructural())
	add("gravity/power, steep", 300, gravityOn(flows, spatial.Power, 2, 1500), gravity)
	add("gravity/power, barely heavy", 100, gravityOn(flows, spatial.Power, 2.5, 50_000), gravity)
	add("gravity/exponential, light", 50, gravityOn(flows, spatial.Exponential, 8, 300), exponential)
	add("gravity/exponential, heavy", 30, gravityOn(flows, spatial.Exponential, 15, 1e6), exponential)
	add("gravity/undirected, light", 50, gravityOn(multi, spatial.Power, 1.5, 300), gravity)
	add("gravity/simple", 60, gravityOn(simple, spatial.Power, 2, 500), gravity)
	add("gravity/masses, light", 50, gravityOn(flows, spatial.Power, 1.5, 300), byMass)
	add("gravity/masses, heavy", 30, gravityOn(flows, spatial.Power, 2, 1e6), byMass)
	add("gravity/masses, simple", 60, gravityOn(simple, spatial.Power, 2, 500), byMass)
	add("radiation/light", 50, radiationOn(4), radiation)
	add("radiation/heavy", 30, radiationOn(3e4), radiation)
	binned := gof.Options{Model: "gravity", Fitting: model.Options{Deterrence: spatial.Binned}}
	add("gravity/binned", 40, inSteps, binned)
	add("gravity/power, tested as binned", 40, gravityOn(flows, spatial.Power, 2, 5000), binned)
	cases[len(cases)-1].True, cases[len(cases)-1].Trials = false, 50
	odd := func(name string, source func(region) *model.Spec, opts gof.Options) {
		cases = append(cases, Case{Name: name + ", odd geographies", True: true, Trials: levelTrials, High: strings.Contains(name, "heavy"), Options: opts, Draw: drawnIn(oddRegion, 60, source)})
	}
	odd("waxman/simple", waxmanOn(simple, 0.1, 0.5), waxman)
	odd("gravity/power", gravityOn(flows, spatial.Power, 1.5, 600), gravity)
	odd("gravity/power, heavy", gravityOn(flows, spatial.Power, 1.5, 100_000), gravity)
	odd("gravity/masses", gravityOn(flows, spatial.Power, 1.5, 600), byMass)
	odd("radiation/light", radiationOn(4), radiation)
	gravity.Refit, waxman.Refit = true, true
	add("gravity/refit, light", 50, gravityOn(flows, spatial.Power, 1.5, 300), gravity)
	add("waxman/refit, simple", 60, waxmanOn(simple, 0.15, 1), waxman)
	gravity.Refit, waxman.Refit = false, false
	add("waxman → sbm", 100, waxmanOn(simple, 0.04, 8.5), gof.Options{Model: "sbm"})
	add("sbm → waxman", 100, fourBlocks, waxman)
	add("radiation → gravity", 40, radiationOn(100), gravity)
	add("sbm → gravity", 100, fourBlocks, gravity)
	add("gravity → radiation", 40, gravityOn(flows, spatial.Power, 2, 5000), radiation)
	returned := Case{Name: "gravity, with 0.6% of the edges returned, 1000 nodes", Trials: 30, Options: gravity}
	returned.Draw = returning(drawn(1000, gravityOn(flows, spatial.Power, 1.2, 5000)), 30)
	even := returned
	even.Name, even.Draw = returned.Name+" of equal size", returning(drawn(1000, func(r region) *model.Spec {
		r.sizes = slices.Repeat([]float64{1}, len(r.sizes))
		return gravityOn(flows, spatial.Power, 1.2, 5000)(r)
	}), 30)
	small := Case{Name: "gravity, with 5% of the edges returned, 200 nodes", Trials: 100, Options: gravity}
	small.Draw = returning(drawn(200, gravityOn(flows, spatial.Power, 1.2, 800)), 40)
	return append(cases, returned, returned.withStructural(), even, even.withStructural(), small)
}

// returning replaces so many edges of each multigraph by the reverses of others.
func returning(draw func(int) (*graph.Network, error), edges int) func(int) (*graph.Network, error) {
	return func(trial int) (*graph.Network, error) {
		net, err := draw(trial)
		if err != nil {
			return nil, err
		}
		var list graph.EdgeList
		for e := range net.Graph.All() {
			for range e.Weight {
				list.Add(e.From, e.To, 1)
			}
		}
		rng := random.For(7, random.Fitting, trial)
		for range edges {
			_, list.Singles = random.Take(&rng, list.Singles)
			other := list.Singles[rng.Below(uint64(len(list.Singles)))]
			list.Add(other.To(), other.From(), 1)
		}
		list.Build(net.Graph, net.Nodes(), net.Graph.Space)
		net.Graph.Sort()
		return net, nil
	}
}
