package shard

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/internal/random"
)

// pool is one range of references. All the threads that need it build it together.
type pool struct {
	*graphdist.Pool
	references       Range
	drawn            []graphdist.Packed
	observed         []int64 // the end of the observed graph's Partial.Overlaps
	drawing, merging sharedWork
}

const (
	poolParts = 32
	// These bound the sizes of the references that a process pools at a time, and of
	// the samples that a thread scores against them together.
	poolSize  = 200_000_000
	batchSize = 20_000_000
	// A unit of size takes about so much when packed. Pooling holds it three times:
	// drawn, merged, and in the last pool.
	unitBytes   = 4
	pooledBytes = 3 * unitBytes
)

// packedSize is a sample's pairs or nodes, allowing for the pairs with parallel
// edges, which take four times the room.
func (j *Job) packedSize() int64 {
	return max(j.DrawCost(), int64(min(j.Traits.Edges, 4*float64(j.model.MaxPairs()))))
}

// poolable is how many references fit one pool.
func (j *Job) poolable() int { return int(max(poolSize/j.packedSize(), 2)) }

// batch is how many graphs are scored together against a pool of so many references.
// Under six references to a graph, reading the pool costs less than the quickest draw.
func (j *Job) batch(references int) int {
	return int(max(min(int64(references/6+6), batchSize/j.packedSize(), 256), 1))
}

// worthReading is the fewest graphs that take as long to draw as a pool does to read.
func (j *Job) worthReading(references int) int {
	if j.isChain() {
		references /= 16
	}
	return min(references/12+1, j.batch(references))
}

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
	p := &pool{Pool: graphdist.NewPool(poolParts), references: references, drawn: make([]graphdist.Packed, n), observed: make([]int64, n*j.perReference())}
	p.drawing.init(n, func() {})
	p.merging.init(poolParts, func() { p.drawn = nil })
	if len(j.pools) == 2 {
		j.pools[0], j.pools = j.pools[1], j.pools[:1]
	}
	j.pools = append(j.pools, p)
	return p
}

func (p *pool) build(ctx context.Context, j *Job, own *scratch, step func()) error {
	err := p.drawing.join(ctx, func(i int) {
		own.rng = random.For(j.settings.Seed, random.References, p.references.First+i)
		own.sampler.Sample(&own.sample, &own.rng)
		p.drawn[i].Pack(&own.sample)
		copy(p.observed[i*j.perReference():][:j.perReference()], []int64{own.matcher.Overlap(j.Graph, &own.sample), own.sample.Edges()})
		step()
	})
	if err != nil {
		return err
	}
	return p.merging.join(ctx, func(part int) { p.AddPart(part, p.drawn, &own.matcher) })
}

// sharedWork is a number of tasks that are each done once, by whoever comes for the
// outcome. It starts no goroutines, so the callers' limit on threads holds.
type sharedWork struct {
	tasks          int64
	begun, settled atomic.Int64
	failed         atomic.Bool
	finish         func()
	done           chan struct{}
}

func (c *sharedWork) init(tasks int, finish func()) {
	c.tasks, c.finish, c.done = int64(tasks), finish, make(chan struct{})
}

// join does tasks until none is left, and waits for those that others have begun.
func (c *sharedWork) join(ctx context.Context, do func(task int)) error {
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
func (c *sharedWork) run(task int, do func(task int)) {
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
