package worker

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/shard"
	"github.com/graphspace/graphspace/pkg/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// Bounds on what is cached but not in use.
const (
	maxIdleInputBytes = 1 << 30
	// minInputCost keeps the number of small inputs down as well.
	minInputCost = 1 << 20
	// Jobs take turns, so each is idle between its shards. The coordinator says
	// when one has ended; these limits are for a coordinator that died.
	maxIdleJobs = 64
	jobExpiry   = 5 * time.Minute
)

// preparedJob is a job with its fitted model, tables and pools of references.
type preparedJob struct {
	*shard.Job
	releaseInput func()
}

// service answers coordinators.
type service struct {
	pb.UnimplementedWorkerServiceServer
	threads *semaphore.Weighted
	inputs  cluster.Cache[shard.Input] // by digest
	jobs    cluster.Cache[preparedJob] // by digest and settings
	log     *slog.Logger
}

func newService(threads int, log *slog.Logger) *service {
	s := &service{threads: semaphore.NewWeighted(int64(threads)), log: log}
	s.inputs.Limit = maxIdleInputBytes
	s.jobs.Limit, s.jobs.Expiry = maxIdleJobs, jobExpiry
	s.jobs.Evicted = func(j preparedJob) { j.releaseInput() }
	return s
}

func (s *service) close() {
	s.jobs.Close()
	s.inputs.Close()
}

// Compute works on the handler's goroutine, whose panics the server recovers from.
func (s *service) Compute(stream pb.WorkerService_ComputeServer) error {
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	task := first.GetTask()
	if task == nil {
		return graph.Invalidf("the first message must be a task")
	}
	if version := task.GetWork().GetVersion(); version != shard.Version {
		return status.Errorf(codes.FailedPrecondition, "the job is of version %d, and this worker of version %d", version, shard.Version)
	}
	call := startCall(stream)
	defer call.stopHeartbeat()

	// The coordinator counts slots too, but a cancelled shard may still be
	// winding down, and there may be two coordinators.
	ctx := stream.Context()
	if err := s.threads.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.threads.Release(1)
	key, err := jobKey(task.GetWork())
	if err != nil {
		return err
	}
	job, release, err := s.jobs.Get(ctx, key, func() (preparedJob, int64, error) {
		job, err := s.prepare(ctx, task.GetWork(), call)
		return job, 1, err
	})
	if err != nil {
		return err
	}
	defer release()
	partial, err := job.Compute(ctx, wire.ToShard(task), nil)
	if err != nil {
		return err
	}
	call.stopHeartbeat()
	return call.send(&pb.ComputeResponse{Event: &pb.ComputeResponse_Partial{Partial: wire.FromPartial(partial)}})
}

func (s *service) prepare(ctx context.Context, work *pb.Work, call *call) (job preparedJob, err error) {
	settings, err := wire.ToSettings(work.GetSettings())
	if err != nil {
		return job, err
	}
	digest := work.GetInputDigest()
	in, release, err := s.inputs.Get(ctx, digest, func() (shard.Input, int64, error) {
		in, err := call.receiveInput(digest)
		if err != nil {
			return in, 0, err
		}
		s.log.Info("input received", "digest", digest, "nodes", in.Graph.Nodes(), "pairs", in.Graph.Pairs())
		return in, max(memoryOf(in, call.received), minInputCost), nil
	})
	if err != nil {
		return job, err
	}
	defer func() {
		if job.Job == nil {
			release()
		}
	}()
	job.releaseInput = release
	job.Job, err = shard.NewJob(in, settings)
	return job, err
}

// memoryOf estimates an input's bytes. Those received stand in for a given model's.
func memoryOf(in shard.Input, received int64) int64 {
	g := in.Graph
	bytes := int64(4*(len(g.Offsets)+len(g.Targets)+len(in.Blocks)) + 8*len(g.Weights) + len(in.Sides))
	if in.Model != nil {
		bytes += received
	}
	return bytes
}

func (s *service) Release(_ context.Context, req *pb.ReleaseRequest) (*pb.ReleaseResponse, error) {
	key, err := jobKey(req.GetWork())
	if err != nil {
		return nil, err
	}
	s.jobs.Drop(key)
	return new(pb.ReleaseResponse), nil
}

func jobKey(work *pb.Work) (string, error) {
	key, err := proto.MarshalOptions{Deterministic: true}.Marshal(work)
	return string(key), err
}
