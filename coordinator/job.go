package coordinator

import (
	"context"
	"fmt"
	"sync"

	"github.com/graphspace/graphspace/coordinator/schedule"
	"github.com/graphspace/graphspace/pkg/shard"
	"github.com/graphspace/graphspace/pkg/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// Each thread's share of a job is cut once more for so many pairs drawn, up to a
// limit. Both keep the cost of the calls small beside the work.
const (
	drawsPerCut = 1e7
	maxCuts     = 16
)

// job is a test whose shards are being computed.
type job struct {
	id      schedule.JobID
	ctx     context.Context // of its calls to workers
	source  *shard.Job
	work    *pb.Work
	input   input
	changed chan struct{}
	calls   sync.WaitGroup

	// The rest is guarded by the dispatcher's lock.
	shards  []shard.Shard // nil until there is a worker to plan for
	counted int
	tally   *shard.Tally
	workers map[string]bool // those that were given a shard
	state   jobState
}

// jobState is what a job's client is told.
type jobState struct {
	done, total int64
	finished    bool
	err         error
	notice      string
}

// run computes every shard of a job. Only this goroutine writes to the client,
// and never under the lock, so a slow client holds up nobody else.
func (d *dispatcher) run(ctx context.Context, source *shard.Job, in input, to client) (*shard.Tally, error) {
	// The client's deadline is not passed on, or its end could look like a worker's fault.
	callsCtx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	j := &job{
		id:      schedule.JobID(d.lastJob.Add(1)),
		ctx:     callsCtx,
		source:  source,
		work:    &pb.Work{Version: shard.Version, InputDigest: in.digest, Settings: wire.FromSettings(source.Settings())},
		input:   in,
		changed: make(chan struct{}, 1),
		tally:   source.NewTally(),
		workers: make(map[string]bool),
	}
	defer func() {
		d.remove(j)
		cancel()
		j.calls.Wait() // they read the input
	}()
	for told := (jobState{}); ; {
		state := d.advance(j)
		if state.notice != told.notice && state.notice != "" {
			to.notice(state.notice)
		}
		if state.done != told.done || state.total != told.total {
			to.progress(state.done, state.total)
		}
		if state.finished || state.err != nil {
			return j.tally, state.err
		}
		told = state
		select {
		case <-j.changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// advance starts the job if it now can, and returns its state.
func (d *dispatcher) advance(j *job) jobState {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.jobs[j.id] = j
	workers, slots := d.scheduler.Capacity()
	if j.shards == nil && workers > 0 {
		groupSizes := j.plan(workers, slots)
		d.scheduler.Add(j.id, groupSizes)
		d.assign()
		d.log.Info("job started", "job", j.id, "model", j.work.GetSettings().GetModel(),
			"shards", len(j.shards), "pools", len(groupSizes), "workers", workers, "bytes", j.input.size)
	}
	state := j.state
	if workers == 0 && !state.finished && state.err == nil {
		state.notice = fmt.Sprintf("no workers; waiting for one to join (graphspace worker --join %v)", d.gossip)
		if len(d.refused) > 0 {
			state.notice += "; those of another version are refused"
		}
	}
	return state
}

// plan cuts the job into shards, and returns how many in a row share their references.
func (j *job) plan(workers, slots int) (groupSizes []int) {
	// A plan for more threads than there are has smaller shards: other jobs get
	// their turn sooner, a loss costs less, and workers that join find work.
	draws := float64(j.source.Settings().Samples) * float64(j.source.DrawCost())
	finer := min(max(draws/float64(slots)/drawsPerCut, 1), maxCuts)
	j.shards = j.source.Plan(workers, slots*int(finer))
	for i, s := range j.shards {
		if i == 0 || s.References != j.shards[i-1].References {
			groupSizes = append(groupSizes, 0)
		}
		groupSizes[len(groupSizes)-1]++
		j.state.total += s.Size()
	}
	return groupSizes
}

// remove forgets a job, and has its workers free what they built for it.
func (d *dispatcher) remove(j *job) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.jobs, j.id)
	d.scheduler.Remove(j.id)
	for name := range j.workers {
		if l, ok := d.links[name]; ok {
			l.calls.Go(func() { l.release(j.work) })
		}
	}
	d.assign()
	switch {
	case j.state.err != nil:
		d.log.Error("job failed", "job", j.id, "error", j.state.err)
	case j.state.finished:
		d.log.Info("job finished", "job", j.id, "workers", len(j.workers))
	default:
		d.log.Info("job cancelled", "job", j.id)
	}
}
