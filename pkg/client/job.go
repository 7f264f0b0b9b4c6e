package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// maxTries allows for a coordinator that forgets an upload or a job, as one
// without a state directory does when it restarts.
const maxTries = 3

// Test submits a test and returns its result, which is that of a local run.
// It calls observe, unless that is nil, with each new state of the job.
// If ctx ends, the job goes on.
func (c *Client) Test(ctx context.Context, request *gof.Request, observe func(*pb.Job)) (result *gof.Result, err error) {
	key := rand.Text()
	for range maxTries {
		var job *pb.Job
		if job, err = c.Submit(ctx, request, key); err != nil {
			break
		}
		if observe != nil {
			observe(job)
		}
		if result, err = c.Watch(ctx, job.GetId(), observe); status.Code(err) != codes.NotFound {
			break
		}
		c.cfg.Notice("the coordinator no longer has the job; submitting it again")
	}
	return result, err
}

// Submit starts a job. Calls with the same key, which may be empty for a fresh
// one, give the same job.
func (c *Client) Submit(ctx context.Context, request *gof.Request, key string) (job *pb.Job, err error) {
	parts, err := wire.FromInput(request.Input)
	if err != nil {
		return nil, err
	}
	req, whole := wire.FromRequest(request), parts.Only()
	req.IdempotencyKey, req.Source = cmp.Or(key, rand.Text()), &pb.SubmitJobRequest_Input{Input: whole}
	for range maxTries {
		err = c.retry(ctx, func(ctx context.Context, _ func()) error {
			if whole == nil {
				digest, err := c.upload(ctx, parts)
				if err != nil {
					return err
				}
				c.answered.Store(true)
				req.Source = &pb.SubmitJobRequest_InputDigest{InputDigest: digest}
			}
			reply, err := c.api.SubmitJob(ctx, req)
			job = reply.GetJob()
			return err
		})
		if status.Code(err) != codes.NotFound {
			break
		}
	}
	return job, err
}

func (c *Client) upload(ctx context.Context, parts wire.Parts) (digest string, err error) {
	stream, err := c.api.Upload(ctx)
	if err != nil {
		return "", err
	}
	for part := range parts {
		if err := stream.Send(&pb.UploadRequest{Part: part}); errors.Is(err, io.EOF) {
			break // the reply has the reason
		} else if err != nil {
			return "", err
		}
	}
	reply, err := stream.CloseAndRecv()
	return reply.GetInputDigest(), err
}

// Watch waits for a job to end, and returns its result. It calls observe as Test does.
func (c *Client) Watch(ctx context.Context, id string, observe func(*pb.Job)) (result *gof.Result, err error) {
	err = c.retry(ctx, func(ctx context.Context, progressed func()) error {
		stream, err := c.api.WatchJob(ctx, &pb.WatchJobRequest{Id: id})
		if err != nil {
			return err
		}
		var runs []*pb.SampleValues
		for {
			reply, err := stream.Recv()
			if errors.Is(err, io.EOF) {
				return errors.New("the job ended without a result")
			} else if err != nil {
				return err
			}
			progressed()
			switch event := reply.GetEvent().(type) {
			case *pb.WatchJobResponse_Job:
				if observe != nil {
					observe(event.Job)
				}
			case *pb.WatchJobResponse_Values:
				runs = append(runs, event.Values)
			case *pb.WatchJobResponse_Result:
				result, err = wire.ToResult(event.Result, runs)
				return err
			}
		}
	})
	return result, err
}
