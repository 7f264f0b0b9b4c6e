package coordinator

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/jobdir"
	"github.com/graphspace/graphspace/pkg/shard"
	"github.com/graphspace/graphspace/pkg/wire"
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

func newSubmission(req *pb.SubmitJobRequest) (s submission, err error) {
	if len(strings.Join(req.GetNotes(), "\n")) > maxNotes {
		return s, graph.Invalidf("the notes are over the limit of %v", cluster.Size(maxNotes))
	}
	if s.request, err = wire.ToRequest(req); err != nil {
		return s, err
	}
	switch source := req.GetSource().(type) {
	case *pb.SubmitJobRequest_Input:
		s.input, err = inlineInput(source.Input)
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
func (r *registry) submit(req *pb.SubmitJobRequest) (*job, error) {
	s, err := newSubmission(req)
	if err != nil {
		return nil, err
	}
	found, err, _ := r.creating.Do(s.id, func() (any, error) {
		if j, err := r.find(s.id); err == nil {
			return j, nil
		}
		return r.create(s)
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

// create goes on if its caller leaves, since a repeated call may be waiting for it.
func (r *registry) create(s submission) (j *job, err error) {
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
		if s.input, release, err = r.uploads.open(r.life, s.input.digest); err != nil {
			return nil, err
		}
		defer release()
	}
	if err := r.uploads.checkSize(s.input.size); err != nil {
		return nil, err
	}
	experiment, err := onCore(r.life, r.runner.cores, func() (_ *gof.Experiment, err error) {
		if s.request.Input, err = wire.ReadInput(s.input.reader()); err != nil {
			return nil, err
		}
		return s.request.Prepare()
	})
	if err != nil {
		return nil, err
	}
	need := diskNeed(s.input.size, experiment.Job.Settings())
	if err := r.quota.reserve(need); err != nil {
		return nil, err
	}
	size = need
	if j, err = r.store(s, experiment.Job.Settings()); err != nil {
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

func (r *registry) store(s submission, settings shard.Settings) (*job, error) {
	g := s.request.Input.Graph
	summary, err := protojson.Marshal(&pb.Job{
		Model: settings.Model, Nodes: uint32(g.Nodes()), Edges: float64(g.Edges()), Samples: uint32(settings.Samples), CreateTime: timestamppb.Now(),
	})
	if err != nil {
		return nil, err
	}
	dir, err := jobdir.Create(r.state.path(s.id), jobdir.Job{
		InputDigest: s.input.digest, Settings: settings, Notes: s.request.Notes,
		Alpha: cmp.Or(s.request.Alpha, gof.DefaultAlpha), Tail: cmp.Or(s.request.Tail, gof.Both),
		Labels: map[string]string{summaryLabel: string(summary), requestLabel: s.fingerprint},
	}, s.input.reader())
	if err != nil {
		return nil, noRoom(err)
	}
	return newJob(s.id, dir)
}

// diskNeed estimates the disk that a job takes at most: its input, its values
// both as shards and as a result, and the blocks of some hundred small files.
func diskNeed(inputSize int64, s shard.Settings) int64 {
	return inputSize + 16*int64(s.Samples)*int64(len(s.Statistics)+4) + 256*blockSize
}
