package coordinator

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/graphspace/graphspace/coordinator/internal/schedule"
	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/jobdir"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// batch is the dispatcher's side of a job: the shards that it has yet to get.
// The job's own goroutine collects the replies, so no disk is touched under the lock.
type batch struct {
	id        schedule.JobID
	name      string
	work      *pb.Work
	inputPath string
	inputSize int64
	ctx       context.Context // of its calls to workers
	cancel    context.CancelFunc
	calls     sync.WaitGroup
	changed   chan struct{}

	// The rest is guarded by the dispatcher's lock.
	shards  []shard.Shard
	indices []int // of those shards in the plan
	need    int64 // the memory for one thread
	workers map[string]bool
	replies []reply
	err     error
}

// reply is what a worker computed for one shard of the plan.
type reply struct {
	index   int
	worker  string
	partial shard.Partial
}

func (b *batch) abort(err error) {
	b.err = err
	cluster.Signal(b.changed)
}

// open returns a batch with no shards yet, which the caller must close.
func (d *dispatcher) open(name string, dir *jobdir.Dir) *batch {
	b := &batch{
		name: name, inputPath: dir.InputPath(), inputSize: inputSize(dir),
		changed: make(chan struct{}, 1), workers: make(map[string]bool),
		work: &pb.Work{Version: shard.Protocol, InputDigest: dir.Job.InputDigest, Settings: wire.FromSettings(dir.Job.Settings)},
	}
	// Not the job's context, whose end would look like a worker's fault.
	b.ctx, b.cancel = context.WithCancel(context.Background())
	d.mu.Lock()
	defer d.mu.Unlock()
	d.lastBatch++
	b.id, d.batches[d.lastBatch] = d.lastBatch, b
	return b
}

// start gives out these shards of a plan, and returns how many pools they need.
func (d *dispatcher) start(b *batch, source *shard.Job, plan []shard.Shard, indices []int) (pools int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var groupSizes []int
	needs := schedule.Needs{Input: b.inputSize}
	for k, i := range indices {
		if k == 0 || plan[i].References != b.shards[k-1].References {
			groupSizes = append(groupSizes, 0)
			m := source.Memory(plan[i])
			needs.Process, needs.Thread = max(needs.Process, m.Process), m.Thread
		}
		groupSizes[len(groupSizes)-1]++
		b.shards = append(b.shards, plan[i])
	}
	b.indices, b.need = indices, needs.Process+needs.Thread
	d.scheduler.Add(b.id, groupSizes, needs, time.Now())
	d.assign()
	return len(groupSizes)
}

// collect returns the replies since the last call, why no more can come for
// now, and why none ever will.
func (d *dispatcher) collect(b *batch) (replies []reply, waitReason string, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	replies, b.replies = b.replies, nil
	switch workers, _, memory := d.scheduler.Capacity(); {
	case workers == 0:
		waitReason = fmt.Sprintf("no workers; waiting for one to join (graphspace worker --join %v)", d.gossip)
		if len(d.members) > len(d.links) {
			waitReason += "; those of another version are refused"
		}
	case b.need > memory:
		waitReason = fmt.Sprintf("the job needs about %v of memory and the largest worker has %v; waiting for a larger one (graphspace worker --memory)",
			cluster.Size(b.need), cluster.Size(memory))
	}
	return replies, waitReason, b.err
}

func (d *dispatcher) pause(b *batch, paused bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.scheduler.Pause(b.id, paused)
	d.assign()
}

// close stops a batch's calls, and has its workers free what they built for it.
func (d *dispatcher) close(b *batch) {
	d.mu.Lock()
	delete(d.batches, b.id)
	d.scheduler.Remove(b.id)
	for name := range b.workers {
		if l, ok := d.links[name]; ok {
			l.calls.Go(func() { l.release(b.work) })
		}
	}
	d.assign()
	d.mu.Unlock()
	b.cancel()
	b.calls.Wait() // they read the input
}
