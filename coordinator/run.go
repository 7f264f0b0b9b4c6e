package coordinator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/jobdir"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
)

const (
	// A job's memory here is about so many times its disk, and so much for each node.
	expansion    = 4
	bytesPerNode = 32

	// brief is how long a job runs before its shards are worth storing.
	brief = 250 * time.Millisecond

	diskRetryDelay = 500 * time.Millisecond
)

// run takes one job from what its directory has to its stored result.
type run struct {
	*runner
	job        *job
	log        *slog.Logger
	budget     *semaphore.Weighted
	weight     int64
	admitted   bool
	experiment *gof.Experiment
	batch      *batch
}

func (r *runner) newRun(j *job, diskSize int64, prepared *gof.Experiment) *run {
	run := &run{runner: r, job: j, log: r.dispatcher.log.With("job", j.id), budget: r.small, weight: 1}
	memory := expansion*diskSize + bytesPerNode*int64(j.current().GetNodes())
	if memory > max(r.share/maxSmallJobs, alwaysSmall) {
		run.budget, run.weight = r.large, min(memory, r.share)
	}
	// A job that has to wait is read again when its turn comes.
	run.admitted = run.budget.TryAcquire(run.weight)
	if run.admitted {
		run.experiment = prepared
	}
	return run
}

func (r *run) complete(ctx context.Context) (_ *gof.Result, err error) {
	defer cluster.Recover(r.log, &err)
	if !r.admitted {
		r.job.setWaitReason("the coordinator is running as many jobs as it can; waiting for one to end")
		if err := r.budget.Acquire(ctx, r.weight); err != nil {
			return nil, err
		}
	}
	defer r.budget.Release(r.weight)
	r.batch = r.dispatcher.open(r.job.id, r.job.dir)
	defer r.dispatcher.close(r.batch)
	if r.experiment == nil {
		r.experiment, err = read(ctx, r, func() (*gof.Experiment, error) { return onCore(ctx, r.cores, r.job.dir.Prepare) })
		if err != nil {
			return nil, fmt.Errorf("cannot read the stored job, so submit it again: %w", err)
		}
	}
	plan, err := r.plan(ctx)
	if err != nil {
		return nil, err
	}
	tally, err := r.gather(ctx, plan)
	if err != nil {
		return nil, err
	}
	result, err := onCore(ctx, r.cores, func() (*gof.Result, error) {
		table, err := tally.Table()
		if err != nil {
			return nil, err
		}
		return r.experiment.Conclude(table), nil
	})
	if err == nil {
		err = r.retryDisk(ctx, func() error { return r.job.dir.SaveResult(result) })
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// plan returns the stored plan, or else makes one as soon as there is a worker.
func (r *run) plan(ctx context.Context) (*jobdir.Plan, error) {
	// A plan or shard that is lost is made again, so neither waits for the disk.
	source, dir := r.experiment.Job, r.job.dir.Unsynced()
	plan, err := read(ctx, r, func() (*jobdir.Plan, error) { return dir.Plan(source) })
	if errors.Is(err, jobdir.ErrVersion) || err == nil && plan.Afresh {
		r.log.Warn("starting a job afresh, since another version of the algorithms began it")
	} else if !jobdir.Lost(err) {
		return plan, err
	}
	workers, slots := r.dispatcher.capacity()
	for ; workers == 0; workers, slots = r.dispatcher.capacity() {
		_, waitReason, _ := r.dispatcher.collect(r.batch)
		r.job.setWaitReason(waitReason)
		select {
		case <-r.batch.changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	shards := source.ForCluster(workers, slots)
	err = r.retryDisk(ctx, func() (err error) {
		plan, err = dir.SetPlan(source, shards)
		return err
	})
	return plan, err
}

// gather has the workers compute the shards that the directory lacks.
func (r *run) gather(ctx context.Context, plan *jobdir.Plan) (*shard.Tally, error) {
	var gaps jobdir.Gaps
	tally, err := read(ctx, r, func() (tally *shard.Tally, err error) {
		tally, gaps, err = plan.Tally()
		return tally, err
	})
	if err != nil {
		return nil, err
	}
	if spoilt := len(gaps.Damaged) + len(gaps.Foreign); spoilt > 0 {
		r.log.Warn("computing damaged shards again", "shards", spoilt)
	}
	pools := r.dispatcher.start(r.batch, r.experiment.Job, plan.Shards, gaps.All)
	r.log.Info("job started", "shards", len(plan.Shards), "stored", len(plan.Shards)-len(gaps.All), "pools", pools)
	return tally, r.await(ctx, plan, tally, gaps.All)
}

// await adds these shards to the tally as they come. Progress counts those that are stored.
func (r *run) await(ctx context.Context, plan *jobdir.Plan, tally *shard.Tally, lacking []int) error {
	var total, left int64
	for _, s := range plan.Shards {
		total += s.Size()
	}
	for _, i := range lacking {
		left += plan.Shards[i].Size()
	}
	var unsaved []reply
	for awaited, young := len(lacking), time.After(brief); ; {
		// Read first, so that the replies that came before a stop are still stored.
		stopped := ctx.Err()
		replies, waitReason, failed := r.dispatcher.collect(r.batch)
		for _, reply := range replies {
			// One that does not fit ends the job: its worker's others cannot be trusted.
			if err := tally.Add(plan.Shards[reply.index], reply.partial); err != nil {
				return fmt.Errorf("%s gave a wrong answer for shard %d: %w", reply.worker, reply.index, err)
			}
		}
		awaited, unsaved = awaited-len(replies), append(unsaved, replies...)
		if young == nil || stopped != nil {
			for _, reply := range unsaved {
				if err := r.save(ctx, plan, reply); err != nil {
					return err
				}
				left -= plan.Shards[reply.index].Size()
			}
			unsaved = nil
		}
		r.job.setProgress(float64(total-left) / float64(total))
		if failed != nil || awaited == 0 {
			return failed
		} else if stopped != nil {
			return stopped
		}
		r.job.setWaitReason(waitReason)
		select {
		case <-r.batch.changed:
		case <-young:
			young = nil
		case <-ctx.Done():
		}
	}
}

func (r *run) save(ctx context.Context, plan *jobdir.Plan, reply reply) error {
	if !r.resumable {
		return nil
	}
	return r.retryDisk(ctx, func() error { return plan.Save(reply.index, reply.partial) })
}

// read waits for an answer from the disk, though that may be that a file is lost.
func read[T any](ctx context.Context, r *run, load func() (*T, error)) (value *T, err error) {
	stopped := r.retryDisk(ctx, func() error {
		value, err = load()
		if _, refused := errors.AsType[*fs.PathError](err); refused && !jobdir.Lost(err) {
			return err
		}
		return nil
	})
	return value, cmp.Or(stopped, err)
}

// retryDisk pauses the job for as long as the disk refuses, whatever the cause:
// giving up would throw away all that is stored.
func (r *run) retryDisk(ctx context.Context, try func() error) error {
	err := try()
	if err == nil {
		return nil
	}
	r.dispatcher.pause(r.batch, true)
	r.job.setWaitReason("paused until the coordinator can use its disk: " + err.Error())
	r.log.Error("job paused", "error", err)
	for ; err != nil; err = try() {
		select {
		case <-time.After(diskRetryDelay):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	r.log.Info("job resumed")
	r.job.setWaitReason("")
	r.dispatcher.pause(r.batch, false)
	return nil
}
