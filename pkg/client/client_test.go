package client

import (
	"log/slog"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/shard"
	"github.com/graphspace/graphspace/pkg/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// forgetful is a coordinator that loses so many uploads before it keeps one.
type forgetful struct {
	pb.UnimplementedCoordinatorServiceServer
	toLose atomic.Int64
}

func (f *forgetful) Upload(stream pb.CoordinatorService_UploadServer) error {
	f.toLose.Add(-1)
	return stream.SendAndClose(new(pb.UploadResponse))
}

func (f *forgetful) Test(_ *pb.TestRequest, stream pb.CoordinatorService_TestServer) error {
	if f.toLose.Load() >= 0 {
		return status.Error(codes.NotFound, "evicted")
	}
	// An event from a later release reads as an empty one, and must be skipped.
	if err := stream.Send(new(pb.TestResponse)); err != nil {
		return err
	}
	return stream.Send(wire.ResultEvents(&gof.Result{Verdict: gof.Rejected})[0])
}

func TestEvictedInputIsUploadedAgain(t *testing.T) {
	node, err := cluster.Listen(t.Context(), cluster.Config{
		Role: cluster.Coordinator, Listen: "127.0.0.1:0", Gossip: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		t.Fatal(err)
	}
	server, served := new(forgetful), make(chan error)
	pb.RegisterCoordinatorServiceServer(node, server)
	go func() { served <- node.Serve(t.Context()) }()
	t.Cleanup(func() { <-served })
	c, err := Dial(node.Self().Listen.String())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = c.Close() }()

	const nodes = 100_000 // too many blocks to go inline
	request := &gof.Request{Input: shard.Input{Graph: &graph.Graph{Offsets: make([]uint32, nodes+1)}, Blocks: make([]uint32, nodes)}}
	for lost, want := range map[int64]codes.Code{maxUploads - 1: codes.OK, maxUploads: codes.NotFound} {
		server.toLose.Store(lost)
		if _, err := c.Test(t.Context(), request, Observer{}); status.Code(err) != want {
			t.Errorf("with %d uploads lost: error %v, want %v", lost, err, want)
		}
	}
}
