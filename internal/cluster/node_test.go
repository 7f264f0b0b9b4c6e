package cluster

import (
	"cmp"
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

func startNode(t *testing.T, cfg Config) (node *Node, stop func()) {
	t.Helper()
	cfg.Role, cfg.Listen, cfg.Gossip, cfg.Slots = cmp.Or(cfg.Role, Worker), "localhost:0", cmp.Or(cfg.Gossip, "localhost:0"), 3
	node, err := Listen(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	node.RegisterService(&pb.WorkerService_ServiceDesc, panicking{})
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- node.Serve(ctx, func() {}) }()
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(stop)
	return node, stop
}

// foundLog is a log that signals when a worker has found a coordinator.
type foundLog chan struct{}

func (d foundLog) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "found a coordinator") {
		Signal(d)
	}
	return len(line), nil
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
	coordinator, stopCoordinator := startNode(t, Config{Role: Coordinator})
	first, stopFirst := startNode(t, Config{Join: coordinator.Self().Gossip.String()})
	found, cfg := make(foundLog, 1), Config{Join: first.Self().Gossip.String()}
	cfg.Log = slog.New(slog.NewTextHandler(found, nil))
	second, _ := startNode(t, cfg)
	awaitWorkers(coordinator, 2)
	<-found // once its seed is gone, a worker can return only to an address that it has learnt

	stopFirst()
	awaitWorkers(coordinator, 1)
	stopCoordinator()
	restarted, _ := startNode(t, Config{Role: Coordinator, Options: Options{Gossip: coordinator.Self().Gossip.String()}})
	if got := awaitWorkers(restarted, 1)[0]; got != second.Self() {
		t.Errorf("the coordinator sees %+v, want %+v", got, second.Self())
	}
}

func TestServerSurvivesPanicsAndEndsStreams(t *testing.T) {
	t.Parallel()
	node, stop := startNode(t, Config{})
	conn, err := Dial(node.Self().Listen.String(), nil)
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
