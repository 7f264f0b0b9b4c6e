package coordinator

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

const (
	maxPage = 500
	// watchInterval is the least time between states, the last one apart.
	watchInterval = 100 * time.Millisecond
)

var pageToken = regexp.MustCompile(`^(\d{20}-[0-9a-f]+)?$`)

// service answers clients.
type service struct {
	pb.UnimplementedCoordinatorServiceServer
	jobs       *registry
	dispatcher *dispatcher
}

func (s *service) Upload(stream pb.CoordinatorService_UploadServer) error {
	digest, err := s.jobs.uploads.put(stream)
	if err != nil {
		return err
	}
	return stream.SendAndClose(&pb.UploadResponse{InputDigest: digest})
}

func (s *service) SubmitJob(ctx context.Context, req *pb.SubmitJobRequest) (*pb.SubmitJobResponse, error) {
	j, err := s.jobs.submit(ctx, req)
	if err != nil && s.jobs.life.Err() != nil {
		return nil, cluster.Stopping(cluster.Coordinator)
	} else if err != nil {
		return nil, err
	}
	return &pb.SubmitJobResponse{Job: j.current()}, nil
}

func (s *service) GetJob(_ context.Context, req *pb.GetJobRequest) (*pb.GetJobResponse, error) {
	j, err := s.jobs.find(req.GetId())
	if err != nil {
		return nil, err
	}
	return &pb.GetJobResponse{Job: j.current()}, nil
}

// ListJobs takes the place of a page's last job as its token, so jobs that come
// or go between pages do not shift the others.
func (s *service) ListJobs(_ context.Context, req *pb.ListJobsRequest) (*pb.ListJobsResponse, error) {
	after := req.GetPageToken()
	if !pageToken.MatchString(after) {
		return nil, graph.Invalidf("%.80q is not a page token", after)
	}
	states := make(map[string]*pb.Job) // by place
	for _, j := range s.jobs.all() {
		state := j.current()
		if place := fmt.Sprintf("%020d-%s", state.GetCreateTime().AsTime().UnixNano(), j.id); after == "" || place < after {
			states[place] = state
		}
	}
	places, reply := slices.Sorted(maps.Keys(states)), new(pb.ListJobsResponse)
	slices.Reverse(places)
	if size := int(min(cmp.Or(req.GetPageSize(), maxPage), maxPage)); len(places) > size {
		places, reply.NextPageToken = places[:size], places[size-1]
	}
	for _, place := range places {
		reply.Jobs = append(reply.Jobs, states[place])
	}
	return reply, nil
}

func (s *service) WatchJob(req *pb.WatchJobRequest, stream pb.CoordinatorService_WatchJobServer) error {
	j, err := s.jobs.find(req.GetId())
	if err != nil {
		return err
	}
	for ctx := stream.Context(); ; {
		state, changed := j.watch()
		if err := stream.Send(&pb.WatchJobResponse{Event: &pb.WatchJobResponse_Job{Job: state}}); err != nil {
			return err
		}
		if hasEnded(state) {
			return s.deliver(j, stream)
		}
		select {
		case <-time.After(watchInterval):
		case <-j.ended:
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// deliver sends the result from the disk, so that an ended job takes little memory.
func (s *service) deliver(j *job, stream pb.CoordinatorService_WatchJobServer) error {
	if err := errorOf(j.current()); err != nil {
		s.jobs.deliver(j)
		return err
	}
	result, err := onCore(stream.Context(), s.jobs.runner.cores, j.dir.Result)
	if err != nil {
		if _, deleted := s.jobs.find(j.id); deleted != nil || stream.Context().Err() != nil {
			return cmp.Or(deleted, err)
		}
		return status.Errorf(codes.DataLoss, "the result of job %s is lost, so delete it and submit it again: %v", j.id, err)
	}
	for _, event := range wire.ResultEvents(result) {
		if err := stream.Send(event); err != nil {
			return err
		}
	}
	s.jobs.deliver(j)
	return nil
}

func (s *service) CancelJob(ctx context.Context, req *pb.CancelJobRequest) (*pb.CancelJobResponse, error) {
	j, err := s.jobs.find(req.GetId())
	if err != nil {
		return nil, err
	}
	j.cancel(errCancelled)
	select {
	case <-j.stopped:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if state := j.current(); hasEnded(state) {
		return &pb.CancelJobResponse{Job: state}, nil
	}
	return nil, cluster.Stopping(cluster.Coordinator)
}

func (s *service) DeleteJob(_ context.Context, req *pb.DeleteJobRequest) (*pb.DeleteJobResponse, error) {
	j, err := s.jobs.find(req.GetId())
	if err != nil {
		return nil, err
	}
	if !hasEnded(j.current()) {
		return nil, status.Errorf(codes.FailedPrecondition, "job %s has not ended; cancel it first", j.id)
	}
	return new(pb.DeleteJobResponse), s.jobs.delete(j)
}

func (s *service) ListWorkers(context.Context, *pb.ListWorkersRequest) (*pb.ListWorkersResponse, error) {
	return &pb.ListWorkersResponse{Workers: s.dispatcher.workers()}, nil
}
