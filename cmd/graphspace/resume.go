package main

import (
	"context"
	"fmt"

	"github.com/graphspace/graphspace/internal/jobdir"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
)

// testResumably is gof.Test with its shards kept in a job directory.
func testResumably(ctx context.Context, path string, request *gof.Request, opts gof.Options, notice func(string)) (*gof.Result, error) {
	dir, experiment, err := jobdir.Ensure(path, request)
	if err != nil {
		return nil, err
	}
	if result, err := storedResult(dir, notice); result != nil || err != nil {
		return result, err
	}
	plan, err := dir.Plan(experiment.Job)
	if jobdir.Lost(err) {
		plan, err = dir.SetPlan(experiment.Job, experiment.Job.ForResuming())
	}
	if err != nil {
		return nil, err
	}
	noteAfresh(plan, notice)
	_, gaps, err := plan.Tally()
	if err != nil {
		return nil, err
	}
	if len(gaps.All) < len(plan.Shards) {
		notice(fmt.Sprintf("resuming: %d of %d shards are finished%s", len(plan.Shards)-len(gaps.All), len(plan.Shards), faults(gaps)))
	}
	if err := plan.Compute(ctx, shard.Local{Threads: opts.Threads, Progress: opts.Progress}, gaps.All); err != nil {
		return nil, err
	}
	return conclude(dir, experiment, plan, notice)
}
