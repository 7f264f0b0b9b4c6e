package shard

import (
	"runtime/debug"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
)

func memoryLimit() int64 { return debug.SetMemoryLimit(-1) }

// Drawing returns l with no more threads than can each draw the model's graphs within
// the Go runtime's memory limit. It fails if not one can.
func (l Local) Drawing(spec *model.Spec, m model.Model) (Local, error) {
	size := model.FootprintOf(spec, m)
	return l.within(memoryLimit(), size.Bytes), checkRoom(spec, size.Pairs, size.Bytes)
}

// computing is Drawing for the shards of a job. Estimates that err on the high side
// take threads away, but only what the job surely needs can refuse it.
func (l Local) computing(j *Job) (Local, error) {
	size := model.FootprintOf(j.spec, j.model)
	least, room := size.Bytes, memoryLimit()
	if !j.needsGraphs() {
		least = size.Scoring
	}
	each := least + 2*j.correction.Bytes + measure.Memory(j.chosen.Statistics, int64(j.spec.Size()), size.Pairs)
	if references := min(j.settings.References, j.poolableHere()); references > 0 {
		least += 3 * unitBytes * size.Pairs // two references and a sample
		each += int64(j.batch(references)) * unitBytes * j.packedSize()
		room -= int64(references) * pooledBytes * j.packedSize()
	}
	return l.within(room, each), checkRoom(j.spec, size.Pairs, least)
}

// poolableHere is poolable, but leaves a quarter of this process's memory to the threads.
func (j *Job) poolableHere() int {
	return int(max(min(memoryLimit()/4*3/pooledBytes/j.packedSize(), int64(j.poolable())), 2))
}

// within keeps as many threads as have room, or one.
func (l Local) within(room, each int64) Local {
	l.Threads = int(max(min(int64(l.Width()), room/max(each, 1)), 1))
	return l
}

func checkRoom(spec *model.Spec, pairs, need int64) error {
	limit := memoryLimit()
	if need <= limit {
		return nil
	}
	remedy := "use a smaller model"
	if spec.Space.Multi && spec.Traits().Edges > 2*float64(pairs) {
		remedy = "scale the weights down, ignore them with `simple`"
	}
	return graph.Invalidf("a sample of this model has %d nodes and up to %d distinct pairs, which need about %d MiB, over the limit of %d MiB; "+
		"%s, or run with more memory (GOMEMLIMIT overrides the limit)", spec.Size(), pairs, need>>20, limit>>20, remedy)
}
