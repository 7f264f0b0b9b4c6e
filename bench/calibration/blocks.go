package calibration

import (
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/random"
)

func blockCases() (cases []Case) {
	spaces := []graph.Space{{}, {Directed: true, Multi: true, Loops: true}}
	for i, kind := range []string{"simple", "multigraph"} {
		for _, name := range []string{"sbm", "dcsbm"} {
			c := Case{Name: name + ", inferred blocks, " + kind, True: true, Trials: 1000, Options: gof.Options{Model: name}, Draw: detectable(name, spaces[i])}
			cases = append(cases, c)
			c.Name, c.Trials, c.Options.Refit, c.Options.Samples = c.Name+", refit", 400, true, 99
			cases = append(cases, c)
		}
	}
	return append(cases,
		Case{Name: "dcsbm → sbm, inferred blocks, simple", Trials: 200, Options: gof.Options{Model: "sbm"}, Draw: detectable("dcsbm", spaces[0])},
		Case{Name: "clustered → sbm, inferred blocks, simple", Trials: 200, Options: gof.Options{Model: "sbm"}, Draw: func(i int) (*graph.Network, error) {
			return &graph.Network{Graph: ring(spaces[0], i)}, nil
		}})
}

// detectable draws from a block model whose three blocks hold about 87% of the
// edges. Inference finds them, but often puts a node or two astray.
func detectable(family string, space graph.Space) func(int) (*graph.Network, error) {
	rng := random.For(3, random.Fitting, 0)
	node := func() uint32 { return uint32(min(rng.Below(Nodes), rng.Below(3*Nodes/2))) }
	g := collect(space, func(int) (u, v uint32) {
		if u, v = node(), node(); rng.Float64() < 0.8 {
			v += u%blockCount - v%blockCount
		}
		return u, v
	})
	spec, err := model.Fit(family, g, nil, interleaved())
	return func(i int) (*graph.Network, error) {
		if err != nil {
			return nil, err
		}
		return Draw(spec, i)
	}
}
