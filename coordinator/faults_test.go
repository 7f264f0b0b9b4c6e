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
	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
	"github.com/graphspace/graphspace/worker"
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
	return took, cancelled, c.addFake(shard.Protocol, func(stream pb.WorkerService_ComputeServer) error {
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
	r.states.Await(t, "no workers", 1)
	c.addWorker(1)
	check(t, <-r.done)
}

func TestFrozenWorkerLosesItsShard(t *testing.T) {
	c := startCluster(t, coordinator.Config{Lease: 300 * time.Millisecond})
	took, cancelled, _ := c.addSilent()
	r := c.start(t.Context(), smallTrial(t))
	<-took
	<-cancelled
	c.log.Await(t, `"shard lost".*no report`, 1)
	c.addWorker(1)
	check(t, <-r.done)
}

func TestHungWorkerIsOvertaken(t *testing.T) {
	c := startCluster(t, coordinator.Config{Lease: time.Second})
	took := make(chan struct{}, 1)
	c.addFake(shard.Protocol, func(stream pb.WorkerService_ComputeServer) (err error) {
		cluster.Signal(took)
		for beats := time.Tick(10 * time.Millisecond); err == nil; <-beats {
			err = stream.Send(&pb.ComputeResponse{Event: &pb.ComputeResponse_Heartbeat{Heartbeat: new(pb.Heartbeat)}})
		}
		return err
	})
	r := c.start(t.Context(), smallTrial(t))
	<-took
	c.addWorker(1)
	check(t, <-r.done)
}

func TestJobWaitsForAWorkerWithEnoughMemory(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	small := c.addWorkerWith(worker.Config{Memory: 1 << 10})
	r := c.start(t.Context(), smallTrial(t))
	r.states.Await(t, "needs about .* MiB of memory and the largest worker has 1 KiB", 1)
	c.addWorker(1)
	check(t, <-r.done)
	if strings.Contains(small.String(), "input received") {
		t.Error("the small worker was given a shard")
	}
}

func TestBrokenWorkerDoesNotSpoilAJob(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	c.addFake(shard.Protocol, func(pb.WorkerService_ComputeServer) error { panic("bad memory") })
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
		{codes.Aborted, "no such law", func(stream) error { return graph.Invalidf("no such law") }},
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
			c.addFake(shard.Protocol, want.compute)
			c.addFake(shard.Protocol, want.compute)
			wantError(t, c.run(smallTrial(t)), want.code, want.reason)
		})
	}
}

func TestWorkerOfAnotherVersionIsRefused(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	c.addFake(shard.Protocol+1, func(pb.WorkerService_ComputeServer) error {
		t.Error("it was given a shard")
		return nil
	})
	r := c.start(t.Context(), smallTrial(t))
	r.states.Await(t, "no workers.*another version", 1)
	if workers, err := c.client.Workers(t.Context()); len(workers) != 1 || workers[0].GetState() != pb.WorkerState_WORKER_STATE_REFUSED {
		t.Errorf("the workers are %v, %v", workers, err)
	}
	c.addWorker(1)
	check(t, <-r.done)
}

func TestJobOutlivesItsClientUntilItIsCancelled(t *testing.T) {
	c := startCluster(t, coordinator.Config{Lease: time.Hour})
	took, cancelled, _ := c.addSilent()
	ctx, leave := context.WithCancel(t.Context())
	r := c.start(ctx, smallTrial(t))
	id := r.id(t)
	<-took
	leave()
	if err := <-r.done; !errors.Is(err, context.Canceled) {
		t.Errorf("a test that was left gave %v", err)
	}
	wantError(t, c.client.Delete(t.Context(), id), codes.FailedPrecondition, "cancel it first")
	for range 2 {
		if job, err := c.client.Cancel(t.Context(), id); job.GetState() != pb.JobState_JOB_STATE_CANCELLED {
			t.Fatalf("cancelling gave %v, %v", job, err)
		}
	}
	<-cancelled
	_, err := c.client.Watch(t.Context(), id, nil)
	wantError(t, err, codes.FailedPrecondition, "was cancelled")
	check(t, c.client.Delete(t.Context(), id))
	_, err = c.client.Job(t.Context(), id)
	wantError(t, err, codes.NotFound, id)
}
