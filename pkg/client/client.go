// Package client runs tests on a cluster, through its coordinator.
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// maxUploads allows for a busy coordinator that evicts an input before its test begins.
const maxUploads = 3

// Client is a connection to a coordinator. It is safe for concurrent use.
type Client struct {
	addr string
	conn *grpc.ClientConn
	api  pb.CoordinatorServiceClient
}

// Observer follows a test. Its functions may be nil, and are called on the
// goroutine that called Test.
type Observer struct {
	Progress func(done, total int64)
	Notice   func(string) // a sentence for the person waiting
}

// Dial connects to the coordinator at a loopback HOST:PORT. It fails within
// five seconds if none answers.
func Dial(addr string) (*Client, error) {
	ctx := context.Background()
	resolved, err := cluster.Resolve(ctx, addr)
	if err != nil {
		return nil, err
	}
	conn, err := cluster.Dial(resolved)
	if err != nil {
		return nil, err
	}
	if err := cluster.Probe(ctx, conn, pb.CoordinatorService_ServiceDesc.ServiceName); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("no coordinator answers at %s; start one with `graphspace coordinator`, "+
			"and give its --listen address (%w)", addr, err)
	}
	return &Client{addr, conn, pb.NewCoordinatorServiceClient(conn)}, nil
}

// Close ends the connection, and the tests that use it.
func (c *Client) Close() error { return c.conn.Close() }

// Test runs a test on the cluster, and returns the result that a local run
// would. While there are no workers it waits. An error matches
// graph.ErrInvalid if the request is at fault.
func (c *Client) Test(ctx context.Context, request *gof.Request, observer Observer) (*gof.Result, error) {
	parts, err := wire.FromInput(request.Input)
	if err != nil {
		return nil, err
	}
	var result *gof.Result
	for range maxUploads {
		if result, err = c.try(ctx, wire.FromRequest(request), parts, observer); status.Code(err) != codes.NotFound {
			break
		}
	}
	switch err = wire.ToError(err); {
	case err == nil:
		result.Graph.Notes = slices.Concat(request.Notes, result.Graph.Notes)
		return result, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, graph.ErrInvalid):
		return nil, err
	case status.Code(err) == codes.Unavailable:
		return nil, fmt.Errorf("lost the coordinator at %s; run the test again when it is back (%w)", c.addr, err)
	}
	return nil, fmt.Errorf("coordinator at %s: %w", c.addr, err)
}

func (c *Client) try(ctx context.Context, req *pb.TestRequest, parts []*pb.Input, observer Observer) (*gof.Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if len(parts) == 1 {
		req.Source = &pb.TestRequest_Input{Input: parts[0]}
	} else {
		digest, err := c.upload(ctx, parts)
		if err != nil {
			return nil, err
		}
		req.Source = &pb.TestRequest_InputDigest{InputDigest: digest}
	}
	stream, err := c.api.Test(ctx, req)
	if err != nil {
		return nil, err
	}
	return follow(stream, observer)
}

func (c *Client) upload(ctx context.Context, parts []*pb.Input) (digest string, err error) {
	stream, err := c.api.Upload(ctx)
	if err != nil {
		return "", err
	}
	for _, part := range parts {
		if err := stream.Send(&pb.UploadRequest{Part: part}); errors.Is(err, io.EOF) {
			break // the reply has the reason
		} else if err != nil {
			return "", err
		}
	}
	reply, err := stream.CloseAndRecv()
	return reply.GetInputDigest(), err
}

func follow(stream pb.CoordinatorService_TestClient, observer Observer) (*gof.Result, error) {
	var runs []*pb.SampleValues
	for {
		reply, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("the test ended without a result")
		} else if err != nil {
			return nil, err
		}
		switch event := reply.GetEvent().(type) {
		case *pb.TestResponse_Progress:
			if observer.Progress != nil {
				observer.Progress(event.Progress.GetDone(), event.Progress.GetTotal())
			}
		case *pb.TestResponse_Notice:
			if observer.Notice != nil {
				observer.Notice(event.Notice)
			}
		case *pb.TestResponse_Values:
			runs = append(runs, event.Values)
		case *pb.TestResponse_Result:
			return wire.ToResult(event.Result, runs)
		}
	}
}
