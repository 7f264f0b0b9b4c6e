// Package worker computes shards for the coordinators that it finds by gossip.
package worker

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// Config describes a worker. Zero values choose the defaults.
type Config struct {
	cluster.Options
	Join    string        // the gossip address of any member, or @FILE; cluster.DefaultGossip
	Threads int           // how many shards to compute at once; GOMAXPROCS, which is also the most
	Memory  cluster.Size  // what its jobs may take; cluster.SystemMemory
	Wait    time.Duration // how long to go without a coordinator; for ever
}

// Worker is a worker whose addresses are bound.
type Worker struct {
	node    *cluster.Node
	service *service
}

// Listen binds a worker's addresses, once those of its seed are known. The
// caller must then call Serve.
func Listen(ctx context.Context, cfg Config) (*Worker, error) {
	if cfg.Threads < 0 {
		return nil, graph.Invalidf("a worker cannot have %d threads; give it 1 or more", cfg.Threads)
	}
	// More busy goroutines than cores would starve gossip and the heartbeats.
	cores := min(runtime.GOMAXPROCS(0), cluster.MaxSlots)
	threads, memory := min(cmp.Or(cfg.Threads, cores), cores), cmp.Or(int64(cfg.Memory), cluster.SystemMemory())
	node, err := cluster.Listen(ctx, cluster.Config{
		Options: cfg.Options, Role: cluster.Worker, Version: shard.Protocol,
		Slots: threads, Memory: memory, Join: cmp.Or(cfg.Join, cluster.DefaultGossip), Wait: cfg.Wait,
	})
	if err != nil {
		return nil, err
	}
	service := newService(threads, memory, node.Log(), node.Metrics())
	pb.RegisterWorkerServiceServer(node, service)
	return &Worker{node, service}, nil
}

// Addresses returns where coordinators call and other workers may join.
func (w *Worker) Addresses() cluster.Addresses { return w.node.Addresses() }

// Serve computes shards until ctx ends or a coordinator dismisses it, and then
// waits a while for those under way. It fails if Wait runs out.
func (w *Worker) Serve(ctx context.Context) error {
	defer w.service.close()
	ctx, w.service.dismiss = context.WithCancel(ctx)
	defer w.service.dismiss()
	return w.node.Serve(ctx, w.service.drain)
}
