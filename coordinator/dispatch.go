package coordinator

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/coordinator/schedule"
	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/shard"
	"github.com/graphspace/graphspace/pkg/wire"
)

// Workers come and go for their own reasons, so losses get more patience than errors.
const (
	maxFailures = 3
	maxLosses   = 10
)

// dispatcher carries out the scheduler's decisions, and tells it what came of them.
type dispatcher struct {
	lease   time.Duration
	gossip  netip.AddrPort
	log     *slog.Logger
	lastJob atomic.Uint64

	mu        sync.Mutex
	scheduler *schedule.Scheduler
	jobs      map[schedule.JobID]*job
	links     map[string]*link // every worker that the scheduler may use has one
	refused   map[string]bool  // workers of another version
	calls     map[schedule.Lease]context.CancelFunc
}

func newDispatcher(lease time.Duration, gossip netip.AddrPort, log *slog.Logger) *dispatcher {
	return &dispatcher{
		lease:     lease,
		gossip:    gossip,
		log:       log,
		scheduler: schedule.New(schedule.Config{Lease: lease, MaxFailures: maxFailures, MaxLosses: maxLosses}),
		jobs:      make(map[schedule.JobID]*job),
		links:     make(map[string]*link),
		calls:     make(map[schedule.Lease]context.CancelFunc),
	}
}

// assign starts a call for each new lease. The caller holds the lock.
func (d *dispatcher) assign() {
	for _, lease := range d.scheduler.Assign(time.Now()) {
		j, l := d.jobs[lease.Job], d.links[lease.Worker]
		task := wire.FromShard(j.work, j.shards[lease.Shard])
		ctx, cancel := context.WithCancel(j.ctx)
		d.calls[lease] = cancel
		j.workers[lease.Worker] = true
		j.calls.Add(1)
		l.calls.Go(func() {
			defer j.calls.Done()
			defer cancel()
			partial, err := l.compute(ctx, task, j.input, func() { d.renew(lease) })
			d.settle(j, lease, partial, err)
		})
	}
}

func (d *dispatcher) renew(lease schedule.Lease) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.scheduler.Renew(lease, time.Now())
}

// settle deals with the end of a call. A call is cancelled only once its lease
// has ended, so the scheduler ignores that error.
func (d *dispatcher) settle(j *job, lease schedule.Lease, partial shard.Partial, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.calls, lease)
	switch {
	case err == nil:
		if d.scheduler.Complete(lease) {
			d.count(j, lease, partial)
		}
	case status.Code(err) == codes.Unavailable:
		d.lose(j, lease, err)
	default:
		d.fail(j, lease, err)
	}
	d.assign()
}

// count adds a partial to the job's tally. One that does not fit ends the job:
// a tally that may be half changed must not become a result.
func (d *dispatcher) count(j *job, lease schedule.Lease, partial shard.Partial) {
	s := j.shards[lease.Shard]
	err := func() (err error) {
		defer cluster.Recover(d.log, &err)
		return j.tally.Add(s, partial)
	}()
	if err != nil {
		d.abort(j, status.Errorf(codes.Aborted, "%s gave a wrong answer for shard %d: %v", lease.Worker, lease.Shard, err))
		return
	}
	j.counted++
	j.state.done += s.Size()
	j.state.finished = j.counted == len(j.shards)
	cluster.Signal(j.changed)
}

func (d *dispatcher) fail(j *job, lease schedule.Lease, cause error) {
	switch d.scheduler.Fail(lease) {
	case schedule.Requeued:
		d.log.Warn("shard failed", "job", j.id, "shard", lease.Shard, "worker", lease.Worker, "error", cause)
	case schedule.GivenUp:
		if !errors.Is(cause, graph.ErrInvalid) {
			cause = status.Errorf(codes.Aborted, "shard %d failed on every try, last on %s: %v", lease.Shard, lease.Worker, cause)
		}
		d.abort(j, cause)
	}
}

func (d *dispatcher) lose(j *job, lease schedule.Lease, cause error) {
	switch d.scheduler.Lose(lease) {
	case schedule.Ignored:
		return
	case schedule.Requeued:
		d.log.Warn("shard lost", "job", j.id, "shard", lease.Shard, "worker", lease.Worker, "error", cause)
	case schedule.GivenUp:
		d.abort(j, status.Errorf(codes.Aborted, "%d workers were lost while computing shard %d, "+
			"which may need more memory than they have; the last was %s: %v", maxLosses, lease.Shard, lease.Worker, cause))
	}
	if l, ok := d.links[lease.Worker]; ok {
		cluster.Signal(l.suspect)
	}
	d.wakeJobs()
}

func (d *dispatcher) abort(j *job, err error) {
	d.scheduler.Remove(j.id)
	j.state.err = err
	cluster.Signal(j.changed)
}

// expire takes shards away from workers that have fallen silent.
func (d *dispatcher) expire() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, lease := range d.scheduler.Overdue(time.Now()) {
		d.calls[lease]()
		d.lose(d.jobs[lease.Job], lease, fmt.Errorf("no report for %v", d.lease))
	}
	d.assign()
}

// wakeJobs has every job look at the workers again. The caller holds the lock.
func (d *dispatcher) wakeJobs() {
	for _, j := range d.jobs {
		cluster.Signal(j.changed)
	}
}
