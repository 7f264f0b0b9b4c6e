// Package coordinator takes tests over gRPC, keeps them on disk, and runs them
// on the workers that it learns of by gossip.
package coordinator

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/shard"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// The defaults of a Config.
const (
	DefaultStateLimit cluster.Size = 32 << 30
	DefaultMaxJobs                 = 1000
	DefaultKeep                    = 7 * 24 * time.Hour
)

// dismissalPeriod is how long a one-job coordinator goes on dismissing workers. A
// small job can end before all that were started with it have joined.
const dismissalPeriod = 3 * time.Second

// Config describes a coordinator. Zero values choose the defaults.
type Config struct {
	cluster.Options
	// State is the directory that keeps jobs across restarts. Without one they
	// are in a temporary directory, which goes when the coordinator stops.
	State      string
	StateLimit cluster.Size  // on the jobs and uploads on disk
	MaxInput   cluster.Size  // on one input; a sixteenth of the memory, which decoding it must fit
	MaxJobs    int           // on the jobs that have not ended
	Keep       time.Duration // how long a job is kept after its end
	// Once makes Serve dismiss the workers and return, as soon as a client has
	// been told how a job ended and no other job is left.
	Once bool
	// Lease is how long a worker may be silent before its shards go to others;
	// 10 seconds. Workers report every second. A shard is never taken to be slow
	// in less than half of this.
	Lease time.Duration
}

// Coordinator is a coordinator whose addresses are bound.
type Coordinator struct {
	cfg        Config
	node       *cluster.Node
	dispatcher *dispatcher
	jobs       *registry
}

// Listen binds a coordinator's addresses and reads its state. The caller must then call Serve.
func Listen(ctx context.Context, cfg Config) (*Coordinator, error) {
	cfg.StateLimit, cfg.MaxInput = cmp.Or(cfg.StateLimit, DefaultStateLimit), cmp.Or(cfg.MaxInput, cluster.Size(cluster.SystemMemory()/16))
	cfg.MaxJobs, cfg.Keep = cmp.Or(cfg.MaxJobs, DefaultMaxJobs), cmp.Or(cfg.Keep, DefaultKeep)
	// Bound first, so that a coordinator started twice fails before it touches the state.
	node, err := cluster.Listen(ctx, cluster.Config{Options: cfg.Options, Role: cluster.Coordinator, Version: shard.Protocol})
	if err != nil {
		return nil, err
	}
	cfg.Log = node.Log()
	dispatcher := newDispatcher(cmp.Or(cfg.Lease, 10*time.Second), node, cfg.Secret)
	jobs, err := openRegistry(cfg, dispatcher, node.Metrics())
	if err != nil {
		node.Close()
		return nil, err
	}
	pb.RegisterCoordinatorServiceServer(node, &service{jobs: jobs, dispatcher: dispatcher})
	return &Coordinator{cfg, node, dispatcher, jobs}, nil
}

// Addresses returns where clients call and workers join.
func (c *Coordinator) Addresses() cluster.Addresses { return c.node.Addresses() }

// Serve runs jobs until ctx ends. If they are to be resumed, it first waits a
// while for the shards under way. Under Once, it returns the job's error.
func (c *Coordinator) Serve(ctx context.Context) error {
	var background sync.WaitGroup
	// The links outlive the jobs, which use them to release the workers' memory.
	linksCtx, closeLinks := context.WithCancel(context.WithoutCancel(ctx))
	background.Go(func() { c.dispatcher.watch(linksCtx, c.node.Membership) })
	ctx, stop := context.WithCancel(ctx)
	var jobErr error
	background.Go(func() {
		defer stop()
		jobErr = c.housekeeping(ctx)
	})
	err := c.node.Serve(ctx, func() {
		if c.cfg.State != "" {
			c.dispatcher.drain()
		}
		c.jobs.stop()
	})
	stop()
	c.jobs.close()
	closeLinks()
	background.Wait()
	c.cfg.Log.Info("stopped")
	return cmp.Or(err, jobErr)
}

// housekeeping deletes old jobs until ctx ends, or until the one job is done.
func (c *Coordinator) housekeeping(ctx context.Context) error {
	ticks := time.Tick(min(c.cfg.Keep, time.Minute))
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
			c.jobs.expire()
		case <-c.jobs.settled:
			if !c.cfg.Once {
				continue
			}
			if done, err := c.jobs.closeIfDone(); done {
				c.cfg.Log.Info("the one job is done; dismissing the workers")
				c.dispatcher.dismiss(ctx, dismissalPeriod)
				return err
			}
		}
	}
}
