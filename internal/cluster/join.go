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
	// complaintInterval keeps a long search from filling the log.
	complaintInterval = 30 * time.Second
)

// search is one spell without a coordinator.
type search struct {
	cfg               Config
	began, complained time.Time
	reached           netip.AddrPort // where a try found one
}

// failed notes a try that did not find one. It returns when to try again, or an
// error if the time is up.
func (s *search) failed(cause error, members int) (<-chan time.Time, error) {
	if s.began.IsZero() {
		s.began = time.Now()
	}
	if s.cfg.Wait > 0 && time.Since(s.began) >= s.cfg.Wait {
		return nil, fmt.Errorf("no coordinator at %s for %v: %w", s.cfg.Join, s.cfg.Wait, cause)
	}
	if time.Since(s.complained) >= complaintInterval {
		s.complained = time.Now()
		s.cfg.Log.Info("looking for a coordinator", "join", s.cfg.Join, "error", cause)
	}
	delay := rejoinDelay * time.Duration(1+members/membersPerDelay)
	return time.After(delay/2 + rand.N(delay)), nil
}

func (s *search) seeds(ctx context.Context) ([]netip.AddrPort, error) {
	return locate(ctx, s.cfg.Join, s.cfg.Secret, func(a Addresses) netip.AddrPort { return a.Gossip })
}

// route waits until the seed has an address, and returns the local one that leads there.
func (s *search) route(ctx context.Context) (local netip.Addr, _ error) {
	for {
		seeds, err := s.seeds(ctx)
		if errors.Is(err, graph.ErrInvalid) {
			return local, err
		}
		for _, seed := range seeds {
			if local, err = routeTo(seed); err == nil {
				return local, nil
			}
		}
		retry, err := s.failed(err, 0)
		if err != nil {
			return local, err
		}
		select {
		case <-retry:
		case <-ctx.Done():
			return local, ctx.Err()
		}
	}
}

// keepJoined keeps this node in touch with a coordinator until ctx ends. A join
// that succeeds proves nothing, since the seed may itself be waiting, and gossip
// never heals a long partition, so it tries for as long as it sees none.
func (m *Membership) keepJoined(ctx context.Context, s *search) error {
	var known, latest []Member // the coordinators now, and when there last were any
	var retry <-chan time.Time // news of other workers is no reason to try sooner
	for ctx.Err() == nil {
		coordinators := m.Members(Coordinator)
		if len(coordinators) > 0 { // even if it is gone again before it has been greeted
			latest = coordinators
		}
		for _, c := range coordinators {
			if !slices.Contains(known, c) {
				m.greet(c, s.reached)
			}
		}
		known = coordinators
		if m.hasCoordinator() {
			s, retry = &search{cfg: s.cfg}, nil
		} else if retry == nil {
			if err := m.rejoin(ctx, s, latest); !m.hasCoordinator() {
				if retry, err = s.failed(err, m.list.NumMembers()); err != nil {
					return err
				}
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
func (m *Membership) rejoin(ctx context.Context, s *search, former []Member) error {
	addresses, cause := s.seeds(ctx)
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
			s.reached = address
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
		return fmt.Errorf("nothing with the same secret gossips at %v (%s)", address, oneLine(err))
	}
	return nil
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }
