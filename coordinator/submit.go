package coordinator

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/jobdir"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

const maxNotes = 64 << 10

// submission is a request whose input has yet to be read.
type submission struct {
	id          string
	request     *gof.Request
	input       input // only its digest, if it was uploaded
	fingerprint string
}

// prepare decodes the input, and does any search for the fit that the client has left undone.
// It replaces an input that it had to sort or fit, so that no worker does that again.
func (s *submission) prepare(ctx context.Context, r *runner) (*gof.Experiment, error) {
	var sorted bool
	request, err := onCore(ctx, r.cores, func() (_ *gof.Request, err error) {
		s.request.Input, sorted, err = wire.ReadUpload(s.input.reader())
		return s.request, err
	})
	if err != nil {
		return nil, err
	}
	came := request.Input.Fitted
	if request.Input.NeedsSearch(request.Settings) {
		err := r.search(ctx, func(threads int) error {
			r.dispatcher.log.Info("fitting", "job", s.id, "model", request.Settings.Model, "threads", threads)
			return request.Fit(ctx, threads)
		})
		if err != nil {
			return nil, err
		}
	}
	return onCore(ctx, r.cores, func() (*gof.Experiment, error) {
		experiment, err := request.Prepare()
		if err == nil && (!sorted || experiment.Job.Input.Fitted != came) {
			s.input, err = encode(experiment.Job.Input)
		}
		return experiment, err
	})
}

func newSubmission(req *pb.SubmitJobRequest) (s submission, err error) {
	if len(strings.Join(req.GetNotes(), "\n")) > maxNotes {
		return s, graph.Invalidf("the notes are over the limit of %v", cluster.Size(maxNotes))
	}
	if s.request, err = wire.ToRequest(req); err != nil {
		return s, err
	}
	switch source := req.GetSource().(type) {
	case *pb.SubmitJobRequest_Input:
		s.input, err = inMemory(wire.OnePart(source.Input))
	case *pb.SubmitJobRequest_InputDigest:
		s.input.digest = source.InputDigest
	default:
		err = graph.Invalidf("the request has neither input nor input_digest")
	}
	if err != nil {
		return s, err
	}
	rest, err := proto.MarshalOptions{Deterministic: true}.Marshal(wire.FromRequest(s.request))
	s.id, s.fingerprint = idFor(req.GetIdempotencyKey()), fmt.Sprintf("%x", sha256.Sum256(append(rest, s.input.digest...)))
	return s, err
}

// submit returns the request's job, which it stores and starts unless it has it already.
func (r *registry) submit(ctx context.Context, req *pb.SubmitJobRequest) (*job, error) {
	s, err := newSubmission(req)
	if err != nil {
		return nil, err
	}
	// With a key, the work goes on if its caller leaves: a repeated call may be waiting for it.
	if req.GetIdempotencyKey() != "" {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.life, cancel)()
	found, err, _ := r.creating.Do(s.id, func() (any, error) {
		if j, err := r.find(s.id); err == nil {
			return j, nil
		}
		return r.create(ctx, &s)
	})
	if err != nil {
		return nil, err
	}
	j := found.(*job)
	if j.dir.Job.Labels[requestLabel] != s.fingerprint {
		return nil, status.Errorf(codes.AlreadyExists, "the idempotency key belongs to job %s, which is another test; use a new key", j.id)
	}
	return j, nil
}

func (r *registry) create(ctx context.Context, s *submission) (j *job, err error) {
	if err := r.admit(); err != nil {
		return nil, err
	}
	defer r.running.Done()
	var size int64
	defer func() {
		if j == nil {
			r.withdraw(size)
		}
	}()
	if s.input.data == nil {
		var release func()
		if s.input, release, err = r.uploads.open(ctx, s.input.digest); err != nil {
			return nil, err
		}
		defer release()
	}
	if err := r.uploads.checkSize(s.input.size); err != nil {
		return nil, err
	}
	if s.input.size > alwaysSmall {
		if err := r.runner.submitted.Acquire(ctx, s.input.size); err != nil {
			return nil, err
		}
		defer r.runner.submitted.Release(s.input.size)
	}
	experiment, err := s.prepare(ctx, r.runner)
	if err != nil {
		return nil, err
	}
	need := diskNeed(s.input.size, experiment.Job.Settings())
	if err := r.quota.reserve(need); err != nil {
		return nil, err
	}
	size = need
	if j, err = r.store(s, experiment.Request()); err != nil {
		return nil, err
	}
	r.cfg.Log.Info("job submitted", "job", j.id, "model", j.dir.Job.Settings.Model, "bytes", s.input.size)
	r.mu.Lock()
	defer r.mu.Unlock()
	j.size, r.jobs[j.id] = size, j
	r.start(j, experiment)
	return j, nil
}

// admit counts a submission as an unfinished job, and as work that stop waits for.
func (r *registry) admit() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.life.Err() != nil {
		return cluster.Stopping(cluster.Coordinator)
	}
	if r.unfinished >= r.cfg.MaxJobs {
		return status.Errorf(codes.ResourceExhausted, "the coordinator has %d unfinished jobs, which is its --max-jobs; "+
			"wait for one to end, or cancel one", r.unfinished)
	}
	r.unfinished++
	r.running.Add(1)
	return nil
}

func (r *registry) withdraw(reserved int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unfinished--
	r.quota.used.Add(-reserved)
	cluster.Signal(r.settled)
}

func (r *registry) store(s *submission, full gof.Request) (*job, error) {
	g, settings := full.Input.Graph, full.Settings
	summary, err := protojson.Marshal(&pb.Job{
		Model: settings.Model, Nodes: uint32(g.Nodes()), Edges: float64(g.Edges()), Samples: uint32(settings.Samples), CreateTime: timestamppb.Now(),
	})
	if err != nil {
		return nil, err
	}
	create := jobdir.CreateTemporary
	if r.runner.resumable {
		create = jobdir.Create
	}
	dir, err := create(r.state.path(s.id), jobdir.Job{
		InputDigest: s.input.digest, Settings: settings, Notes: full.Notes, Alpha: full.Alpha, Tail: full.Tail,
		Labels: map[string]string{summaryLabel: string(summary), requestLabel: s.fingerprint},
	}, s.input.write)
	if err != nil {
		return nil, noRoom(err)
	}
	return newJob(s.id, dir)
}

// diskNeed estimates the disk that a job takes at most: its input, its values
// both as shards and as a result, and the blocks of some hundred small files.
func diskNeed(inputSize int64, s shard.Settings) int64 {
	columns := len(s.Statistics) + 4
	if s.Refit {
		columns += len(s.Statistics)
	}
	return inputSize + 16*int64(s.Samples)*int64(columns) + 256*blockSize
}
