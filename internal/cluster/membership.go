package cluster

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/memberlist"
)

// Role is a node's part in the cluster.
type Role string

// A coordinator takes jobs, and workers compute their shards.
const (
	Coordinator Role = "coordinator"
	Worker      Role = "worker"
)

// MaxSlots bounds the number of shards that one worker computes at once.
const MaxSlots = 4096

// leaveTimeout is a few rounds of gossip. It runs out when the others are leaving too.
const leaveTimeout = 400 * time.Millisecond

// Profile is what a node gossips about itself. Its JSON must stay under
// memberlist's limit of 512 bytes.
type Profile struct {
	Role    Role           `json:"role"`
	Listen  netip.AddrPort `json:"listen"`
	Slots   int            `json:"slots"`
	Memory  int64          `json:"memory"`
	Version int            `json:"version"`
}

// Member is a node that gossip takes to be alive.
type Member struct {
	Name   string // never used again once the process has ended
	Gossip netip.AddrPort
	Profile
}

// Membership is a node's view of who is in the cluster.
type Membership struct {
	list   *memberlist.Memberlist
	self   Member
	roster *roster
	log    *slog.Logger
}

func newMembership(at placement, profile Profile, node Config) (*Membership, error) {
	secret, logger := node.Secret, node.Log
	meta, err := json.Marshal(profile)
	if err != nil {
		return nil, err
	}
	members := &roster{meta: meta, secured: secret != nil, log: logger, members: make(map[string]Member), changed: make(chan struct{}, 1)}
	bind, public := at.bind.Gossip, at.public(at.bind.Gossip.Addr())
	// It notices deaths sooner than the preset for a LAN, and a false one costs little.
	cfg := memberlist.DefaultLocalConfig()
	cfg.TCPTimeout, cfg.ProbeTimeout, cfg.IndirectChecks = 3*time.Second, 500*time.Millisecond, 3
	// memberlist ignores a known name at a new address, so a restart needs a new one.
	cfg.Name = fmt.Sprintf("%s-%s", profile.Role, strings.ToLower(rand.Text()[:10]))
	cfg.BindAddr, cfg.BindPort = bind.Addr().String(), int(bind.Port())
	cfg.AdvertiseAddr, cfg.AdvertisePort = public.String(), cfg.BindPort
	// The label keeps out other programs that use memberlist.
	cfg.Label = "graphspace"
	// A node that was wrongly given up for dead comes back at the next full exchange.
	cfg.PushPullInterval = 5 * time.Second
	// Setting up a compressor for each small packet is a quarter of gossip's cost.
	cfg.EnableCompression = false
	if node.Passive {
		cfg.ProbeInterval, cfg.GossipInterval, cfg.PushPullInterval = 0, 0, 0
	}
	cfg.Delegate, cfg.Events = members, members
	// Its warnings and errors are routine: they are how it learns that a member has gone.
	cfg.Logger = slog.NewLogLogger(logger.Handler(), slog.LevelDebug)
	if secret != nil {
		cfg.SecretKey = secret.gossipKey
	} else if cfg.CIDRsAllowed, err = memberlist.ParseCIDRs([]string{"127.0.0.0/8", "::1/128"}); err != nil {
		return nil, err
	}
	list, err := memberlist.Create(cfg)
	if err != nil {
		return nil, err
	}
	// Create has replaced a port of 0 by the one it bound.
	self := Member{cfg.Name, netip.AddrPortFrom(public, uint16(cfg.BindPort)), profile}
	return &Membership{list, self, members, logger}, nil
}

// Self returns this node, with the addresses that it tells others.
func (m *Membership) Self() Member { return m.self }

// Members returns the live members that have a role, in order of name.
func (m *Membership) Members(role Role) []Member {
	m.roster.mu.Lock()
	defer m.roster.mu.Unlock()
	var members []Member
	for _, member := range m.roster.members {
		if member.Role == role {
			members = append(members, member)
		}
	}
	slices.SortFunc(members, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	return members
}

// Changed signals to one receiver that the members may have changed.
func (m *Membership) Changed() <-chan struct{} { return m.roster.changed }

// leave tells the others, so that they need not wait to find out. It may be
// called only once.
func (m *Membership) leave() {
	if err := m.list.Leave(leaveTimeout); err != nil {
		m.log.Debug("left without telling the others", "error", err)
	}
	_ = m.list.Shutdown() // always nil
}

// roster copies members as memberlist reports them. It calls these methods
// under its own lock, with pointers into its live state.
type roster struct {
	meta    []byte
	secured bool
	log     *slog.Logger
	changed chan struct{}

	mu      sync.Mutex
	members map[string]Member
}

func (r *roster) NotifyJoin(node *memberlist.Node) { r.NotifyUpdate(node) }

func (r *roster) NotifyUpdate(node *memberlist.Node) {
	member, err := memberOf(node, r.secured)
	if err != nil {
		r.log.Warn("ignoring a member", "name", node.Name, "error", err)
		r.NotifyLeave(node)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.members[node.Name] = member
	Signal(r.changed)
}

func (r *roster) NotifyLeave(node *memberlist.Node) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.members, node.Name)
	Signal(r.changed)
}

func (r *roster) NodeMeta(int) []byte           { return r.meta }
func (*roster) NotifyMsg([]byte)                {}
func (*roster) GetBroadcasts(int, int) [][]byte { return nil }
func (*roster) LocalState(bool) []byte          { return nil }
func (*roster) MergeRemoteState([]byte, bool)   {}

// memberOf checks what a node says of itself, since others will dial it.
func memberOf(node *memberlist.Node, secured bool) (Member, error) {
	ip, _ := netip.AddrFromSlice(node.Addr)
	member := Member{Name: node.Name, Gossip: netip.AddrPortFrom(ip.Unmap(), node.Port)}
	if err := json.Unmarshal(node.Meta, &member.Profile); err != nil {
		return Member{}, fmt.Errorf("its profile is unreadable: %w", err)
	}
	if !secured && (!member.Gossip.Addr().IsLoopback() || !member.Listen.Addr().IsLoopback()) {
		return Member{}, fmt.Errorf("its addresses %v and %v are not both on loopback", member.Listen, member.Gossip)
	}
	if member.Role == Worker && (member.Slots < 1 || member.Slots > MaxSlots) {
		return Member{}, fmt.Errorf("it offers %d threads", member.Slots)
	}
	return member, nil
}
