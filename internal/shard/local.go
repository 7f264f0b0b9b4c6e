package shard

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/graphspace/graphspace/internal/parallel"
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
func (l Local) Run(ctx context.Context, j *Job) (*Table, error) {
	l, err := l.within(j)
	if err != nil {
		return nil, err
	}
	return l.run(ctx, j)
}

func (l Local) run(ctx context.Context, j *Job) (table *Table, err error) {
	err = l.compute(ctx, j, []Shard{j.whole()}, func(_ int, t *Tally) (err error) {
		table, err = t.Table()
		return err
	})
	return table, err
}

// Compute computes the shards, with every thread however few they are, and
// calls done as each ends. Calls for different shards may overlap.
func (l Local) Compute(ctx context.Context, j *Job, shards []Shard, done func(i int, p Partial) error) error {
	l, err := l.within(j)
	for i := 0; i < len(shards) && err == nil; i++ {
		if shards[i] == (Shard{}) {
			err = done(i, Partial{})
		} else {
			err = j.check(shards[i])
		}
	}
	if err != nil {
		return err
	}
	return l.compute(ctx, j, shards, func(i int, t *Tally) error { return done(i, t.merged) })
}

// compute cuts the shards into pieces for the threads, and calls done when a shard has all of its own.
func (l Local) compute(ctx context.Context, j *Job, shards []Shard, done func(i int, t *Tally) error) error {
	pieces, owners := j.cut(shards, cutting{1, l.Width(), j.poolableHere()})
	tallies, lacking := make([]*Tally, len(shards)), make([]int, len(shards))
	var steps int64
	for k, piece := range pieces {
		lacking[owners[k]]++
		steps += piece.Size()
		if k == 0 || piece.References != pieces[k-1].References {
			steps += int64(piece.References.Len())
		}
	}
	var mu sync.Mutex
	merge := func(i int, piece Shard, p Partial) (complete *Tally) {
		mu.Lock()
		defer mu.Unlock()
		if tallies[i] == nil {
			tallies[i] = j.newTally(shards[i])
		}
		tallies[i].merge(piece, p)
		lacking[i]--
		if lacking[i] == 0 {
			complete, tallies[i] = tallies[i], nil
		}
		return complete
	}
	return l.Each(ctx, len(pieces), steps, func() Task {
		return func(ctx context.Context, k int, step func()) error {
			partial, err := j.Compute(ctx, pieces[k], step)
			if err != nil {
				return err
			}
			if complete := merge(owners[k], pieces[k], partial); complete != nil {
				return done(owners[k], complete)
			}
			return nil
		}
	})
}

// Task does task i, and calls step to report progress.
type Task func(ctx context.Context, i int, step func()) error

// Each begins the tasks from 0 to tasks−1 in order. Every thread gets its own
// Task, which can so keep scratch memory. The tasks take so many steps in all.
func (l Local) Each(ctx context.Context, tasks int, steps int64, newTask func() Task) error {
	var done atomic.Int64
	step, own := func() {}, make([]Task, l.Width())
	run := func() error {
		return parallel.Try(ctx, len(own), tasks, func(ctx context.Context, thread, i int) error {
			if own[thread] == nil {
				own[thread] = newTask()
			}
			return own[thread](ctx, i, step)
		})
	}
	if l.Progress == nil {
		return run()
	}
	step = func() { done.Add(1) }
	finished := make(chan error)
	go func() { finished <- run() }()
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
