// Package worker computes shards for the coordinators that it finds by gossip.
package worker

import (
	"cmp"
	"context"
	"log/slog"
	"net/netip"
	"runtime"
	"sync"

	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/shard"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// Config describes a worker. Zero values choose the defaults.
type Config struct {
	Join    string       // the gossip address of any member; cluster.DefaultGossip
	Listen  string       // for gRPC; a free port at the IP address of Join
	Gossip  string       // likewise
	Threads int          // how many shards to compute at once; GOMAXPROCS, which is also the most
	Log     *slog.Logger // none
}

// Worker is a worker whose addresses are bound.
type Worker struct {
	node    *cluster.Node
	seed    netip.AddrPort
	service *service
}

// Listen binds a worker's addresses. The caller must then call Serve.
func Listen(ctx context.Context, cfg Config) (*Worker, error) {
	log := cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	if cfg.Threads < 0 {
		return nil, graph.Invalidf("a worker cannot have %d threads; give it 1 or more", cfg.Threads)
	}
	// More busy goroutines than cores would starve gossip and the heartbeats.
	cores := min(runtime.GOMAXPROCS(0), cluster.MaxSlots)
	threads := min(cmp.Or(cfg.Threads, cores), cores)
	seed, err := cluster.Resolve(ctx, cmp.Or(cfg.Join, cluster.DefaultGossip))
	if err != nil {
		return nil, err
	}
	if seed.Port() == 0 {
		return nil, graph.Invalidf("cannot join port 0; give the gossip address that a member logged at its start")
	}
	// Gossip by UDP does not cross between IPv4 and IPv6.
	automatic := netip.AddrPortFrom(seed.Addr(), 0).String()
	node, err := cluster.Listen(ctx, cluster.Config{
		Role:    cluster.Worker,
		Listen:  cmp.Or(cfg.Listen, automatic),
		Gossip:  cmp.Or(cfg.Gossip, automatic),
		Slots:   threads,
		Version: shard.Version,
		Log:     log,
	})
	if err != nil {
		return nil, err
	}
	service := newService(threads, log)
	pb.RegisterWorkerServiceServer(node, service)
	return &Worker{node, seed, service}, nil
}

// GossipAddr returns an address that other workers may join.
func (w *Worker) GossipAddr() netip.AddrPort { return w.node.Self().Gossip }

// Serve computes shards until ctx ends, and abandons those under way to other
// workers. While there is no coordinator, it waits for one.
func (w *Worker) Serve(ctx context.Context) error {
	defer w.service.close()
	var joining sync.WaitGroup
	defer joining.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	joining.Go(func() { w.node.KeepJoined(ctx, w.seed) })
	return w.node.Serve(ctx)
}
