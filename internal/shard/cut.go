package shard

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Range is the indices from First up to, but not including, End.
type Range struct{ First, End int }

// Len returns the number of indices.
func (r Range) Len() int { return r.End - r.First }

// part returns part i of n nearly equal ones.
func (r Range) part(i, n int) Range { return Range{r.First + r.Len()*i/n, r.First + r.Len()*(i+1)/n} }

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

// whole is the shard that covers the job.
func (j *Job) whole() Shard {
	return Shard{Range{0, j.settings.Samples + 1}, Range{0, j.settings.References}}
}

// work is about how many pairs the job draws.
func (j *Job) work() float64 { return float64(j.settings.Samples) * float64(j.sampleCost()) }

// cutting is what shards are cut for. Any cut gives the same result.
type cutting struct {
	processes, threads int // the threads are those of all the processes
	poolable           int // the most references that a process can pool
}

// referenceRanges is into how many ranges the references are best cut. With t ranges,
// each process draws r/t references and q·t/processes samples.
func referenceRanges(s Shard, processes int) int {
	balanced := math.Round(math.Sqrt(float64(s.References.Len()) * float64(processes) / float64(s.Graphs.Len())))
	return max(min(int(balanced), processes, s.References.Len()), 1)
}

// cut returns the pieces of some shards, and the shard that each is part of. Pieces shrink
// towards the end, so that threads finish together, but stay large enough to be worth a message.
//
// Pieces that share a range of references are adjacent. A process builds a pool
// for each range that it meets, so it should stay with one where it can.
func (j *Job) cut(shards []Shard, c cutting) (pieces []Shard, owners []int) {
	all := 0
	for _, s := range shards {
		all += s.Graphs.Len()
	}
	later := all
	for owner, s := range shards {
		later -= s.Graphs.Len()
		if s.Graphs.Len() == 0 {
			continue
		}
		ranges := max(referenceRanges(s, c.processes), ceilDiv(s.References.Len(), min(c.poolable, maxTileReferences)))
		threads := max(ceilDiv(c.threads, min(ranges, c.processes)), 1)
		least, most := j.pieceSizes(all, s.References.Len()/ranges, threads)
		for r := range ranges {
			for first := s.Graphs.First; first < s.Graphs.End; {
				left := s.Graphs.End - first
				size := min(max((left+later)/(3*threads), least), most, left)
				pieces, owners = append(pieces, Shard{Range{first, first + size}, s.References.part(r, ranges)}), append(owners, owner)
				first += size
			}
		}
	}
	return pieces, owners
}

// pieceSizes bounds the graphs of a piece, when so many threads share so many graphs.
func (j *Job) pieceSizes(graphs, references, threads int) (least, most int) {
	least = int(50_000 / j.sampleCost())
	if j.isChain() || j.settings.Panel > 0 {
		least /= 50
	}
	most = min(ceilDiv(graphs, 8*threads), maxValues/(len(j.columns)+1))
	worth := min(j.worthReading(references), ceilDiv(graphs, 2*threads))
	return max(least, worth), max(most, worth)
}

func (j *Job) plan(processes, threads int) []Shard {
	shards, _ := j.cut([]Shard{j.whole()}, cutting{processes, threads, j.poolable()})
	return shards
}

// ForResuming cuts a long job finely, so that an interruption loses little, and a short
// one coarsely, so that its files cost little. Any number of threads can share the shards.
func (j *Job) ForResuming() []Shard { return j.plan(1, int(min(max(j.work()/2e7, 4), 64))) }

// ForBatch cuts the job into exactly n shards of about equal work, one for each task of a batch
// system. If the job is too small, some are empty. They may be of any size, so compute them
// with Local.Compute.
func (j *Job) ForBatch(n int) []Shard {
	whole := j.whole()
	ranges, shards := referenceRanges(whole, n), make([]Shard, 0, n)
	for r := range ranges {
		rows := min(Range{0, n}.part(r, ranges).Len(), whole.Graphs.Len())
		for row := range rows {
			shards = append(shards, Shard{whole.Graphs.part(row, rows), whole.References.part(r, ranges)})
		}
	}
	return shards[:n]
}

const (
	// A job is cut for a thread for so many pairs drawn, up to so many times the
	// threads that there are. Both keep the cost of the calls small beside the work.
	drawsPerCut = 1e7
	maxCuts     = 16
	// A long job is cut for a thread for so many pairs drawn, however few have joined so far.
	drawsPerThread = 1e9
	// Neither rule goes beyond so many threads, whose shards are already some thousands.
	maxThreadsAhead = 1024
	// Making one thread's calls takes the coordinator as long as drawing so many pairs.
	drawsPerCalls = 2e4
	// A pair may cost so much more under a chain, or with a statistic that is no default.
	costlyDraw = 50
)

// ForCluster returns the shards in which a coordinator runs a job, on so many workers
// with so many threads in all.
func (j *Job) ForCluster(workers, threads int) []Shard {
	settings, draws := j.settings, j.work()
	// A plan for more threads than there are has smaller shards: other jobs get
	// their turn sooner, a loss costs less, and workers that join find work.
	ahead := max(min(draws/drawsPerCut, float64(maxCuts*threads)), draws/drawsPerThread)
	threads = max(threads, int(min(ahead, maxThreadsAhead)))
	// With t threads a job takes draws/t + t·drawsPerCalls, so beyond the root more are slower.
	unusual := func(statistic string) bool { return !slices.Contains(DefaultStatistics(), statistic) }
	if settings.Method == MonteCarlo || slices.ContainsFunc(settings.Statistics, unusual) {
		draws *= costlyDraw
	}
	most := int(math.Ceil(math.Sqrt(draws / drawsPerCalls)))
	return j.plan(min(workers, most), min(threads, most))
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
