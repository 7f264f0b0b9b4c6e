package calibration

import (
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

func blockCases() (cases []Case) {
	simple, multi := graph.Space{}, graph.Space{Directed: true, Multi: true, Loops: true}
	for _, c := range []Case{
		{Name: "sbm, inferred blocks, simple", Options: gof.Options{Model: "sbm"}, Draw: communities("sbm", simple)},
		{Name: "sbm, inferred blocks, multigraph", Options: gof.Options{Model: "sbm"}, Draw: communities("sbm", multi)},
		{Name: "dcsbm, inferred blocks, simple", Options: gof.Options{Model: "dcsbm"}, Draw: communities("dcsbm", simple)},
		{Name: "dcsbm, inferred blocks, multigraph", Options: gof.Options{Model: "dcsbm"}, Draw: communities("dcsbm", multi)},
	} {
		c.True, c.Trials = true, levelTrials
		cases = append(cases, c)
		c.Name, c.Trials, c.Options.Refit, c.Options.Samples = c.Name+", refit", 100, true, 39
		c.Options.Alpha = 0.05
		cases = append(cases, c)
	}
	sbm := gof.Options{Model: "sbm"}
	return append(cases,
		Case{Name: "sbm, inferred core and periphery, 2,000 nodes, simple", True: true, Trials: levelTrials, Options: sbm, Draw: core(simple)},
		Case{Name: "sbm, inferred core and periphery, 2,000 nodes, multigraph", True: true, Trials: levelTrials, Options: sbm, Draw: core(multi)},
		Case{Name: "dcsbm → sbm, inferred blocks, simple", Trials: 200, Options: sbm, Draw: communities("dcsbm", simple)},
		Case{Name: "clustered → sbm, inferred blocks, simple", Trials: 200, Options: sbm, Draw: func(i int) (*graph.Network, error) {
			return &graph.Network{Graph: ring(Nodes, simple, i)}, nil
		}})
}

// communities has 90 nodes in three blocks, which hold about 77% of 450 edges.
// Inference finds them, but puts a few nodes astray.
func communities(family string, space graph.Space) func(int) (*graph.Network, error) {
	const nodes = 90
	rng := random.For(3, random.Fitting, 0)
	node := func() uint32 { return uint32(min(rng.Below(nodes), rng.Below(3*nodes/2))) }
	return drawing(family, interleaved(nodes, blockCount), collectOn(nodes, 5*nodes, space, func(int) (u, v uint32) {
		u, v = node(), node()
		if rng.Float64() < 0.65 {
			v += u%blockCount - v%blockCount
		}
		return u, v
	}))
}

// core has a quarter of its nodes at over three times the others' degree. The best
// blocks cut the degrees too cleanly in two, which a test of this size would notice.
func core(space graph.Space) func(int) (*graph.Network, error) {
	const nodes = 2000
	rng, blocks := random.For(4, random.Fitting, 0), interleaved(nodes, 4)
	for u, r := range blocks {
		blocks[u] = min(r, 1)
	}
	return drawing("sbm", blocks, collectOn(nodes, 5*nodes, space, func(int) (u, v uint32) {
		u, v = uint32(rng.Below(nodes)), uint32(rng.Below(nodes))
		if rng.Coin() {
			v -= v % 4
			if rng.Coin() {
				u -= u % 4
			}
		}
		return u, v
	}))
}

// drawing draws from the family's fit to g.
func drawing(family string, blocks []uint32, g *graph.Graph) func(int) (*graph.Network, error) {
	spec, err := Counted(family, g, blocks)
	return func(i int) (*graph.Network, error) {
		if err != nil {
			return nil, err
		}
		return Draw(spec, i)
	}
}
