package coordinator

import (
	"os"
	"slices"

	"github.com/graphspace/graphspace/pkg/jobdir"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// spareRoom is the part of the quota in which the inputs of succeeded jobs are kept, for their reports.
func (r *registry) spareRoom() int64 { return int64(r.cfg.StateLimit) / 8 }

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
	if j.current().GetState() == pb.JobState_JOB_STATE_SUCCEEDED && inputSize(j.dir) <= r.spareRoom() {
		trim = j.dir.TrimShards
	}
	if err := trim(); err != nil {
		r.cfg.Log.Warn("cannot free a job's input and shards", "job", j.id, "error", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.weigh(j)
}

func (r *registry) keepWithinRoom() {
	for again := true; again; {
		again = r.shed(r.spareRoom())
	}
}

// weigh counts what an ended job has on disk. The caller holds the lock.
func (r *registry) weigh(j *job) {
	size := r.state.size(j.id)
	r.quota.used.Add(size - j.size)
	j.size = size
	r.setSpare(j, inputSize(j.dir))
}

func (r *registry) setSpare(j *job, size int64) { r.spare, j.spare = r.spare-j.spare+size, size }

// shed frees the input of the job that ended first, if those kept take more than the room.
func (r *registry) shed(room int64) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.spare <= room {
		return false
	}
	var keeping []*job
	for _, j := range r.jobs {
		if j.spare > 0 {
			keeping = append(keeping, j)
		}
	}
	j := slices.MinFunc(keeping, byEnd)
	if err := j.dir.Trim(); err != nil {
		r.cfg.Log.Warn("cannot free a job's input", "job", j.id, "error", err)
	}
	r.weigh(j)
	r.setSpare(j, 0) // it is not tried again
	return true
}

func byEnd(a, b *job) int {
	return a.current().GetEndTime().AsTime().Compare(b.current().GetEndTime().AsTime())
}
