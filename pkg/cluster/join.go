package cluster

import (
	"context"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"
)

// rejoinDelay is the mean wait between tries to reach a coordinator.
const rejoinDelay = 300 * time.Millisecond

// KeepJoined keeps this node in touch with a coordinator until ctx ends, through
// seed, the gossip address of any member. A join that succeeds proves nothing,
// since the seed may itself be waiting, so it tries for as long as it sees no
// coordinator. It receives from Changed.
func (m *Membership) KeepJoined(ctx context.Context, seed netip.AddrPort) {
	var known, latest []Member // the coordinators now, and when there last were any
	for first := true; ctx.Err() == nil; first = false {
		coordinators := m.Members(Coordinator)
		for _, c := range coordinators {
			if !slices.Contains(known, c) {
				m.greet(c)
			}
		}
		var retry <-chan time.Time
		if len(coordinators) > 0 {
			latest = coordinators
		} else {
			if first || len(known) > 0 {
				m.log.Info("looking for a coordinator", "join", seed)
			}
			m.join(seed)
			// The seed may have gone, and a coordinator may restart where it was.
			for _, c := range latest {
				if c.Gossip != seed {
					m.join(c.Gossip)
				}
			}
			retry = time.After(rejoinDelay/2 + rand.N(rejoinDelay))
		}
		known = coordinators
		select {
		case <-ctx.Done():
		case <-m.Changed():
		case <-retry:
		}
	}
}

// greet makes sure that a coordinator knows this node now: gossip through a
// third member may take seconds.
func (m *Membership) greet(c Member) {
	m.join(c.Gossip)
	if c.Version != m.self.Version {
		m.log.Error("the coordinator is of another version and will send no work; run one release everywhere",
			"coordinator", c.Name, "theirs", c.Version, "ours", m.self.Version)
		return
	}
	m.log.Info("found a coordinator", "coordinator", c.Name, "listen", c.Listen)
}

func (m *Membership) join(address netip.AddrPort) {
	if _, err := m.list.Join([]string{address.String()}); err != nil {
		m.log.Debug("cannot join", "address", address, "error", err)
	}
}
