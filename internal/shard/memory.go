package shard

import (
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
)

// Memory is the bytes that a process needs at its peak to compute a job's shards.
type Memory struct {
	Process int64 // whatever the threads: the input, the tables and the pools
	Thread  int64 // for each thread that has worked on the job
}

// Memory estimates the need for shards like s, and errs on the high side.
func (j *Job) Memory(s Shard) Memory {
	nodes, pairs := int64(j.spec.Size()), j.model.MaxPairs()
	sample := 4 * (nodes + pairs)
	if j.spec.Space.Multi {
		sample += 8 * pairs
	}
	observed := int64(j.graph.Pairs())
	m := Memory{Process: 1<<20 + 4*observed + 8*int64(len(j.graph.Weights)) + 32*nodes, Thread: 1 << 20}
	// Exact EDEV alone needs no whole sample, unless the degrees are fixed.
	if j.needsGraphs() || j.spec.OutDegrees != nil || j.spec.Estimate != nil {
		m.Process += 8 * pairs
		m.Thread += max(sample+16*pairs+32*nodes, model.FootprintOf(j.spec, j.model).Bytes)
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
	decoding := 2<<20 + 8*int64(j.input.Graph.Pairs()+2*len(j.input.Graph.Weights)) + 32*nodes
	if given := j.input.Model; given != nil { // it comes as JSON
		rows := len(given.BlockEdges) + len(given.IDs)
		if given.Start != nil {
			rows += given.Start.Pairs()
		}
		decoding += 160 * int64(rows)
	}
	m.Process = max(m.Process, decoding-m.Thread)
	return m
}
