package worker

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/semaphore"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// Bounds on what is cached but not in use.
const (
	maxIdleInputBytes = 1 << 30
	// minInputCost keeps the number of small inputs down as well.
	minInputCost = 1 << 20
	// Jobs take turns, so each is idle between its shards. The coordinator says
	// when one has ended; these limits are for a coordinator that died.
	maxIdleJobs = 512
	jobExpiry   = 5 * time.Minute
)

// preparedJob is a job with its fitted model, tables and pools of references.
type preparedJob struct {
	*shard.Job
	releaseInput func()

	// These are guarded by the service's lock.
	threads int64
	memory  int64 // at its peak, since it keeps its threads' scratch memory
}

// service answers coordinators.
type service struct {
	pb.UnimplementedWorkerServiceServer
	threads *semaphore.Weighted
	memory  int64
	inputs  cluster.Cache[shard.Input]  // by digest
	jobs    cluster.Cache[*preparedJob] // by digest and settings
	log     *slog.Logger
	busy    prometheus.Gauge
	seconds prometheus.Histogram
	dismiss context.CancelFunc // set before any call arrives

	mu      sync.Mutex
	used    int64 // by the jobs, as estimated
	calls   int
	drained chan struct{} // not nil once draining; signals that no call is left
}

func newService(threads int, memory int64, log *slog.Logger, registerer prometheus.Registerer) *service {
	s := &service{threads: semaphore.NewWeighted(int64(threads)), memory: memory, log: log}
	s.inputs.Limit = min(maxIdleInputBytes, memory/16)
	s.jobs.Limit, s.jobs.Expiry = maxIdleJobs, jobExpiry
	s.jobs.Evicted = func(j *preparedJob) {
		j.releaseInput()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.used -= j.memory
	}
	metrics := promauto.With(registerer)
	s.busy = metrics.NewGauge(prometheus.GaugeOpts{Name: "graphspace_busy_threads", Help: "Threads that are computing a shard."})
	s.seconds = metrics.NewHistogram(prometheus.HistogramOpts{
		Name: "graphspace_shard_seconds", Help: "Time taken by the shards computed.", Buckets: prometheus.ExponentialBuckets(0.001, 4, 12),
	})
	metrics.NewGaugeFunc(prometheus.GaugeOpts{Name: "graphspace_job_memory_bytes", Help: "Estimated memory of the jobs loaded."},
		func() float64 { return float64(s.memoryUsed()) })
	return s
}

// enter counts a call, unless the worker is draining.
func (s *service) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.drained != nil {
		return false
	}
	s.calls++
	return true
}

func (s *service) exit() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls--
	if s.calls == 0 {
		cluster.Signal(s.drained)
	}
}

// drain takes no more shards, and waits a while for those under way.
func (s *service) drain() {
	s.mu.Lock()
	drained, calls := make(chan struct{}, 1), s.calls
	s.drained = drained
	s.mu.Unlock()
	s.log.Info("draining", "shards", calls)
	if calls > 0 {
		select {
		case <-drained:
		case <-time.After(cluster.DrainTimeout):
		}
	}
}

func (s *service) memoryUsed() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.used
}

// occupy counts one more thread on the job, and evicts idle jobs to make room.
// The coordinator sees to it that those at work fit.
func (s *service) occupy(j *preparedJob, need shard.Memory) (vacate func()) {
	s.mu.Lock()
	j.threads++
	growth := max(need.Process+j.threads*need.Thread-j.memory, 0)
	j.memory, s.used = j.memory+growth, s.used+growth
	s.mu.Unlock()
	for evicted := true; evicted && s.memoryUsed() > s.memory; {
		evicted = s.jobs.Shrink()
	}
	s.busy.Inc()
	return func() {
		s.busy.Dec()
		s.mu.Lock()
		defer s.mu.Unlock()
		j.threads--
	}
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
	if version := task.GetWork().GetVersion(); version != shard.Protocol {
		return status.Errorf(codes.FailedPrecondition, "the job is of version %d, and this worker of version %d", version, shard.Protocol)
	}
	// Before the first heartbeat, so that the shard is not blamed for the loss.
	if !s.enter() {
		return cluster.Stopping(cluster.Worker)
	}
	defer s.exit()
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
	job, release, err := s.jobs.Get(ctx, key, func() (*preparedJob, int64, error) {
		job, err := s.prepare(ctx, task.GetWork(), call)
		return &job, 1, err
	})
	if err != nil {
		return err
	}
	defer release()
	call.hasInput.Store(true)
	tile, began := wire.ToShard(task), time.Now()
	defer s.occupy(job, job.Memory(tile))()
	partial, err := job.Compute(ctx, tile, nil)
	if err != nil {
		return err
	}
	s.seconds.Observe(time.Since(began).Seconds())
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
	call.hasInput.Store(true)
	call.beat()
	job.releaseInput = release
	fit, err := shard.NewFit(context.WithoutCancel(ctx), in, settings, shard.Testing, 1)
	if err == nil {
		job.Job, err = shard.NewJob(fit, settings)
	}
	return job, err
}

// memoryOf estimates an input's bytes. Those received stand in for a model's and its covariates'.
func memoryOf(in shard.Input, received int64) int64 {
	g := in.Graph
	bytes := int64(4*(len(g.Offsets)+len(g.Targets)+len(in.Blocks)) + 8*len(g.Weights) + len(in.Sides))
	if in.Model != nil || in.Attributes != nil || in.Distances != nil {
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

func (s *service) Dismiss(context.Context, *pb.DismissRequest) (*pb.DismissResponse, error) {
	s.log.Info("dismissed by the coordinator")
	s.dismiss()
	return new(pb.DismissResponse), nil
}

func jobKey(work *pb.Work) (string, error) {
	key, err := proto.MarshalOptions{Deterministic: true}.Marshal(work)
	return string(key), err
}
