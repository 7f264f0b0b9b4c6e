package cluster

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

var quiet = slog.New(slog.DiscardHandler)

// panicking has a nil implementation, so every call panics.
type panicking struct{ pb.WorkerServiceServer }

func startNode(t *testing.T, role Role, gossip string) (node *Node, stop func()) {
	t.Helper()
	node, err := Listen(t.Context(), Config{Role: role, Listen: "localhost:0", Gossip: gossip, Slots: 3, Log: quiet})
	if err != nil {
		t.Fatal(err)
	}
	node.RegisterService(&pb.WorkerService_ServiceDesc, panicking{})
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- node.Serve(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return node, stop
}

func awaitWorkers(coordinator *Node, count int) []Member {
	for {
		if workers := coordinator.Members(Worker); len(workers) == count {
			return workers
		}
		<-coordinator.Changed()
	}
}

func TestWorkersJoinThroughAnyMemberAndFindARestartedCoordinator(t *testing.T) {
	t.Parallel()
	var joining sync.WaitGroup
	t.Cleanup(joining.Wait)
	coordinator, stopCoordinator := startNode(t, Coordinator, "localhost:0")
	first, stopFirst := startNode(t, Worker, "localhost:0")
	second, _ := startNode(t, Worker, "localhost:0")
	firstCtx, stopFirstJoining := context.WithCancel(t.Context())
	joining.Go(func() { second.KeepJoined(t.Context(), first.Self().Gossip) })
	joining.Go(func() { first.KeepJoined(firstCtx, coordinator.Self().Gossip) })
	awaitWorkers(coordinator, 2)

	stopFirstJoining()
	stopFirst()
	awaitWorkers(coordinator, 1)
	stopCoordinator()
	restarted, _ := startNode(t, Coordinator, coordinator.Self().Gossip.String())
	if got := awaitWorkers(restarted, 1)[0]; got != second.Self() {
		t.Errorf("the coordinator sees %+v, want %+v", got, second.Self())
	}
}

func TestServerSurvivesPanicsAndEndsStreams(t *testing.T) {
	t.Parallel()
	node, stop := startNode(t, Worker, "localhost:0")
	conn, err := Dial(node.Self().Listen)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()

	api := pb.NewWorkerServiceClient(conn)
	_, unaryErr := api.Release(t.Context(), new(pb.ReleaseRequest))
	stream, streamErr := api.Compute(t.Context())
	if streamErr == nil {
		_, streamErr = stream.Recv()
	}
	for _, err := range []error{unaryErr, streamErr} {
		if status.Code(err) != codes.Internal || !strings.Contains(err.Error(), "panic") {
			t.Errorf("a handler that panicked gave %v", err)
		}
	}

	watch, err := grpc_health_v1.NewHealthClient(conn).Watch(t.Context(), new(grpc_health_v1.HealthCheckRequest))
	if err != nil {
		t.Fatal(err)
	}
	if _, err = watch.Recv(); err != nil {
		t.Fatal(err)
	}
	stop()
	for err == nil {
		_, err = watch.Recv()
	}
	if status.Code(err) != codes.Unavailable || !strings.Contains(err.Error(), "the worker is stopping") {
		t.Errorf("an open stream ended with %v", err)
	}
}
