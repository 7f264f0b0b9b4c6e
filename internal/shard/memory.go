package shard

import (
	"runtime/debug"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
)

// Memory is the bytes that a process needs at its peak to compute a job's shards.
type Memory struct {
	// These err on the high side, and limit the threads.
	Process int64 // whatever the threads: the input, the tables and the pools
	Thread  int64 // for each thread that has worked on the job
	// Least is what one thread surely needs. Only this can refuse a job.
	Least int64
}

func footprint(spec *model.Spec, m model.Model) ensemble.Footprint {
	if sized, ok := m.(ensemble.Sized); ok {
		return sized.Footprint()
	}
	bytes := ensemble.ListBytes(spec.Space, m.MaxPairs(), 0) + 4*int64(spec.Size())
	return ensemble.Footprint{Pairs: m.MaxPairs(), Bytes: bytes, Scoring: bytes}
}

// Memory estimates the need for shards like s.
func (j *Job) Memory(s Shard) Memory {
	size := footprint(j.Spec, j.model)
	nodes, pairs := int64(j.Spec.Size()), j.model.MaxPairs()
	sample := 4 * (nodes + pairs)
	if j.Spec.Space.Multi {
		sample += 8 * pairs
	}
	observed := int64(j.Graph.Pairs())
	m := Memory{Process: 1<<20 + 4*observed + 8*int64(len(j.Graph.Weights)) + 32*nodes, Thread: 1 << 20, Least: size.Scoring}
	if j.needsGraphs() {
		m.Least = size.Bytes
	}
	if m.Least > 0 { // some models give exact EDEV without a whole sample
		m.Process += 8 * pairs
		m.Thread += max(sample+16*pairs+32*nodes, size.Bytes)
	}
	m.Thread += measure.Memory(j.chosen.Statistics, nodes, pairs)
	if j.ownNull() {
		m.Process += 3*sample + j.correction.Bytes // two hubs and the tables
		m.Thread += 2 * j.correction.Bytes         // a chain has a second sampler for its distant graphs
	}
	if references := int64(s.References.Len()); references > 0 {
		// Pairs that are repeated or heavy add most where a reference has about an edge on each.
		packed := 6*j.packedSize() + 8*nodes
		pool := (8*references+16)*j.packedSize() + 12*nodes
		if s.References.Len() < j.settings.References {
			pool *= 2 // the last range's is kept
		}
		m.Process += pool + references*packed
		m.Least += 3 * unitBytes * size.Pairs // two references and a sample
		m.Thread += int64(j.batch(s.References.Len()))*packed + 8*nodes
	}
	if tabled, ok := j.model.(ensemble.Tabled); ok {
		m.Process += tabled.Memory()
	}
	if numbers := int64(j.panel.numbers); j.settings.Panel > 0 {
		m.Process += 8 * numbers * int64(j.settings.Panel)
		m.Thread += 32*numbers + 320*pairs + 1024*nodes
	}
	if j.settings.Refit { // every thread has a job of its own, and a fit
		m.Thread += m.Thread + m.Process + 64*pairs + 512*nodes
	}
	// Decoding holds the input's edges twice, and is over before any of this is built.
	decoding := 2<<20 + 8*int64(j.Input.Graph.Pairs()+2*len(j.Input.Graph.Weights)) + 32*nodes
	if j.Input.Model != nil { // it comes as JSON
		decoding += 160 * (int64(len(j.Spec.IDs)) + size.Rows)
	}
	m.Process = max(m.Process, decoding-m.Thread)
	return m
}

func memoryLimit() int64 { return debug.SetMemoryLimit(-1) }

// poolableHere is poolable, but leaves a quarter of this process's memory to the threads.
func (j *Job) poolableHere() int {
	return int(max(min(memoryLimit()/4*3/pooledBytes/j.packedSize(), int64(j.poolable())), 2))
}

// within returns l with no more threads than can compute the job within the Go runtime's
// memory limit. It fails if not one can.
func (l Local) within(j *Job) (Local, error) {
	pooled := Shard{References: Range{0, min(j.settings.References, j.poolableHere())}}
	return l.afford(j.Memory(pooled), j.Spec, j.model)
}

// Drawing is the same for threads that only draw the model's graphs.
func (l Local) Drawing(spec *model.Spec, m model.Model) (Local, error) {
	bytes := footprint(spec, m).Bytes
	return l.afford(Memory{Thread: bytes, Least: bytes}, spec, m)
}

func (l Local) afford(need Memory, spec *model.Spec, m model.Model) (Local, error) {
	limit := memoryLimit()
	// The estimate errs on the high side, and a pool is cut to leave a quarter of the limit.
	forThreads := max(limit-need.Process, limit/4)
	l.Threads = int(max(min(int64(l.Width()), forThreads/max(need.Thread, 1)), 1))
	if need.Least <= limit {
		return l, nil
	}
	remedy, pairs := "use a smaller model", footprint(spec, m).Pairs
	if spec.Space.Multi && spec.Traits().Edges > 2*float64(pairs) {
		remedy = "scale the weights down, ignore them with `simple`"
	}
	return l, graph.Invalidf("a sample of this model has %d nodes and up to %d distinct pairs, which need about %d MiB, over the limit of %d MiB; "+
		"%s, or run with more memory (GOMEMLIMIT overrides the limit)", spec.Size(), pairs, need.Least>>20, limit>>20, remedy)
}
