package coordinator

import (
	"context"
	"errors"
	"io/fs"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/graphspace/graphspace/internal/jobdir"
	"github.com/graphspace/graphspace/internal/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

func (s *service) DiagnoseJob(ctx context.Context, req *pb.DiagnoseJobRequest) (*pb.DiagnoseJobResponse, error) {
	j, err := s.jobs.find(req.GetId())
	if err != nil {
		return nil, err
	}
	if j.current().GetState() != pb.JobState_JOB_STATE_SUCCEEDED {
		return nil, status.Errorf(codes.FailedPrecondition, "job %s has no result", j.id)
	}
	reply := &pb.DiagnoseJobResponse{Settings: wire.FromSettings(j.dir.Job.Settings), InputDigest: j.dir.Job.InputDigest}
	switch err := s.jobs.diagnose(ctx, j, reply); {
	case errors.Is(err, jobdir.ErrVersion):
		reply.Reason = "the job was run by a release whose algorithms differ"
	case errors.Is(err, fs.ErrNotExist):
		reply.Reason = "the coordinator no longer has the job's graph"
	case jobdir.Lost(err):
		reply.Reason = "the coordinator's copy of the job's graph is damaged"
	case err != nil:
		return nil, err
	}
	return reply, nil
}

// diagnose takes its turn for memory as a running job does.
func (r *registry) diagnose(ctx context.Context, j *job, reply *pb.DiagnoseJobResponse) error {
	if err := j.dir.CheckVersion(); err != nil {
		return err
	}
	const held = 8 // the samples that it holds at once, against a running job's memory
	run := r.runner.newRun(j, held*inputSize(j.dir), nil)
	if !run.admitted {
		if err := run.budget.Acquire(ctx, run.weight); err != nil {
			return err
		}
	}
	defer run.budget.Release(run.weight)
	return r.runner.search(ctx, func(threads int) error {
		experiment, err := j.dir.Prepare()
		if err != nil {
			return err
		}
		in := experiment.Job.Input
		reply.Given, reply.GraphDigest = wire.FromGiven(in), in.Graph.Digest()
		diagnosis, err := experiment.Diagnose(ctx, threads)
		if err == nil {
			reply.Diagnosis = wire.FromDiagnosis(diagnosis)
		}
		return err
	})
}
