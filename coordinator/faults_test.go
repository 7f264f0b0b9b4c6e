package coordinator_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/pkg/client"
	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/shard"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

func wantError(t *testing.T, err error, code codes.Code, text string) {
	t.Helper()
	if status.Code(err) != code || !strings.Contains(err.Error(), text) {
		t.Fatalf("error %v, want %v with %q", err, code, text)
	}
}

// addSilent adds a worker that holds each shard without a word, and signals
// when it takes one and when that is cancelled.
func (c *testCluster) addSilent() (took, cancelled chan struct{}, stop func()) {
	took, cancelled = make(chan struct{}, 1), make(chan struct{}, 1)
	return took, cancelled, c.addFake(shard.Version, func(stream pb.WorkerService_ComputeServer) error {
		cluster.Signal(took)
		<-stream.Context().Done()
		cluster.Signal(cancelled)
		return stream.Context().Err()
	})
}

func TestLostWorkerIsReplacedInMidJob(t *testing.T) {
	c := startCluster(t, coordinator.Config{Lease: time.Hour})
	took, _, stop := c.addSilent()
	r := c.start(t.Context(), smallTrial(t))
	<-took
	stop()
	r.notices.Await(t, "no workers", 1)
	c.addWorker(1)
	check(t, <-r.done)
}

func TestFrozenWorkerLosesItsShard(t *testing.T) {
	c := startCluster(t, coordinator.Config{Lease: 300 * time.Millisecond})
	took, cancelled, _ := c.addSilent()
	r := c.start(t.Context(), smallTrial(t))
	<-took
	c.addWorker(1)
	check(t, <-r.done)
	<-cancelled
	c.log.Await(t, `"shard lost".*no report`, 1)
}

func TestBrokenWorkerDoesNotSpoilAJob(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	c.addFake(shard.Version, func(pb.WorkerService_ComputeServer) error { panic("bad memory") })
	c.addWorker(1)
	check(t, c.run(smallTrial(t)))
	c.log.Await(t, `"shard failed".*bad memory`, 1)
}

func TestShardThatAlwaysFailsEndsItsJobWithTheReason(t *testing.T) {
	type stream = pb.WorkerService_ComputeServer
	for _, want := range []struct {
		code    codes.Code
		reason  string
		compute func(stream) error
	}{
		{codes.Aborted, "index out of range", func(stream) error { panic("index out of range") }},
		{codes.InvalidArgument, "no such law", func(stream) error { return graph.Invalidf("no such law") }},
		{codes.Aborted, "without an answer", func(stream) error { return nil }},
		{codes.Aborted, "wrong answer", func(s stream) error {
			return s.Send(&pb.ComputeResponse{Event: &pb.ComputeResponse_Partial{Partial: new(pb.Partial)}})
		}},
		{codes.Aborted, "10 workers were lost", func(s stream) error {
			_ = s.Send(&pb.ComputeResponse{Event: &pb.ComputeResponse_Heartbeat{Heartbeat: new(pb.Heartbeat)}})
			return status.Error(codes.Unavailable, "killed")
		}},
	} {
		t.Run(want.reason, func(t *testing.T) {
			c := startCluster(t, coordinator.Config{})
			c.addFake(shard.Version, want.compute)
			c.addFake(shard.Version, want.compute)
			wantError(t, c.run(smallTrial(t)), want.code, want.reason)
		})
	}
}

func TestWorkerOfAnotherVersionIsRefused(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	c.addFake(shard.Version+1, func(pb.WorkerService_ComputeServer) error {
		t.Error("it was given a shard")
		return nil
	})
	r := c.start(t.Context(), smallTrial(t))
	r.notices.Await(t, "no workers.*another version", 1)
	c.addWorker(1)
	check(t, <-r.done)
}

func TestWorkStopsWhenItsClientGoesAway(t *testing.T) {
	c := startCluster(t, coordinator.Config{Lease: time.Hour})
	took, cancelled, _ := c.addSilent()
	ctx, cancel := context.WithCancel(t.Context())
	r := c.start(ctx, smallTrial(t))
	<-took
	cancel()
	if err := <-r.done; !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled test gave %v", err)
	}
	<-cancelled

	// The slot is free again, and a connection that closes counts as going away.
	other, err := client.Dial(c.Addr().String())
	check(t, err)
	request := smallTrial(t).request
	go func() { _, _ = other.Test(t.Context(), request, client.Observer{}) }()
	<-took
	check(t, other.Close())
	<-cancelled
}

func TestStoppingCoordinatorTellsItsClients(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	r := c.start(t.Context(), smallTrial(t))
	r.notices.Await(t, "no workers", 1)
	c.stop()
	wantError(t, <-r.done, codes.Unavailable, "the coordinator is stopping")
}
