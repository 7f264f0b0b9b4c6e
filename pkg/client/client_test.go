package client

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// forgetful is a coordinator that loses so many uploads before it keeps one.
type forgetful struct {
	pb.UnimplementedCoordinatorServiceServer
	toLose, watches atomic.Int64
	keys            sync.Map
}

func (f *forgetful) Upload(stream pb.CoordinatorService_UploadServer) error {
	f.toLose.Add(-1)
	return stream.SendAndClose(new(pb.UploadResponse))
}

func (f *forgetful) SubmitJob(_ context.Context, req *pb.SubmitJobRequest) (*pb.SubmitJobResponse, error) {
	if f.toLose.Load() >= 0 {
		return nil, status.Error(codes.NotFound, "evicted")
	}
	// The reply to the first call with each key is lost.
	if _, seen := f.keys.LoadOrStore(req.GetIdempotencyKey(), true); !seen {
		return nil, status.Error(codes.Unavailable, "restarting")
	}
	return new(pb.SubmitJobResponse), nil
}

func (f *forgetful) WatchJob(_ *pb.WatchJobRequest, stream pb.CoordinatorService_WatchJobServer) error {
	switch f.watches.Add(1) {
	case 1:
		return status.Error(codes.NotFound, "restarted without its state")
	case 2:
		// The client would refuse the result if it kept these for it.
		_ = stream.Send(&pb.WatchJobResponse{Event: &pb.WatchJobResponse_Values{Values: new(pb.SampleValues)}})
		return status.Error(codes.Unavailable, "restarting")
	}
	// An event from a later release reads as an empty one, and must be skipped.
	if err := stream.Send(new(pb.WatchJobResponse)); err != nil {
		return err
	}
	return stream.Send(wire.ResultEvents(&gof.Result{Verdict: gof.Rejected})[0])
}

func TestLostUploadsRepliesAndJobsAreMadeGood(t *testing.T) {
	node, err := cluster.Listen(t.Context(), cluster.Config{
		Role: cluster.Coordinator, Options: cluster.Options{Listen: "127.0.0.1:0", Gossip: "127.0.0.1:0"},
	})
	if err != nil {
		t.Fatal(err)
	}
	server, served := new(forgetful), make(chan error)
	pb.RegisterCoordinatorServiceServer(node, server)
	go func() { served <- node.Serve(t.Context(), func() {}) }()
	t.Cleanup(func() { <-served })
	c, err := New(Config{Address: node.Self().Listen.String()})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = c.Close() }()

	const nodes = 100_000 // too many blocks to go inline
	request := &gof.Request{Input: shard.Input{Graph: &graph.Graph{Offsets: make([]uint32, nodes+1)}, Blocks: make([]uint32, nodes)}}
	for lost, want := range map[int64]codes.Code{maxTries - 1: codes.OK, maxTries: codes.NotFound} {
		server.toLose.Store(lost)
		if _, err := c.Test(t.Context(), request, nil); status.Code(err) != want {
			t.Errorf("with %d uploads lost: error %v, want %v", lost, err, want)
		}
	}
}
