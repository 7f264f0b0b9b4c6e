package coordinator

import (
	"os"
	"slices"
	"sync/atomic"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/jobdir"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// quota bounds the disk that jobs and uploads take.
type quota struct {
	limit cluster.Size
	used  atomic.Int64
	free  func() bool // deletes something that is not needed, if there is any
}

func (q *quota) reserve(size int64) error {
	for q.used.Add(size); q.used.Load() > int64(q.limit); {
		if size > int64(q.limit) || !q.free() {
			q.used.Add(-size)
			return status.Errorf(codes.ResourceExhausted, "this would take the coordinator over its --state-limit of %v; "+
				"wait for jobs to end, or remove some with `graphspace jobs delete`", q.limit)
		}
	}
	return nil
}

// freeDisk frees the thing that is least missed, and reports whether there was any.
func (r *registry) freeDisk() bool {
	return r.awaitEnding() || r.dropOldestInput(0) || r.uploads.spools.Shrink() || r.evict()
}

// awaitEnding waits for any job that has ended but has yet to give back what it
// reserved, and reports whether there was one. No result should go to make that room.
func (r *registry) awaitEnding() (waited bool) {
	for _, j := range r.all() {
		select {
		case <-j.stopped:
		default:
			if hasEnded(j.current()) {
				<-j.stopped
				waited = true
			}
		}
	}
	return waited
}

// evict deletes the oldest job whose outcome a client has had. One that nobody
// has seen is worth more than a new job.
func (r *registry) evict() bool {
	candidates := r.all()
	r.mu.Lock()
	candidates = slices.DeleteFunc(candidates, func(j *job) bool { return !j.delivered })
	r.mu.Unlock()
	return len(candidates) > 0 && r.delete(slices.MinFunc(candidates, byEnd)) == nil
}

// keptInputLimit is the part of the quota in which the inputs of succeeded jobs are kept, for their reports.
func (r *registry) keptInputLimit() int64 { return int64(r.cfg.StateLimit) / 8 }

// inputSize is 0 if the input is missing.
func inputSize(dir *jobdir.Dir) int64 {
	info, err := os.Stat(dir.InputPath())
	if err != nil {
		return 0
	}
	return info.Size()
}

// trim frees all of an ended job but its outcome, and any input that there is room to keep.
func (r *registry) trim(j *job) {
	trim := j.dir.Trim
	if j.current().GetState() == pb.JobState_JOB_STATE_SUCCEEDED && inputSize(j.dir) <= r.keptInputLimit() {
		trim = j.dir.TrimShards
	}
	if err := trim(); err != nil {
		r.cfg.Log.Warn("cannot free a job's input and shards", "job", j.id, "error", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.recount(j, inputSize(j.dir))
}

func (r *registry) limitKeptInputs() {
	for again := true; again; {
		again = r.dropOldestInput(r.keptInputLimit())
	}
}

// recount notes what an ended job has on disk. The caller holds the lock.
func (r *registry) recount(j *job, keptInput int64) {
	size := r.state.size(j.id)
	r.quota.used.Add(size - j.size)
	r.keptInputs += keptInput - j.keptInput
	j.size, j.keptInput = size, keptInput
}

// dropOldestInput frees the input of the job that ended first, if those kept take more than the limit.
func (r *registry) dropOldestInput(limit int64) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.keptInputs <= limit {
		return false
	}
	var keeping []*job
	for _, j := range r.jobs {
		if j.keptInput > 0 {
			keeping = append(keeping, j)
		}
	}
	j := slices.MinFunc(keeping, byEnd)
	if err := j.dir.Trim(); err != nil {
		r.cfg.Log.Warn("cannot free a job's input", "job", j.id, "error", err)
	}
	r.recount(j, 0) // even after a failure, so that it is not tried again
	return true
}

func byEnd(a, b *job) int {
	return a.current().GetEndTime().AsTime().Compare(b.current().GetEndTime().AsTime())
}
