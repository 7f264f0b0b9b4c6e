package coordinator

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/graphspace/graphspace/internal/cluster"
)

const (
	// maxSmallJobs bounds the small jobs that run at once.
	maxSmallJobs = 128
	alwaysSmall  = 8 << 20
)

// runner shares the coordinator's cores and memory among the jobs.
type runner struct {
	dispatcher *dispatcher
	resumable  bool // another coordinator may go on with the jobs
	// These bound the goroutines that compute: too many starve gossip. A search
	// can take hours, so it has none of the cores that every job needs.
	cores, searches *semaphore.Weighted
	searching       atomic.Int64
	// A running job has its graph in memory. Small jobs have a share of their
	// own, so that they never queue behind a large one.
	small, large *semaphore.Weighted
	share        int64
	// submitted is the bytes of the large inputs that are in memory before they run.
	submitted *semaphore.Weighted
}

func newRunner(dispatcher *dispatcher, cfg Config) *runner {
	share, cores := cluster.SystemMemory()/4, int64(runtime.GOMAXPROCS(0))
	return &runner{
		dispatcher: dispatcher, resumable: cfg.State != "", cores: semaphore.NewWeighted(cores), searches: semaphore.NewWeighted(cores),
		small: semaphore.NewWeighted(maxSmallJobs), large: semaphore.NewWeighted(share), share: share,
		submitted: semaphore.NewWeighted(int64(cfg.MaxInput)),
	}
}

func onCore[T any](ctx context.Context, cores *semaphore.Weighted, compute func() (*T, error)) (*T, error) {
	if err := cores.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer cores.Release(1)
	return compute()
}

// search runs long work, on the cores that other searches leave it.
func (r *runner) search(ctx context.Context, work func(threads int) error) error {
	if err := r.searches.Acquire(ctx, 1); err != nil {
		return err
	}
	defer r.searches.Release(1)
	defer r.searching.Add(-1)
	return work(max(runtime.GOMAXPROCS(0)/int(r.searching.Add(1)), 1))
}
