// Package coordinator takes tests over gRPC and runs them on the workers that
// it learns of by gossip.
package coordinator

import (
	"cmp"
	"context"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/pkg/shard"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// Config describes a coordinator. Zero values choose the defaults.
type Config struct {
	Listen string // for gRPC; cluster.DefaultListen
	Gossip string // cluster.DefaultGossip
	// State is the directory that holds uploaded inputs; the system's temporary one.
	State string
	// StateLimit bounds the bytes of uploaded inputs; 8 GiB.
	StateLimit int64
	// Lease is how long a worker may be silent before its shards go to others;
	// 10 seconds. Workers report every second.
	Lease time.Duration
	Log   *slog.Logger // none
}

// Coordinator is a coordinator whose addresses are bound.
type Coordinator struct {
	node       *cluster.Node
	store      *store
	dispatcher *dispatcher
}

// Listen binds a coordinator's addresses. The caller must then call Serve.
func Listen(ctx context.Context, cfg Config) (*Coordinator, error) {
	log := cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	store, err := newStore(cfg.State, cmp.Or(cfg.StateLimit, 8<<30))
	if err != nil {
		return nil, err
	}
	node, err := cluster.Listen(ctx, cluster.Config{
		Role:    cluster.Coordinator,
		Listen:  cmp.Or(cfg.Listen, cluster.DefaultListen),
		Gossip:  cmp.Or(cfg.Gossip, cluster.DefaultGossip),
		Version: shard.Version,
		Log:     log,
	})
	if err != nil {
		return nil, err
	}
	dispatcher := newDispatcher(cmp.Or(cfg.Lease, 10*time.Second), node.Self().Gossip, log)
	pb.RegisterCoordinatorServiceServer(node, newService(store, dispatcher))
	return &Coordinator{node, store, dispatcher}, nil
}

// Addr returns the address for clients.
func (c *Coordinator) Addr() netip.AddrPort { return c.node.Self().Listen }

// GossipAddr returns the address that workers join.
func (c *Coordinator) GossipAddr() netip.AddrPort { return c.node.Self().Gossip }

// Serve runs tests until ctx ends. Those under way then fail as Unavailable.
func (c *Coordinator) Serve(ctx context.Context) error {
	defer c.store.close()
	var watching sync.WaitGroup
	defer watching.Wait()
	// The links outlive the jobs, which use them to release the workers' memory.
	linksCtx, closeLinks := context.WithCancel(context.WithoutCancel(ctx))
	defer closeLinks()
	watching.Go(func() { c.dispatcher.watch(linksCtx, c.node.Membership) })
	return c.node.Serve(ctx)
}
