package shard

import (
	"runtime/debug"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
)

// Drawing returns l with no more threads than can each draw the model's graphs, and take
// the statistics of them, within the Go runtime's memory limit. It fails if not one can.
func (l Local) Drawing(spec *model.Spec, m model.Model, statistics []measure.Statistic) (Local, error) {
	size, limit := model.FootprintOf(spec, m), debug.SetMemoryLimit(-1)
	need := size.Bytes + measure.Memory(statistics, int64(spec.Size()), size.Pairs)
	if need <= limit {
		l.Threads = int(min(int64(l.Width()), limit/need))
		return l, nil
	}
	remedy := "use a smaller model"
	if spec.Space.Multi && spec.Traits().Edges > 2*float64(size.Pairs) {
		remedy = "scale the weights down, ignore them with --simple"
	}
	return l, graph.Invalidf("a sample of this model has %d nodes and up to %d distinct pairs, which need about %d MiB, over the limit of %d MiB; "+
		"%s, or run with more memory (GOMEMLIMIT overrides the limit)", spec.Size(), size.Pairs, need>>20, limit>>20, remedy)
}
