package calibration

import (
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/dynamic"
)

func dynamicCases() (cases []Case) {
	var simple graph.Space
	sparse := [][]float64{{0.05, 0.004}, {0.004, 0.03}}
	plain := dynamicSpec(simple, 60, 6, 0.8, 1, [][]float64{{0.5, 0.05, 0.05}, {0.05, 0.35, 0.05}, {0.05, 0.05, 0.25}})
	add := func(name string, isTrue, refit bool, draw func(int) (*graph.Network, error)) {
		c := Case{Name: "dynamic-sbm/" + name, True: isTrue, Trials: levelTrials, Options: gof.Options{Model: "dynamic-sbm", Refit: refit}, Draw: draw}
		if refit {
			c.Trials, c.Options.Samples, c.Options.Alpha = 100, 19, 0.05
		} else if !isTrue {
			c.Trials = 50
		}
		cases = append(cases, c)
	}
	for _, source := range []struct {
		name string
		spec *model.Spec
	}{
		{"clear blocks", plain},
		{"directed counts", dynamicSpec(graph.Space{Directed: true, Multi: true, Loops: true}, 40, 5, 0.8, 1, [][]float64{{1.5, 0.3}, {0.1, 0.6}})},
		{"long", dynamicSpec(simple, 30, 40, 0.9, 1, [][]float64{{0.6, 0.1}, {0.1, 0.4}})},
		{"absences", dynamicSpec(simple, 60, 6, 0.8, 0.7, [][]float64{{0.5, 0.05}, {0.05, 0.3}})},
		{"sparse", dynamicSpec(simple, 150, 8, 0.9, 1, sparse)},
		{"sparse with absences", dynamicSpec(simple, 200, 8, 0.9, 0.75, sparse)},
		{"very sparse, one block", dynamicSpec(simple, 200, 8, 1, 1, [][]float64{{0.004}})},
		{"faint blocks", dynamicSpec(simple, 80, 6, 0.8, 1, [][]float64{{0.15, 0.04}, {0.04, 0.07}})},
		{"fainter blocks", dynamicSpec(simple, 80, 6, 0.8, 1, [][]float64{{0.12, 0.05}, {0.05, 0.06}})},
		{"faint, equal degrees", dynamicSpec(simple, 60, 8, 0.7, 1, [][]float64{{0.25, 0.08, 0.08}, {0.08, 0.25, 0.08}, {0.08, 0.08, 0.25}})},
		{"faint counts", dynamicSpec(graph.Space{Multi: true}, 40, 5, 0.8, 1, [][]float64{{1.2, 0.9}, {0.9, 0.8}})},
		{"faint beside clear", dynamicSpec(simple, 80, 5, 0.85, 1, [][]float64{{0.4, 0.03, 0.03}, {0.03, 0.25, 0.14}, {0.03, 0.14, 0.12}})},
		{"long and thin", dynamicSpec(simple, 30, 60, 0.95, 1, [][]float64{{0.15, 0.02, 0.02}, {0.02, 0.15, 0.02}, {0.02, 0.02, 0.15}})},
	} {
		add(source.name, true, false, func(i int) (*graph.Network, error) { return Draw(source.spec, i) })
		if strings.HasPrefix(source.name, "faint") {
			cases[len(cases)-1].Options.Fitting.BlockCount = len(source.spec.Estimate.(*dynamic.Estimate).Initial)
		}
	}
	large := dynamicSpec(simple, 1500, 8, 0.9, 0.8, [][]float64{{0.006, 0.0005}, {0.0005, 0.0035}})
	add("large, sparse with absences", true, false, func(i int) (*graph.Network, error) { return Draw(large, i) })
	cases[len(cases)-1].Trials = 20
	small := dynamicSpec(simple, 30, 4, 0.8, 1, [][]float64{{0.5, 0.08}, {0.08, 0.3}})
	add("refit", true, true, func(i int) (*graph.Network, error) { return Draw(small, i) })
	add("a tenth of the edges persist", false, false, func(i int) (*graph.Network, error) { return persisting(plain, 0.1, i) })
	add("sparse, a tenth of the edges persist", false, false, func(i int) (*graph.Network, error) {
		return persisting(dynamicSpec(simple, 150, 8, 0.9, 1, sparse), 0.1, i)
	})
	return cases
}

// dynamicSpec is a model whose nodes stay in their blocks, and are present, with the given probabilities.
func dynamicSpec(space graph.Space, nodes, snapshots int, stay, presence float64, connectivity [][]float64) *model.Spec {
	q := len(connectivity)
	transitions := make([][]float64, q)
	for r := range transitions {
		transitions[r] = slices.Repeat([]float64{(1 - stay) / float64(max(q-1, 1))}, q)
		transitions[r][r] = stay
	}
	return &model.Spec{
		Name: "dynamic-sbm", Space: space, Nodes: nodes, Timeline: &graph.Timeline{Snapshots: snapshots, Window: 1},
		Estimate: &dynamic.Estimate{
			Initial: slices.Repeat([]float64{1 / float64(q)}, q), Transitions: transitions,
			Connectivity: dynamic.Connectivity{connectivity}, Presence: []float64{presence},
		},
	}
}

// persisting draws a simple network, and lets a share of each snapshot's edges take
// the place of as many in the next.
func persisting(spec *model.Spec, share float64, trial int) (*graph.Network, error) {
	net, err := Draw(spec, trial)
	if err != nil {
		return nil, err
	}
	rng, n := random.For(3, random.Fitting, trial), uint32(spec.Nodes)
	var list graph.EdgeList
	for e := range net.Graph.All() {
		if rng.Float64() > share {
			list.Add(e.From, e.To, 1)
			if int(e.From+n) < spec.Size() && rng.Float64() < share {
				list.Add(e.From+n, e.To+n, 1)
			}
		}
	}
	list.Build(net.Graph, spec.Size(), spec.Space)
	net.Graph.Weights = nil
	net.Graph.Sort()
	return net, nil
}
