package coordinator

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
)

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

// Cut returns the shards in which a coordinator runs a job, on so many workers
// with so many threads in all.
func Cut(job *shard.Job, workers, threads int) []shard.Shard {
	settings := job.Settings()
	draws := float64(settings.Samples) * float64(job.SampleCost())
	// A plan for more threads than there are has smaller shards: other jobs get
	// their turn sooner, a loss costs less, and workers that join find work.
	ahead := max(min(draws/drawsPerCut, float64(maxCuts*threads)), draws/drawsPerThread)
	threads = max(threads, int(min(ahead, maxThreadsAhead)))
	// With t threads a job takes draws/t + t·drawsPerCalls, so beyond the root more are slower.
	unusual := func(statistic string) bool { return !slices.Contains(gof.DefaultStatistics(), statistic) }
	if settings.Method == shard.MonteCarlo || slices.ContainsFunc(settings.Statistics, unusual) {
		draws *= costlyDraw
	}
	most := int(math.Ceil(math.Sqrt(draws / drawsPerCalls)))
	return job.Plan(min(workers, most), min(threads, most))
}
