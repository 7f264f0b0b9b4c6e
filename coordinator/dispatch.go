package coordinator

import (
	"context"
	"fmt"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/coordinator/internal/schedule"
	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
)

// Workers come and go for their own reasons, so more losses are allowed than errors.
const maxLosses = 10

// dispatcher carries out the scheduler's decisions, and tells it what came of them.
type dispatcher struct {
	lease  time.Duration
	gossip netip.AddrPort
	secret *cluster.Secret
	log    *slog.Logger
	shards *prometheus.CounterVec

	mu        sync.Mutex
	scheduler *schedule.Scheduler
	lastBatch schedule.JobID
	batches   map[schedule.JobID]*batch
	members   []cluster.Member // the workers that gossip knows
	links     map[string]*link // of those members that are of this version
	calls     map[schedule.Lease]context.CancelFunc
	drained   chan struct{} // not nil once draining; signals that no call is left
}

func newDispatcher(lease time.Duration, node *cluster.Node, secret *cluster.Secret) *dispatcher {
	d := &dispatcher{
		lease: lease, gossip: node.Addresses().Gossip, secret: secret, log: node.Log(),
		scheduler: schedule.New(schedule.Config{
			Lease: lease, Slow: lease / 2, MaxFailures: 3, MaxLosses: maxLosses,
			// Jobs that cannot share a worker's memory must not rebuild their pools at every shard.
			Turn: 30 * time.Second,
			// A worker decodes some hundreds of megabytes a second, so a few at once fill a fast link.
			Fetches: 4, FetchBytes: 64 << 20,
		}),
		batches: make(map[schedule.JobID]*batch),
		links:   make(map[string]*link),
		calls:   make(map[schedule.Lease]context.CancelFunc),
	}
	metrics := promauto.With(node.Metrics())
	d.shards = metrics.NewCounterVec(prometheus.CounterOpts{
		Name: "graphspace_shards_total", Help: "Tries at a shard that have ended, by outcome.",
	}, []string{"outcome"})
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "graphspace_workers", Help: "Workers that may be given shards."},
		func() float64 { workers, _ := d.capacity(); return float64(workers) })
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "graphspace_threads", Help: "Threads of those workers."},
		func() float64 { _, slots := d.capacity(); return float64(slots) })
	return d
}

func (d *dispatcher) capacity() (workers, slots int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	workers, slots, _ = d.scheduler.Capacity()
	return workers, slots
}

// assign starts a call for each new lease. The caller holds the lock.
func (d *dispatcher) assign() {
	if d.drained != nil {
		if len(d.calls) == 0 {
			cluster.Signal(d.drained)
		}
		return
	}
	for _, lease := range d.scheduler.Assign(time.Now()) {
		b, l := d.batches[lease.Job], d.links[lease.Worker]
		task := wire.FromShard(b.work, b.shards[lease.Shard])
		ctx, cancel := context.WithCancel(b.ctx)
		d.calls[lease] = cancel
		b.workers[lease.Worker] = true
		b.calls.Add(1)
		l.calls.Go(func() {
			defer b.calls.Done()
			defer cancel()
			partial, err := l.compute(ctx, task, b.inputPath, func(hasInput bool) { d.renew(lease, hasInput) })
			d.endCall(b, lease, partial, err)
		})
	}
}

func (d *dispatcher) renew(lease schedule.Lease, hasInput bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.scheduler.Renew(lease, time.Now())
	if hasInput && d.scheduler.InputReceived(lease) {
		d.assign()
	}
}

// endCall tells the scheduler the outcome. A call is cancelled only once its lease
// has ended, so the scheduler ignores that error.
func (d *dispatcher) endCall(b *batch, lease schedule.Lease, partial shard.Partial, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.calls, lease)
	switch {
	case err == nil:
		d.complete(b, lease, partial)
	case status.Code(err) == codes.Unavailable:
		d.lose(b, lease, err)
	default:
		d.fail(b, lease, err)
	}
	d.assign()
}

func (d *dispatcher) complete(b *batch, lease schedule.Lease, partial shard.Partial) {
	counts, others := d.scheduler.Complete(lease, time.Now())
	if !counts {
		return
	}
	d.shards.WithLabelValues("counted").Inc()
	b.replies = append(b.replies, reply{b.indices[lease.Shard], lease.Worker, partial})
	cluster.Signal(b.changed)
	for _, other := range others {
		d.calls[other]()
		d.logOutcome(b, other, "overtaken", fmt.Errorf("%s was quicker", lease.Worker))
	}
}

func (d *dispatcher) fail(b *batch, lease schedule.Lease, cause error) {
	switch d.scheduler.Fail(lease) {
	case schedule.Ignored:
		return
	case schedule.GivenUp:
		b.abort(fmt.Errorf("shard %d failed on every try, last on %s: %w", b.indices[lease.Shard], lease.Worker, cause))
	}
	d.logOutcome(b, lease, "failed", cause)
}

func (d *dispatcher) lose(b *batch, lease schedule.Lease, cause error) {
	switch d.scheduler.Lose(lease) {
	case schedule.Ignored:
		return
	case schedule.GivenUp:
		b.abort(fmt.Errorf("%d workers were lost while computing shard %d, which may need more memory than they have; "+
			"the last was %s: %w", maxLosses, b.indices[lease.Shard], lease.Worker, cause))
	}
	d.logOutcome(b, lease, "lost", cause)
	if l, ok := d.links[lease.Worker]; ok {
		cluster.Signal(l.lost)
	}
	d.wakeBatches()
}

func (d *dispatcher) logOutcome(b *batch, lease schedule.Lease, outcome string, cause error) {
	d.shards.WithLabelValues(outcome).Inc()
	d.log.Warn("shard "+outcome, "job", b.name, "shard", b.indices[lease.Shard], "worker", lease.Worker, "error", cause)
}

// review takes shards away from workers that have fallen silent, and gives slow ones out again.
func (d *dispatcher) review() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, lease := range d.scheduler.Review(time.Now()) {
		d.calls[lease]()
		d.lose(d.batches[lease.Job], lease, fmt.Errorf("no report for %v", d.lease))
	}
	d.assign()
}

// wakeBatches has every job look at the workers again. The caller holds the lock.
func (d *dispatcher) wakeBatches() {
	for _, b := range d.batches {
		cluster.Signal(b.changed)
	}
}

// drain gives out no more shards, and waits a while for those under way.
func (d *dispatcher) drain() {
	drained := make(chan struct{}, 1)
	d.mu.Lock()
	d.drained = drained
	d.log.Info("draining", "shards", len(d.calls))
	d.assign()
	d.mu.Unlock()
	select {
	case <-drained:
	case <-time.After(cluster.DrainTimeout):
	}
}
