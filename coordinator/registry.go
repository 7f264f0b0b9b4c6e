package coordinator

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/singleflight"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/jobdir"
	"github.com/graphspace/graphspace/pkg/gof"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// registry holds the jobs, from their submission until they are deleted.
type registry struct {
	cfg      Config
	state    stateDir
	quota    *quota
	uploads  *uploads
	runner   *runner
	creating singleflight.Group // by job id
	ends     *prometheus.CounterVec
	settled  chan struct{} // signals that closeIfDone may have a new answer

	life    context.Context
	end     context.CancelFunc
	running sync.WaitGroup

	mu         sync.Mutex
	jobs       map[string]*job
	unfinished int     // those being submitted included
	keptInputs int64   // the sum of the jobs' keptInput
	delivered  *pb.Job // the last whose end a client was told of
}

// openRegistry reads the state directory, and resumes its unfinished jobs.
func openRegistry(cfg Config, dispatcher *dispatcher, metrics prometheus.Registerer) (*registry, error) {
	state, err := openState(cfg.State)
	if err != nil {
		return nil, err
	}
	ids, err := state.ids()
	if err != nil {
		return nil, unusableState(err)
	}
	r := &registry{cfg: cfg, state: state, runner: newRunner(dispatcher, cfg), jobs: make(map[string]*job), settled: make(chan struct{}, 1)}
	r.life, r.end = context.WithCancel(context.Background())
	r.quota = &quota{limit: cfg.StateLimit, free: r.freeDisk}
	r.uploads = &uploads{dir: string(state), maxInput: cfg.MaxInput, quota: r.quota}
	r.uploads.spools.Limit, r.uploads.spools.Evicted = maxStored, (*spool).discard
	// A full disk is no reason not to start: it may be freed.
	if trial, err := r.uploads.newSpool(); err == nil {
		trial.discard()
	} else if !errors.Is(err, syscall.ENOSPC) && !errors.Is(err, syscall.EDQUOT) {
		return nil, unusableState(err)
	}
	r.registerMetrics(promauto.With(metrics))
	for _, id := range ids {
		if err := r.load(id); err != nil {
			cfg.Log.Error("ignoring a job directory", "path", state.path(id), "error", err)
		}
	}
	r.expire()
	r.limitKeptInputs()
	return r, nil
}

func (r *registry) registerMetrics(metrics promauto.Factory) {
	r.ends = metrics.NewCounterVec(prometheus.CounterOpts{Name: "graphspace_jobs_ended_total", Help: "Jobs that have ended, by state."}, []string{"state"})
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "graphspace_jobs_unfinished", Help: "Jobs that are running or waiting."}, func() float64 {
		r.mu.Lock()
		defer r.mu.Unlock()
		return float64(r.unfinished)
	})
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "graphspace_state_bytes", Help: "Disk used by or reserved for jobs and uploads."},
		func() float64 { return float64(r.quota.used.Load()) })
}

func (r *registry) load(id string) error {
	dir, err := jobdir.Open(r.state.path(id))
	if errors.Is(err, fs.ErrNotExist) {
		return r.state.remove(id) // its submission or its deletion was cut short
	} else if err != nil {
		return err
	}
	j, err := newJob(id, dir)
	if err != nil {
		return err
	}
	ended, err := j.loadOutcome()
	if err != nil {
		return err
	}
	if ended {
		r.trim(j)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.jobs[id] = j
	if !ended {
		j.size = diskNeed(inputSize(dir), dir.Job.Settings) // a missing input fails the job as it runs
		r.quota.used.Add(j.size)
		r.unfinished++
		r.start(j, nil)
	}
	return nil
}

// start runs a job, which may be prepared already. The caller holds the lock.
func (r *registry) start(j *job, prepared *gof.Experiment) {
	ctx, cancel := context.WithCancelCause(r.life)
	j.cancel = cancel
	run := r.runner.newRun(j, j.size, prepared)
	r.running.Go(func() {
		defer close(j.stopped)
		defer cancel(nil)
		result, err := run.complete(ctx)
		if cause := context.Cause(ctx); err != nil && cause != nil {
			err = cause
			if !errors.Is(cause, errCancelled) {
				return // the next coordinator goes on with it
			}
		}
		r.finish(j, result, err)
	})
}

func (r *registry) finish(j *job, result *gof.Result, err error) {
	var failure jobdir.Failure
	if err != nil {
		failure = jobdir.Failure{Code: uint32(codes.Aborted), Message: err.Error()}
		if errors.Is(err, errCancelled) {
			failure.Code = uint32(codes.Canceled)
		}
		// Cancelling must work on a full disk. Without its input the job cannot come back.
		if j.dir.SaveFailure(failure) != nil {
			if err := errors.Join(j.dir.Trim(), j.dir.SaveFailure(failure)); err != nil {
				r.cfg.Log.Error("cannot record the end of a job", "job", j.id, "error", err)
			}
		}
	}
	// Together, so that a client that has seen the end finds room for another job.
	r.mu.Lock()
	r.unfinished--
	j.end(result, failure, time.Now())
	r.mu.Unlock()
	cluster.Signal(r.settled)

	state := j.current()
	name := strings.ToLower(strings.TrimPrefix(state.GetState().String(), "JOB_STATE_"))
	r.ends.WithLabelValues(name).Inc()
	if state.GetReason() != "" {
		r.cfg.Log.Error("job "+name, "job", j.id, "error", state.GetReason())
	} else {
		r.cfg.Log.Info("job "+name, "job", j.id)
	}
	r.trim(j)
	r.limitKeptInputs()
}

func (r *registry) find(id string) (*job, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if j := r.jobs[id]; j != nil {
		return j, nil
	}
	return nil, status.Errorf(codes.NotFound, "there is no job %.80q; see `graphspace jobs list`", id)
}

func (r *registry) all() []*job {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.jobs))
}

// delete removes a job that has ended.
func (r *registry) delete(j *job) error {
	<-j.stopped
	// Under the lock, since the same key may be submitted again at once.
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.jobs[j.id] != j {
		return nil
	}
	if err := r.state.remove(j.id); err != nil {
		r.cfg.Log.Error("cannot delete a job", "job", j.id, "error", err)
		return err
	}
	delete(r.jobs, j.id)
	r.keptInputs -= j.keptInput
	r.quota.used.Add(-j.size)
	r.cfg.Log.Info("job deleted", "job", j.id)
	return nil
}

func (r *registry) expire() {
	for _, j := range r.all() {
		if state := j.current(); hasEnded(state) && time.Since(state.GetEndTime().AsTime()) > r.cfg.Keep {
			_ = r.delete(j) // logged, and tried again next time
		}
	}
}

// deliver records that a client was told how the job ended.
func (r *registry) deliver(j *job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	j.delivered, r.delivered = true, j.current()
	cluster.Signal(r.settled)
}

// closeIfDone takes no more jobs if one has been delivered and none is left,
// and then returns that job's error.
func (r *registry) closeIfDone() (done bool, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.delivered == nil || r.unfinished > 0 {
		return false, nil
	}
	r.end()
	return true, errorOf(r.delivered)
}

// stop ends the work, and leaves unfinished jobs as they are on disk.
func (r *registry) stop() {
	r.mu.Lock()
	r.end()
	r.mu.Unlock()
	r.running.Wait()
}

func (r *registry) close() {
	r.stop()
	r.uploads.spools.Close()
	if r.cfg.State == "" {
		_ = os.RemoveAll(string(r.state)) // a temporary directory of its own
	}
}
