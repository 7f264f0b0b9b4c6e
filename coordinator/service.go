package coordinator

import (
	"context"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// maxJobs bounds the jobs that run at once, since each holds its graph in
// memory here and on every worker. Others wait their turn.
const maxJobs = 32

// service answers clients.
type service struct {
	pb.UnimplementedCoordinatorServiceServer
	store      *store
	dispatcher *dispatcher
	jobs       *semaphore.Weighted
	// cores bounds the goroutines that compute: too many starve gossip.
	cores *semaphore.Weighted
}

func newService(store *store, dispatcher *dispatcher) *service {
	return &service{
		store:      store,
		dispatcher: dispatcher,
		jobs:       semaphore.NewWeighted(maxJobs),
		cores:      semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))),
	}
}

func (s *service) Upload(stream pb.CoordinatorService_UploadServer) error {
	digest, err := s.store.put(stream.Context(), func() (*pb.Input, error) {
		req, err := stream.Recv()
		return req.GetPart(), err
	})
	if err != nil {
		return err
	}
	return stream.SendAndClose(&pb.UploadResponse{InputDigest: digest})
}

func (s *service) Test(req *pb.TestRequest, stream pb.CoordinatorService_TestServer) error {
	request, err := wire.ToRequest(req)
	if err != nil {
		return err
	}
	in, release, err := s.open(stream.Context(), req)
	if err != nil {
		return err
	}
	defer release()
	result, err := s.run(stream.Context(), request, in, client{stream})
	if err != nil {
		return err
	}
	for _, event := range wire.ResultEvents(result) {
		if err := stream.Send(event); err != nil {
			return err
		}
	}
	return nil
}

func (s *service) open(ctx context.Context, req *pb.TestRequest) (in input, release func(), err error) {
	switch source := req.GetSource().(type) {
	case *pb.TestRequest_Input:
		in, err = inlineInput(source.Input)
		return in, func() {}, err
	case *pb.TestRequest_InputDigest:
		return s.store.open(ctx, source.InputDigest)
	}
	return input{}, nil, graph.Invalidf("the request has neither input nor input_digest")
}

func (s *service) run(ctx context.Context, request *gof.Request, in input, to client) (*gof.Result, error) {
	if !s.jobs.TryAcquire(1) {
		to.notice("the coordinator is running as many tests as it can; waiting for one to end")
		if err := s.jobs.Acquire(ctx, 1); err != nil {
			return nil, err
		}
	}
	defer s.jobs.Release(1)

	experiment, err := onCore(ctx, s.cores, func() (_ *gof.Experiment, err error) {
		if request.Input, err = wire.ReadInput(in.reader()); err != nil {
			return nil, err
		}
		return request.Prepare()
	})
	if err != nil {
		return nil, err
	}
	tally, err := s.dispatcher.run(ctx, experiment.Job, in, to)
	if err != nil {
		return nil, err
	}
	return onCore(ctx, s.cores, func() (*gof.Result, error) { return experiment.Conclude(tally) })
}

func onCore[T any](ctx context.Context, cores *semaphore.Weighted, compute func() (*T, error)) (*T, error) {
	if err := cores.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer cores.Release(1)
	return compute()
}

// client tells a caller how its test is going. It ignores errors: a send that
// fails also ends the call's context, which stops the job.
type client struct {
	stream pb.CoordinatorService_TestServer
}

func (c client) notice(text string) {
	_ = c.stream.Send(&pb.TestResponse{Event: &pb.TestResponse_Notice{Notice: text}})
}

func (c client) progress(done, total int64) {
	_ = c.stream.Send(&pb.TestResponse{Event: &pb.TestResponse_Progress{Progress: &pb.Progress{Done: done, Total: total}}})
}
