package worker

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"log/slog"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// script plays the coordinator's side of one call, and counts the replies.
type script struct {
	grpc.ServerStream
	ctx                                    context.Context
	requests                               []*pb.ComputeRequest
	wanted, heartbeats, supplied, partials int
}

func (s *script) Context() context.Context { return s.ctx }

func (s *script) Recv() (*pb.ComputeRequest, error) {
	if len(s.requests) == 0 {
		return nil, io.EOF
	}
	next := s.requests[0]
	s.requests = s.requests[1:]
	return next, nil
}

func (s *script) Send(reply *pb.ComputeResponse) error {
	switch reply.GetEvent().(type) {
	case *pb.ComputeResponse_InputWanted:
		s.wanted++
	case *pb.ComputeResponse_Heartbeat:
		if reply.GetHeartbeat().GetHasInput() {
			s.supplied++
		} else {
			s.heartbeats++
		}
	case *pb.ComputeResponse_Partial:
		s.partials++
	}
	return nil
}

// newScript returns a sound call, and its task for the caller to change.
func newScript(t *testing.T) (*script, *pb.Task) {
	var stored bytes.Buffer
	g := &pb.Graph{Multi: true, Sources: []uint32{0, 1, 1}, Targets: []uint32{1, 2, 3}}
	if err := wire.OnePart(&pb.Input{Graph: g}).Write(&stored); err != nil {
		t.Fatal(err)
	}
	digest := sha256.Sum256(stored.Bytes())
	work := &pb.Work{
		Version: shard.Protocol, InputDigest: hex.EncodeToString(digest[:]),
		Settings: &pb.Settings{Model: "er", Statistics: []string{"edev"}, Samples: 99},
	}
	task := wire.FromShard(work, shard.Shard{Graphs: shard.Range{End: 10}})
	s := &script{ctx: t.Context(), requests: []*pb.ComputeRequest{{Step: &pb.ComputeRequest_Task{Task: task}}}}
	for chunk := range slices.Chunk(stored.Bytes(), 5) {
		s.requests = append(s.requests, &pb.ComputeRequest{Step: &pb.ComputeRequest_InputChunk{InputChunk: chunk}})
	}
	return s, task
}

func newTestService(t *testing.T) *service {
	s := newService(1, 1<<30, slog.New(slog.DiscardHandler), nil)
	t.Cleanup(s.close)
	return s
}

func TestInputIsAskedForOnceAndJobsAreReleased(t *testing.T) {
	s := newTestService(t)
	for i, seed := range []uint64{1, 1, 2} {
		call, task := newScript(t)
		task.Work.Settings.Seed = &seed
		if err := s.Compute(call); err != nil || call.partials != 1 || (call.wanted == 1) != (i == 0) {
			t.Fatalf("call %d: %d partials and %d requests for the input, error %v", i, call.partials, call.wanted, err)
		}
		if seed == 2 {
			if _, err := s.Release(t.Context(), &pb.ReleaseRequest{Work: task.GetWork()}); err != nil {
				t.Fatal(err)
			}
		}
	}
	if s.inputs.Shrink() {
		t.Error("the input of a cached job could be evicted")
	}
	if !s.jobs.Shrink() || s.jobs.Shrink() {
		t.Error("exactly one job should still be cached")
	}
	if !s.inputs.Shrink() {
		t.Error("the input is still held with no job left")
	}
}

func TestBadTasksAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(*pb.Task)
		want  codes.Code
	}{
		"version":  {func(task *pb.Task) { task.Work.Version++ }, codes.FailedPrecondition},
		"no work":  {func(task *pb.Task) { task.Work = nil }, codes.FailedPrecondition},
		"digest":   {func(task *pb.Task) { task.Work.InputDigest = "00" }, codes.DataLoss},
		"model":    {func(task *pb.Task) { task.Work.Settings.Model = "none" }, codes.InvalidArgument},
		"too far":  {func(task *pb.Task) { task.Graphs.End = 1 << 40 }, codes.InvalidArgument},
		"negative": {func(task *pb.Task) { task.Graphs.First = -1 }, codes.InvalidArgument},
	} {
		call, task := newScript(t)
		c.spoil(task)
		if err := wire.FromError(newTestService(t).Compute(call)); status.Code(err) != c.want {
			t.Errorf("%s: error %v, want %v", name, err, c.want)
		}
	}
}

func TestShardWaitsForAThreadAndKeepsReporting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestService(t)
		s.threads.TryAcquire(1)
		time.AfterFunc(5*heartbeatInterval+time.Millisecond, func() { s.threads.Release(1) })
		call, _ := newScript(t)
		if err := s.Compute(call); err != nil || call.heartbeats != 6 || call.supplied != 1 || call.partials != 1 {
			t.Errorf("%d heartbeats, %d more with the input and %d partials, error %v; want 6, 1 and 1", call.heartbeats, call.supplied, call.partials, err)
		}
	})
}

func TestDrainFinishesItsShardsAndTakesNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestService(t)
		s.threads.TryAcquire(1)
		held, _ := newScript(t)
		go func() { _ = s.Compute(held) }()
		synctest.Wait()
		time.AfterFunc(time.Second, func() {
			late, _ := newScript(t)
			if err := s.Compute(late); status.Code(err) != codes.Unavailable || late.heartbeats != 0 {
				t.Errorf("a late shard got %d heartbeats and error %v", late.heartbeats, err)
			}
			s.threads.Release(1)
		})
		began := time.Now()
		s.drain()
		if held.partials != 1 || time.Since(began) != time.Second {
			t.Errorf("drained after %v, with %d partials", time.Since(began), held.partials)
		}
	})
}

func TestIdleJobsMakeRoom(t *testing.T) {
	s := newTestService(t)
	for seed := range uint64(5) {
		call, task := newScript(t)
		task.Work.Settings.Seed = &seed
		if err := s.Compute(call); err != nil {
			t.Fatal(err)
		}
		if seed == 1 {
			s.memory = s.used
		}
	}
	if kept := []bool{s.jobs.Shrink(), s.jobs.Shrink(), s.jobs.Shrink()}; !kept[1] || kept[2] || s.used != 0 {
		t.Errorf("with room for two jobs, another number was kept; %d bytes are still counted", s.used)
	}
}
