package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/pkg/client"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// remote holds the flags that say how to reach a coordinator.
type remote struct {
	cfg    client.Config
	secret *secretFlag
}

// addRemoteFlags is for a command that runs on local threads unless told otherwise.
func addRemoteFlags(cmd *cobra.Command) *remote {
	return addClientFlags(cmd, "", "run on the cluster at this `ADDR` or @FILE, not on local threads")
}

// addAskingFlags is for a command that only asks a coordinator.
func addAskingFlags(cmd *cobra.Command) *remote {
	return addClientFlags(cmd, cluster.DefaultListen, "the coordinator's `ADDR`, or @FILE for its address file")
}

func addClientFlags(cmd *cobra.Command, address, usage string) *remote {
	r, flags := &remote{secret: addSecretFlag(cmd)}, cmd.Flags()
	flags.StringVar(&r.cfg.Address, "coordinator", address, usage)
	flags.DurationVar(&r.cfg.Wait, "wait", 0, fmt.Sprintf(
		"fail after this long without a coordinator (default %v, but at once for an ADDR that has never answered)", client.DefaultWait))
	return r
}

// wanted reports whether the user named a coordinator.
func (r *remote) wanted() bool { return r.cfg.Address != "" }

// files lists what is read to reach the coordinator.
func (r *remote) files() []string {
	return []string{r.secret.path, strings.TrimPrefix(r.cfg.Address, "@")}
}

// ask makes calls to the coordinator.
func ask[T any](r *remote, notice func(string), calls func(*client.Client) (T, error)) (answer T, err error) {
	if r.cfg.Secret, err = r.secret.load(); err != nil {
		return answer, err
	}
	r.cfg.Notice = notice
	c, err := client.New(r.cfg)
	if err != nil {
		return answer, err
	}
	defer func() { _ = c.Close() }()                                // the answer, or its error, is already in hand
	if answer, err = calls(c); status.Code(err) == codes.NotFound { // a mistyped id
		err = graph.Invalidf("%w", err)
	}
	return answer, err
}

func (r *remote) test(ctx context.Context, request *gof.Request, bar *progress) (*gof.Result, error) {
	defer bar.clear()
	return r.follow(ctx, bar.callback(), bar.notice, func(ctx context.Context, c *client.Client, observe func(*pb.Job)) (*gof.Result, error) {
		return c.Test(ctx, request, observe)
	})
}

// awaiter waits for a job's result, and passes its states to observe.
type awaiter func(ctx context.Context, c *client.Client, observe func(*pb.Job)) (*gof.Result, error)

// follow shows how a job is going. If it has to leave early, it says how to get back.
func (r *remote) follow(ctx context.Context, progress func(done, total int64), notice func(string), await awaiter) (*gof.Result, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	var last *pb.Job
	result, err := ask(r, notice, func(c *client.Client) (*gof.Result, error) {
		return await(ctx, c, func(job *pb.Job) {
			const steps = 10_000
			if job.GetState() == pb.JobState_JOB_STATE_WAITING && job.GetReason() != last.GetReason() {
				notice(job.GetReason())
			} else if progress != nil && job.GetProgress() > 0 {
				progress(int64(job.GetProgress()*steps), steps)
			}
			if last == nil {
				// Reading and sending a large graph leave garbage, and a wait starts no collection.
				time.AfterFunc(time.Second, debug.FreeOSMemory)
			}
			last = job
		})
	})
	switch {
	case err != nil && ctx.Err() != nil:
		err = errors.New("interrupted")
	case status.Code(err) != codes.Unavailable:
		return result, err
	}
	if last == nil {
		return nil, err
	}
	rest := last.GetId() + " --coordinator " + r.cfg.Address
	if r.secret.path != "" {
		rest += " --secret-file " + r.secret.path
	}
	return nil, fmt.Errorf("%w\nJob %s was not cancelled.\n  To follow it: graphspace jobs watch %s\n  To cancel it: graphspace jobs cancel %[3]s", err, last.GetId(), rest)
}
