package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/graphspace/graphspace/pkg/graph"
)

const (
	// rejoinDelay is the mean wait between tries to reach a coordinator. A try
	// exchanges the whole list of members, so it is that long again for every so
	// many of them, or a large cluster would swamp a coordinator that is starting.
	rejoinDelay     = 300 * time.Millisecond
	membersPerDelay = 40
	// logInterval keeps a long search from filling the log.
	logInterval = 30 * time.Second
)

// discovery is the state of one search for a coordinator.
type discovery struct {
	cfg           Config
	began, logged time.Time
	reached       netip.AddrPort // where a try found one
}

// failed notes a try that did not find one. It returns how long to wait, or an
// error if the time is up.
func (d *discovery) failed(cause error, members int) (time.Duration, error) {
	if d.began.IsZero() {
		d.began = time.Now()
	}
	if d.cfg.Wait > 0 && time.Since(d.began) >= d.cfg.Wait {
		return 0, fmt.Errorf("no coordinator at %s for %v: %w", d.cfg.Join, d.cfg.Wait, cause)
	}
	if time.Since(d.logged) >= logInterval {
		d.logged = time.Now()
		d.cfg.Log.Info("looking for a coordinator", "join", d.cfg.Join, "error", cause)
	}
	delay := rejoinDelay * time.Duration(1+members/membersPerDelay)
	return delay/2 + rand.N(delay), nil
}

func (d *discovery) seeds(ctx context.Context) ([]netip.AddrPort, error) {
	return locate(ctx, d.cfg.Join, d.cfg.Secret, func(a Addresses) netip.AddrPort { return a.Gossip })
}

// route waits until the seed has an address, and returns the local one that leads there.
func (d *discovery) route(ctx context.Context) (local netip.Addr, _ error) {
	for {
		seeds, err := d.seeds(ctx)
		if errors.Is(err, graph.ErrInvalid) {
			return local, err
		}
		for _, seed := range seeds {
			if local, err = routeTo(seed); err == nil {
				return local, nil
			}
		}
		delay, err := d.failed(err, 0)
		if err == nil {
			err = Sleep(ctx, delay)
		}
		if err != nil {
			return local, err
		}
	}
}

// keepJoined keeps this node in touch with a coordinator until ctx ends. A join
// that succeeds proves nothing, since the seed may itself be waiting, and gossip
// never heals a long partition, so it tries for as long as it sees none.
func (m *Membership) keepJoined(ctx context.Context, d *discovery) error {
	var known, latest []Member // the coordinators now, and when there last were any
	var retry <-chan time.Time // news of other workers is no reason to try sooner
	for ctx.Err() == nil {
		coordinators := m.Members(Coordinator)
		if len(coordinators) > 0 { // even if it is gone again before it has been greeted
			latest = coordinators
		}
		for _, c := range coordinators {
			if !slices.Contains(known, c) {
				m.greet(c, d.reached)
			}
		}
		known = coordinators
		if m.hasCoordinator() {
			d, retry = &discovery{cfg: d.cfg}, nil
		} else if retry == nil {
			if err := m.rejoin(ctx, d, latest); !m.hasCoordinator() {
				delay, err := d.failed(err, m.list.NumMembers())
				if err != nil {
					return err
				}
				retry = time.After(delay)
			}
		}
		select {
		case <-ctx.Done():
		case <-m.Changed():
		case <-retry:
			retry = nil
		}
	}
	return nil
}

func (m *Membership) hasCoordinator() bool {
	return slices.ContainsFunc(m.Members(Coordinator), func(c Member) bool { return c.Version == m.self.Version })
}

// rejoin tries addresses until a coordinator is in view, and says why none may be.
func (m *Membership) rejoin(ctx context.Context, d *discovery, former []Member) error {
	addresses, cause := d.seeds(ctx)
	rand.Shuffle(len(addresses), func(i, j int) { addresses[i], addresses[j] = addresses[j], addresses[i] })
	// The seed may have gone, and a coordinator may restart where it was.
	for _, c := range former {
		if !slices.Contains(addresses, c.Gossip) {
			addresses = append(addresses, c.Gossip)
		}
	}
	for _, address := range addresses {
		if ctx.Err() != nil || m.hasCoordinator() {
			break
		}
		err := m.join(address)
		cause = cmp.Or(cause, err)
		if err == nil && m.hasCoordinator() {
			d.reached = address
		}
	}
	if cause == nil {
		return errors.New("the members know of none of this version")
	}
	return cause
}

// greet makes sure that a coordinator knows this node now: gossip through a
// third member may take seconds.
func (m *Membership) greet(c Member, reached netip.AddrPort) {
	if c.Gossip != reached {
		_ = m.join(c.Gossip) // gossip will do it later
	}
	if c.Version != m.self.Version {
		m.log.Error("the coordinator is of another version and will send no work; run one release everywhere",
			"coordinator", c.Name, "theirs", c.Version, "ours", m.self.Version)
		return
	}
	m.log.Info("found a coordinator", "coordinator", c.Name, "listen", c.Listen)
}

func (m *Membership) join(address netip.AddrPort) error {
	_, err := m.list.Join([]string{address.String()})
	if err != nil {
		return fmt.Errorf("nothing with the same secret gossips at %v (%s)", address, strings.Join(strings.Fields(err.Error()), " "))
	}
	return nil
}
