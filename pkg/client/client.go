// Package client runs tests on a cluster, through its coordinator. Its calls
// outlast a restart of the coordinator. An error has the call's gRPC status,
// and matches graph.ErrInvalid if the request is at fault.
package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// DefaultWait is long enough for a coordinator to be started again.
const DefaultWait = 5 * time.Minute

const retryDelay = 100 * time.Millisecond

// Config describes a client. Zero values choose the defaults.
type Config struct {
	Address string // HOST:PORT, or @FILE for an address file; cluster.DefaultListen
	Secret  *cluster.Secret
	// Wait is how long a call goes on without a coordinator. By default it is
	// DefaultWait, except that a HOST:PORT that has never answered fails at once.
	Wait time.Duration
	// Notice, if not nil, gets a sentence for the person waiting, on the
	// goroutine of the call.
	Notice func(string)
}

// Client is a connection to a coordinator. It is safe for concurrent use.
type Client struct {
	cfg      Config
	conn     *grpc.ClientConn
	api      pb.CoordinatorServiceClient
	answered atomic.Bool
}

// New returns a client, which connects when it is first used.
func New(cfg Config) (*Client, error) {
	cfg.Address = cmp.Or(cfg.Address, cluster.DefaultListen)
	if cfg.Notice == nil {
		cfg.Notice = func(string) {}
	}
	conn, err := cluster.Dial(cfg.Address, cfg.Secret)
	if err != nil {
		return nil, err
	}
	return &Client{cfg: cfg, conn: conn, api: pb.NewCoordinatorServiceClient(conn)}, nil
}

// Close ends the connection and its calls. The jobs go on.
func (c *Client) Close() error { return c.conn.Close() }

// retry repeats a call for as long as the coordinator is away. The call uses
// progressed to say that it got an answer, which starts the wait afresh.
func (c *Client) retry(ctx context.Context, call func(ctx context.Context, progressed func()) error) error {
	var since time.Time
	progressed := func() {
		c.answered.Store(true)
		since = time.Time{}
	}
	for {
		tryCtx, cancel := context.WithCancel(ctx)
		err := wire.ToError(call(tryCtx, progressed))
		cancel()
		switch {
		case err == nil:
			progressed()
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case status.Code(err) != codes.Unavailable:
			return err
		}
		// gRPC reports an address that is refused as it does one that is down.
		if _, err := cluster.Locate(ctx, c.cfg.Address, c.cfg.Secret); errors.Is(err, graph.ErrInvalid) {
			return err
		}
		wait, first := c.waitLimit(), since.IsZero()
		if first {
			since = time.Now()
		}
		if time.Since(since) >= wait {
			return fmt.Errorf("no coordinator answers at %s; check that one is running with that `listen` address, "+
				"and that both sides have the same secret or none (%w)", c.cfg.Address, err)
		} else if first {
			c.cfg.Notice(fmt.Sprintf("no coordinator answers at %s; waiting up to %v (%v)", c.cfg.Address, wait, err))
		}
		if err := cluster.Sleep(ctx, retryDelay); err != nil {
			return err
		}
	}
}

func (c *Client) waitLimit() time.Duration {
	if c.answered.Load() || strings.HasPrefix(c.cfg.Address, "@") {
		return cmp.Or(c.cfg.Wait, DefaultWait)
	}
	return c.cfg.Wait
}

func unary[Q, A any](ctx context.Context, c *Client, method func(context.Context, *Q, ...grpc.CallOption) (*A, error), req *Q) (reply *A, err error) {
	err = c.retry(ctx, func(ctx context.Context, _ func()) (err error) {
		reply, err = method(ctx, req)
		return err
	})
	return reply, err
}

// Job returns the state of a job.
func (c *Client) Job(ctx context.Context, id string) (*pb.Job, error) {
	reply, err := unary(ctx, c, c.api.GetJob, &pb.GetJobRequest{Id: id})
	return reply.GetJob(), err
}

// Jobs returns all the jobs, newest first.
func (c *Client) Jobs(ctx context.Context) (jobs []*pb.Job, _ error) {
	for req := new(pb.ListJobsRequest); ; {
		reply, err := unary(ctx, c, c.api.ListJobs, req)
		if err != nil {
			return nil, err
		}
		jobs, req.PageToken = append(jobs, reply.GetJobs()...), reply.GetNextPageToken()
		if req.GetPageToken() == "" {
			return jobs, nil
		}
	}
}

// Cancel stops a job unless it has ended, and returns its final state.
func (c *Client) Cancel(ctx context.Context, id string) (*pb.Job, error) {
	reply, err := unary(ctx, c, c.api.CancelJob, &pb.CancelJobRequest{Id: id})
	return reply.GetJob(), err
}

// Diagnose returns what a report shows of a succeeded job besides its result.
func (c *Client) Diagnose(ctx context.Context, id string) (*pb.DiagnoseJobResponse, error) {
	return unary(ctx, c, c.api.DiagnoseJob, &pb.DiagnoseJobRequest{Id: id})
}

// Delete removes a job that has ended, with its result.
func (c *Client) Delete(ctx context.Context, id string) error {
	_, err := unary(ctx, c, c.api.DeleteJob, &pb.DeleteJobRequest{Id: id})
	return err
}

// Workers returns the workers, in order of name.
func (c *Client) Workers(ctx context.Context) ([]*pb.Worker, error) {
	reply, err := unary(ctx, c, c.api.ListWorkers, new(pb.ListWorkersRequest))
	return reply.GetWorkers(), err
}
