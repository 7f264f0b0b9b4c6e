package coordinator

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/pkg/shard"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// probeDelay is the wait before a worker that did not answer is asked again.
const probeDelay = 200 * time.Millisecond

// watch follows the members and the clock until ctx ends, and then closes the links.
func (d *dispatcher) watch(ctx context.Context, membership *cluster.Membership) {
	var tending sync.WaitGroup
	defer tending.Wait()
	ticker := time.NewTicker(max(d.lease/10, time.Millisecond))
	defer ticker.Stop()
	for {
		select {
		case <-membership.Changed():
			for _, l := range d.reconcile(membership.Members(cluster.Worker)) {
				tending.Go(func() { d.tend(l) })
			}
		case <-ticker.C:
			d.expire()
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
	for name, l := range d.links {
		if !slices.Contains(members, l.member) {
			delete(d.links, name)
			d.scheduler.Leave(name)
			l.retire()
			d.log.Info("worker left", "worker", name)
		}
	}
	refused := make(map[string]bool)
	for _, member := range members {
		if member.Version != shard.Version {
			refused[member.Name] = true
			if !d.refused[member.Name] {
				d.log.Warn("worker refused: another version may give other values; run one release everywhere",
					"worker", member.Name, "theirs", member.Version, "ours", shard.Version)
			}
		} else if d.links[member.Name] == nil {
			l, err := newLink(member, d.log)
			if err != nil {
				d.log.Error("cannot connect to a worker", "worker", member.Name, "error", err)
				continue
			}
			d.links[member.Name] = l
			added = append(added, l)
		}
	}
	d.refused = refused
	d.wakeJobs()
	d.assign()
	return added
}

// tend admits a worker when it answers, at first and after each loss. Gossip
// takes seconds to notice a death, and no shard should wait for that.
func (d *dispatcher) tend(l *link) {
	defer l.close()
	for {
		if cluster.Probe(l.life, l.conn, pb.WorkerService_ServiceDesc.ServiceName) == nil {
			d.admit(l)
			select {
			case <-l.suspect:
			case <-l.life.Done():
			}
		}
		select {
		case <-time.After(probeDelay):
		case <-l.life.Done():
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
	d.scheduler.Join(l.member.Name, l.member.Slots)
	d.log.Info("worker ready", "worker", l.member.Name, "threads", l.member.Slots, "gossip", l.member.Gossip)
	d.wakeJobs()
	d.assign()
}
