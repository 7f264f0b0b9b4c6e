package coordinator

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/shard"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

const (
	// probeDelay is the wait before a worker that did not answer is asked again.
	probeDelay          = 200 * time.Millisecond
	probesBeforeWarning = 10
)

// watch follows the members and the clock until ctx ends, and then closes the links.
func (d *dispatcher) watch(ctx context.Context, membership *cluster.Membership) {
	var checks sync.WaitGroup
	defer checks.Wait()
	ticks := time.Tick(min(max(d.lease/10, time.Millisecond), time.Second))
	for {
		select {
		case <-membership.Changed():
			for _, l := range d.reconcile(membership.Members(cluster.Worker)) {
				checks.Go(func() { d.checkHealth(l) })
			}
		case <-ticks:
			d.review()
		case <-ctx.Done():
			d.reconcile(nil)
			return
		}
	}
}

// reconcile makes the links match the workers that gossip knows, and returns the new ones.
func (d *dispatcher) reconcile(members []cluster.Member) (added []*link) {
	d.mu.Lock()
	defer d.mu.Unlock()
	present := make(map[cluster.Member]bool, len(members))
	for _, member := range members {
		present[member] = true
	}
	for name, l := range d.links {
		if !present[l.member] {
			delete(d.links, name)
			d.scheduler.Leave(name)
			l.cancel()
			d.log.Info("worker left", "worker", name)
		}
	}
	for _, member := range members {
		if member.Version != shard.Protocol {
			if !slices.Contains(d.members, member) {
				d.log.Warn("worker refused: another version may give other values; run one release everywhere",
					"worker", member.Name, "theirs", member.Version, "ours", shard.Protocol)
			}
		} else if d.links[member.Name] == nil {
			l, err := newLink(member, d.secret, d.log)
			if err != nil {
				d.log.Error("cannot connect to a worker", "worker", member.Name, "error", err)
				continue
			}
			d.links[member.Name] = l
			added = append(added, l)
		}
	}
	d.members = members
	d.wakeBatches()
	d.assign()
	return added
}

// checkHealth admits a worker when it answers, at first and after each loss. Gossip
// takes seconds to notice a death, and no shard should wait for that.
func (d *dispatcher) checkHealth(l *link) {
	defer l.close()
	for failures := 0; ; {
		if err := cluster.Probe(l.life, l.conn, pb.WorkerService_ServiceDesc.ServiceName); err != nil {
			failures++
			if failures == probesBeforeWarning {
				d.log.Warn("worker gossips but does not answer; if it is running, check its --advertise",
					"worker", l.member.Name, "listen", l.member.Listen, "error", err)
			}
		} else {
			failures = 0
			d.admit(l)
			select {
			case <-l.lost:
			case <-l.life.Done():
			}
		}
		if cluster.Sleep(l.life, probeDelay) != nil {
			return
		}
	}
}

func (d *dispatcher) admit(l *link) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.links[l.member.Name] != l {
		return
	}
	d.scheduler.Join(l.member.Name, l.member.Slots, l.member.Memory)
	d.log.Info("worker ready", "worker", l.member.Name, "threads", l.member.Slots, "memory", l.member.Memory, "gossip", l.member.Gossip)
	d.wakeBatches()
	d.assign()
}

// dismiss tells every worker to exit, those that join within the time included.
func (d *dispatcher) dismiss(ctx context.Context, within time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	for ctx.Err() == nil {
		d.mu.Lock()
		for _, l := range d.links {
			// A worker that misses every one of these ends by its own --wait.
			l.calls.Go(func() { _, _ = l.worker.Dismiss(ctx, new(pb.DismissRequest)) })
		}
		d.mu.Unlock()
		_ = cluster.Sleep(ctx, probeDelay) // the loop looks at ctx
	}
}

func (d *dispatcher) workers() (workers []*pb.Worker) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, m := range d.members {
		shards, ready := d.scheduler.Worker(m.Name)
		state := pb.WorkerState_WORKER_STATE_UNAVAILABLE
		if ready {
			state = pb.WorkerState_WORKER_STATE_READY
		} else if m.Version != shard.Protocol {
			state = pb.WorkerState_WORKER_STATE_REFUSED
		}
		workers = append(workers, &pb.Worker{
			Name: m.Name, Address: m.Listen.String(), State: state,
			Threads: uint32(m.Slots), Shards: uint32(shards), Memory: float64(m.Memory), Version: uint32(m.Version),
		})
	}
	return workers
}
