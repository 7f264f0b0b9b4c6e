package calibration

import (
	"fmt"

	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

// distanceCases test with one distance at a time. All of them see the same graphs.
func distanceCases() (cases []Case) {
	distances := []string{shard.EDEV}
	for _, metric := range graphdist.Metrics() {
		distances = append(distances, metric.Name)
	}
	for _, space := range []graph.Space{{}, {Directed: true, Multi: true, Loops: true}} {
		for _, pair := range [][2]string{
			{"configuration", "configuration"},
			{"sbm", "er"}, {"configuration", "er"}, {"dcsbm", "configuration"}, {Clustered, "configuration"},
		} {
			source, tested := pair[0], pair[1]
			for _, distance := range distances {
				c := Case{
					Name: fmt.Sprintf("distance/%s, %s as %s, %s", distance, source, tested, space), True: source == tested, Trials: 100,
					Options: gof.Options{Model: tested, Statistics: []string{distance}, Samples: 99},
					Draw:    func(trial int) (*graph.Network, error) { return drawSource(source, space, trial) },
				}
				if c.True {
					c.Trials = 400
				}
				cases = append(cases, c)
			}
		}
	}
	return cases
}

func drawSource(source string, space graph.Space, trial int) (*graph.Network, error) {
	if source == Clustered {
		return &graph.Network{Graph: ring(Nodes, space, trial)}, nil
	}
	blocks := make([]uint32, Nodes)
	for u := range blocks {
		blocks[u] = uint32(u % blockCount)
	}
	spec, err := Counted(source, archetype(space), blocks)
	if err != nil {
		return nil, err
	}
	return Draw(spec, trial)
}
