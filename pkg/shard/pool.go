package shard

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/random"
)

// pool is one range of references. All the threads that need it build it together.
type pool struct {
	*measure.Pool
	references       Range
	drawn            []*graph.Graph
	observed         []int64 // the end of the observed graph's Partial.Overlaps
	drawing, merging chore
}

const poolParts = 32

// poolOf keeps two pools, so that threads can pass from one range to the next
// at different times.
func (j *Job) poolOf(references Range) *pool {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, p := range j.pools {
		if p.references == references {
			return p
		}
	}
	n := references.Len()
	p := &pool{Pool: measure.NewPool(poolParts), references: references, drawn: make([]*graph.Graph, n), observed: make([]int64, n*j.perReference())}
	p.drawing.init(n, func() {})
	p.merging.init(poolParts, func() { p.drawn = nil })
	if len(j.pools) == 2 {
		j.pools[0], j.pools = j.pools[1], j.pools[:1]
	}
	j.pools = append(j.pools, p)
	return p
}

func (p *pool) build(ctx context.Context, j *Job, b *bench, step func()) error {
	err := p.drawing.join(ctx, func(i int) {
		b.rng = random.For(j.settings.Seed, random.References, p.references.First+i)
		p.drawn[i] = new(graph.Graph)
		b.sampler.Sample(p.drawn[i], &b.rng)
		copy(p.observed[i*j.perReference():][:j.perReference()], []int64{b.matcher.Overlap(j.graph, p.drawn[i]), p.drawn[i].Edges()})
		step()
	})
	if err != nil {
		return err
	}
	return p.merging.join(ctx, func(part int) { p.AddPart(part, p.drawn) })
}

// chore is a number of tasks that are each done once, by whoever comes for the
// outcome. It starts no goroutines, so the callers' limit on threads holds.
type chore struct {
	tasks          int64
	begun, settled atomic.Int64
	failed         atomic.Bool
	finish         func()
	done           chan struct{}
}

func (c *chore) init(tasks int, finish func()) {
	c.tasks, c.finish, c.done = int64(tasks), finish, make(chan struct{})
}

// join does tasks until none is left, and waits for those that others have begun.
func (c *chore) join(ctx context.Context, do func(task int)) error {
	for ctx.Err() == nil {
		task := c.begun.Add(1) - 1
		if task >= c.tasks {
			break
		}
		c.run(int(task), do)
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-c.done:
	}
	if c.failed.Load() {
		return errors.New("another thread failed while preparing the references")
	}
	return nil
}

// run settles the task even if it panics, or the others would wait for ever.
func (c *chore) run(task int, do func(task int)) {
	returned := false
	defer func() {
		if !returned {
			c.failed.Store(true)
		}
		if c.settled.Add(1) == c.tasks {
			c.finish()
			close(c.done)
		}
	}()
	do(task)
	returned = true
}
