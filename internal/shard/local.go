package shard

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Local runs work on this process's threads.
type Local struct {
	Threads int // 0 means GOMAXPROCS, which is also the most that are used
	// Progress, if not nil, is called about ten times a second and at the end,
	// never concurrently.
	Progress func(done, total int64)
}

// Width is the number of threads that are used.
func (l Local) Width() int {
	if most := runtime.GOMAXPROCS(0); l.Threads <= 0 || l.Threads > most {
		return most
	}
	return l.Threads
}

// Run computes the whole job.
func (l Local) Run(ctx context.Context, j *Job) (*Tally, error) {
	l, err := l.computing(j)
	if err != nil {
		return nil, err
	}
	shards, tally := j.plan(1, l.Width(), j.poolableHere()), j.NewTally()
	var mu sync.Mutex
	return tally, l.compute(ctx, j, shards, func(i int, partial Partial) error {
		mu.Lock()
		defer mu.Unlock()
		return tally.Add(shards[i], partial)
	})
}

// compute gives each shard to one thread, which then calls done.
func (l Local) compute(ctx context.Context, j *Job, shards []Shard, done func(i int, partial Partial) error) error {
	var steps int64
	for i, s := range shards {
		steps += s.Size()
		if i == 0 || s.References != shards[i-1].References {
			steps += int64(s.References.Len())
		}
	}
	return l.Each(ctx, len(shards), steps, func() Task {
		return func(ctx context.Context, i int, step func()) error {
			partial, err := j.Compute(ctx, shards[i], step)
			if err != nil {
				return err
			}
			return done(i, partial)
		}
	})
}

// Task does task i, and calls step to report progress.
type Task func(ctx context.Context, i int, step func()) error

// Each begins the tasks from 0 to tasks−1 in order. Every thread gets its own
// Task, which can so keep scratch memory. The tasks take so many steps in all.
func (l Local) Each(ctx context.Context, tasks int, steps int64, newTask func() Task) error {
	var begun, done atomic.Int64
	step := func() {}
	if l.Progress != nil {
		step = func() { done.Add(1) }
	}
	group, ctx := errgroup.WithContext(ctx)
	for range min(l.Width(), tasks) {
		group.Go(func() (err error) {
			task := newTask()
			for i := begun.Add(1) - 1; i < int64(tasks) && err == nil; i = begun.Add(1) - 1 {
				if err = ctx.Err(); err == nil {
					err = task(ctx, int(i), step)
				}
			}
			return err
		})
	}
	if l.Progress == nil {
		return group.Wait()
	}
	finished := make(chan error)
	go func() { finished <- group.Wait() }()
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ticks:
			l.Progress(min(done.Load(), steps), steps)
		case err := <-finished:
			if err == nil {
				l.Progress(steps, steps)
			}
			return err
		}
	}
}
