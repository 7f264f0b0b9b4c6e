package coordinator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/graphspace/graphspace/internal/jobdir"
	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// The labels of a job directory.
const (
	summaryLabel = "summary" // the job as it was submitted, in JSON
	requestLabel = "request" // a digest, to tell a repeated request from another
)

// maxReason keeps a page of jobs within one message.
const maxReason = 1500

var errCancelled = errors.New("the job was cancelled")

// job is a submitted test, and what its clients are told of it.
type job struct {
	id      string
	dir     *jobdir.Dir
	cancel  context.CancelCauseFunc
	ended   chan struct{} // closed with its final state
	stopped chan struct{} // closed once nothing more is written to its directory

	// These are guarded by the registry's lock.
	size      int64 // its share of the quota
	keptInput int64 // the part of that which is an input kept after its end
	delivered bool

	mu      sync.Mutex
	state   *pb.Job // replaced, never changed
	changed chan struct{}
}

func newJob(id string, dir *jobdir.Dir) (*job, error) {
	state := new(pb.Job)
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal([]byte(dir.Job.Labels[summaryLabel]), state); err != nil {
		return nil, fmt.Errorf("no coordinator made it: %w", err)
	}
	state.Id, state.State = id, pb.JobState_JOB_STATE_RUNNING
	return &job{
		id: id, dir: dir, state: state, cancel: func(error) {},
		ended: make(chan struct{}), stopped: make(chan struct{}), changed: make(chan struct{}),
	}, nil
}

// watch returns the job's state, and a channel that is closed when that changes.
func (j *job) watch() (*pb.Job, <-chan struct{}) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.state, j.changed
}

func (j *job) current() *pb.Job {
	state, _ := j.watch()
	return state
}

func (j *job) update(change func(*pb.Job)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	next := proto.CloneOf(j.state)
	change(next)
	close(j.changed)
	j.state, j.changed = next, make(chan struct{})
}

func (j *job) setProgress(progress float64) {
	if progress != j.current().GetProgress() {
		j.update(func(state *pb.Job) { state.Progress = progress })
	}
}

// setWaitReason says why the job waits, or with "" that it runs.
func (j *job) setWaitReason(reason string) {
	reason = reasonText(reason)
	if reason == j.current().GetReason() {
		return
	}
	j.update(func(state *pb.Job) {
		state.State, state.Reason = pb.JobState_JOB_STATE_RUNNING, reason
		if reason != "" {
			state.State = pb.JobState_JOB_STATE_WAITING
		}
	})
}

func reasonText(reason string) string {
	return wire.Text(option.Flags(reason[:min(len(reason), maxReason)]))
}

// end gives the job its final state, from its result or else its failure.
func (j *job) end(result *gof.Result, failure jobdir.Failure, at time.Time) {
	j.update(func(state *pb.Job) {
		state.EndTime, state.Reason = timestamppb.New(at), ""
		switch {
		case result != nil:
			m := wire.FromResult(result)
			state.State, state.Progress, state.Verdict, state.PValue = pb.JobState_JOB_STATE_SUCCEEDED, 1, m.GetVerdict(), m.GetPValue()
		case codes.Code(failure.Code) == codes.Canceled:
			state.State = pb.JobState_JOB_STATE_CANCELLED
		default:
			state.State, state.Reason = pb.JobState_JOB_STATE_FAILED, reasonText(failure.Message)
		}
	})
	close(j.ended)
}

// loadOutcome ends the job if its directory says how it ended.
func (j *job) loadOutcome() (ended bool, err error) {
	var failure jobdir.Failure
	result, err := j.dir.Result()
	if jobdir.Lost(err) {
		if failure, err = j.dir.Failure(); jobdir.Lost(err) {
			return false, nil
		}
	}
	if err != nil {
		return false, err
	}
	// Nothing in the directory changes after the end.
	info, err := os.Stat(j.dir.Path())
	if err != nil {
		return false, err
	}
	j.end(result, failure, info.ModTime())
	close(j.stopped)
	return true, nil
}

func hasEnded(state *pb.Job) bool { return state.GetEndTime() != nil }

// errorOf returns what a watcher gets in place of a result.
func errorOf(state *pb.Job) error {
	switch state.GetState() {
	case pb.JobState_JOB_STATE_FAILED:
		return wire.ToError(status.Errorf(codes.Aborted, "job %s failed: %s", state.GetId(), state.GetReason()))
	case pb.JobState_JOB_STATE_CANCELLED:
		return wire.ToError(status.Errorf(codes.FailedPrecondition, "job %s was cancelled", state.GetId()))
	}
	return nil
}
