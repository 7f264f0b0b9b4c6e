// Package cluster holds what coordinators, workers and clients have in common:
// addresses, the secret, membership by gossip, gRPC servers and connections,
// monitoring, and a cache.
package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"
)

// A coordinator's addresses, unless it is given others.
const (
	DefaultListen = "127.0.0.1:7460"
	DefaultGossip = "127.0.0.1:7461"
)

// DrainTimeout is how long a node that is told to stop waits for the shards
// under way. Kubernetes and Slurm both kill it after 30 seconds by default.
const DrainTimeout = 20 * time.Second

// Options are what the user chooses for a node of either role.
type Options struct {
	// Listen is for gRPC, and Gossip for gossip by TCP and UDP; port 0 takes a
	// free one. By default a coordinator has the ports of DefaultListen and
	// DefaultGossip, on loopback, and a worker has free ports at the address
	// that leads to its seed. With Advertise, both default to every interface.
	Listen, Gossip string
	Advertise      string // the host at which others reach this node
	HTTP           string // for /healthz, /readyz and /metrics; none if empty
	Secret         *Secret
	Log            *slog.Logger // none if nil
}

// Config describes a node.
type Config struct {
	Options
	Role    Role
	Version int // shard.Protocol

	// The rest is for workers.
	Slots  int           // how many shards it computes at once
	Memory int64         // the bytes that they may take
	Join   string        // the gossip address of any member, or @FILE
	Wait   time.Duration // how long to go without a coordinator; 0 is for ever
	// Passive answers gossip and starts none, so that one machine can play a large cluster.
	Passive bool
}

// Node is one process of a cluster: a gRPC server that gossips.
type Node struct {
	*Membership
	server    *server
	monitor   *monitor
	listener  net.Listener
	discovery *discovery // nil unless it joins others
}

// Listen binds the node's addresses, once those of its seed are known. The
// caller registers its services, and must then call Serve or Close.
func Listen(ctx context.Context, cfg Config) (_ *Node, err error) {
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	n := new(Node)
	// Probes must be answered during a long wait for the seed.
	if n.monitor, err = startMonitor(ctx, cfg); err != nil {
		return nil, err
	}
	if err := n.bind(ctx, cfg); err != nil {
		n.Close()
		return nil, err
	}
	cfg.Log.Info("listening", "role", cfg.Role, "name", n.self.Name, "secret", cfg.Secret != nil, "listen", n.self.Listen, "gossip", n.self.Gossip)
	return n, nil
}

func (n *Node) bind(ctx context.Context, cfg Config) (err error) {
	var route netip.Addr
	if cfg.Join != "" {
		n.discovery = &discovery{cfg: cfg}
		if route, err = n.discovery.route(ctx); err != nil {
			return err
		}
	}
	at, err := place(ctx, cfg, route)
	if err != nil {
		return err
	}
	if n.server, err = newServer(cfg, n.monitor.metrics); err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(at.bind.Listen))
	if err != nil {
		return fmt.Errorf("%w; choose another address with `listen`", err)
	}
	n.listener = listener
	public := netip.AddrPortFrom(at.public(at.bind.Listen.Addr()), uint16(listener.Addr().(*net.TCPAddr).Port))
	if n.Membership, err = newMembership(at, Profile{cfg.Role, public, cfg.Slots, cfg.Memory, cfg.Version}, cfg); err != nil {
		return fmt.Errorf("%w; choose another address with `gossip`", err)
	}
	return nil
}

// Log returns the node's logger, which is never nil.
func (n *Node) Log() *slog.Logger { return n.log }

// Addresses returns where others reach this node.
func (n *Node) Addresses() Addresses { return Addresses{n.self.Listen, n.self.Gossip} }

// Metrics takes the metrics that the node is to serve.
func (n *Node) Metrics() prometheus.Registerer { return n.monitor.metrics }

// RegisterService implements grpc.ServiceRegistrar. The handlers' errors get
// their status from wire.FromError, and their panics become errors.
func (n *Node) RegisterService(desc *grpc.ServiceDesc, impl any) {
	n.server.grpc.RegisterService(desc, impl)
	n.server.health.SetServingStatus(desc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
}

// Serve answers calls until ctx ends, or the wait for a coordinator does. It
// then reports itself unhealthy and calls drain. After that it cancels the
// calls under way, whose callers get Unavailable, and closes.
//
// A node that joins others receives from Changed itself.
func (n *Node) Serve(ctx context.Context, drain func()) error {
	defer n.Close()
	group, ctx := errgroup.WithContext(ctx)
	ready := func() bool { return ctx.Err() == nil && (n.discovery == nil || n.hasCoordinator()) }
	n.monitor.ready.Store(&ready)
	if n.discovery != nil {
		group.Go(func() error { return n.keepJoined(ctx, n.discovery) })
	}
	group.Go(func() error { return n.server.serve(ctx, n.listener, drain) })
	return group.Wait()
}

// Close frees the addresses of a node that will not serve.
func (n *Node) Close() {
	if n.listener != nil {
		_ = n.listener.Close() // the server may have closed it
	}
	if n.Membership != nil {
		n.leave()
	}
	n.monitor.close()
}
