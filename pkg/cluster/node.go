// Package cluster holds what coordinators and workers have in common: loopback
// addresses, membership by gossip, gRPC servers and connections, and a cache.
package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"

	"google.golang.org/grpc"
)

// A coordinator's addresses, unless it is given others.
const (
	DefaultListen = "127.0.0.1:7460"
	DefaultGossip = "127.0.0.1:7461"
)

// Config describes a node.
type Config struct {
	Role    Role
	Listen  string // for gRPC; port 0 takes a free one
	Gossip  string // for gossip, by TCP and UDP; port 0 takes a free one
	Slots   int    // how many shards a worker computes at once
	Version int    // shard.Version
	Log     *slog.Logger
}

// Node is one process of a cluster: a gRPC server that gossips.
type Node struct {
	*Membership
	server   *server
	listener net.Listener
}

// Listen binds the node's addresses. The caller registers its services, and
// must then call Serve.
func Listen(ctx context.Context, cfg Config) (*Node, error) {
	listen, err := Resolve(ctx, cfg.Listen)
	if err != nil {
		return nil, err
	}
	gossip, err := Resolve(ctx, cfg.Gossip)
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(listen))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	bound := netip.AddrPortFrom(listen.Addr(), uint16(listener.Addr().(*net.TCPAddr).Port))
	membership, err := newMembership(gossip, Profile{cfg.Role, bound, cfg.Slots, cfg.Version}, cfg.Log)
	if err != nil {
		_ = listener.Close()
		return nil, fmt.Errorf("%w; choose another address with --gossip", err)
	}
	cfg.Log.Info("listening", "role", cfg.Role, "listen", bound, "gossip", membership.Self().Gossip)
	return &Node{membership, newServer(cfg.Role, cfg.Log), listener}, nil
}

// RegisterService implements grpc.ServiceRegistrar. The handlers' errors get
// their status from wire.FromError, and their panics become errors.
func (n *Node) RegisterService(desc *grpc.ServiceDesc, impl any) { n.server.register(desc, impl) }

// Serve answers calls until ctx ends. It then cancels those under way, whose
// callers get Unavailable, and leaves the cluster.
func (n *Node) Serve(ctx context.Context) error {
	defer n.leave()
	return n.server.serve(ctx, n.listener)
}
