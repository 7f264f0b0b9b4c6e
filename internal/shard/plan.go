package shard

import (
	"math"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Range is the indices from First up to, but not including, End.
type Range struct{ First, End int }

// Len returns the number of indices.
func (r Range) Len() int { return r.End - r.First }

// Shard is one tile of a job. Graph 0 is the observed graph, and 1 to q are the
// samples. References is empty when EDEV is exact.
type Shard struct {
	Graphs, References Range
}

// Size is the shard's share of the job's work, for progress.
func (s Shard) Size() int64 { return int64(s.Graphs.Len()) }

// These keep a Partial under 512 KiB.
const (
	maxValues         = 1 << 15
	maxTileReferences = 1 << 14
)

// Plan cuts the job into shards, for so many processes with so many threads in
// all. Any plan gives the same result.
//
// Shards that share a range of references are adjacent. A process builds a pool
// for each range that it meets, so it should stay with one where it can.
func (j *Job) Plan(processes, threads int) []Shard { return j.plan(processes, threads, j.poolable()) }

func (j *Job) plan(processes, threads, poolable int) []Shard {
	graphs, references := j.settings.Samples+1, j.settings.References
	// With t ranges, each process draws r/t references and q·t/processes samples.
	tiles := int(math.Round(math.Sqrt(float64(references*processes) / float64(graphs))))
	tiles = max(min(tiles, processes, references), 1, ceilDiv(references, min(poolable, maxTileReferences)))

	// Shards shrink towards the end, so that threads finish together, but stay
	// large enough to be worth a message.
	threads = max(ceilDiv(threads, tiles), 1)
	most := min(ceilDiv(graphs, 8*threads), maxValues/(j.columns()+1))
	least := int(50_000 / j.SampleCost())
	if j.isChain() || j.settings.Panel > 0 {
		least /= 50
	}
	worth := min(j.worthReading(references/tiles), ceilDiv(graphs, 2*threads))
	least, most = max(least, worth), max(most, worth)
	var shards []Shard
	for t := range tiles {
		pooled := Range{references * t / tiles, references * (t + 1) / tiles}
		for first := 0; first < graphs; {
			size := min(max((graphs-first)/(3*threads), least), most, graphs-first)
			shards = append(shards, Shard{Range{first, first + size}, pooled})
			first += size
		}
	}
	return shards
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (j *Job) check(s Shard) error {
	graphs, references := s.Graphs, s.References
	if graphs.First < 0 || graphs.First >= graphs.End || graphs.End > j.settings.Samples+1 ||
		references.First < 0 || references.First > references.End || references.End > j.settings.References ||
		(references.Len() == 0) != (j.settings.Method == Exact) {
		return graph.Invalidf("graphs %v with references %v are not a shard of this job", graphs, references)
	}
	return nil
}
