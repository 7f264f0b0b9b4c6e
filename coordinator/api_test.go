package coordinator_test

import (
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// outsider knows only the schema, and has gRPC's default settings.
type outsider struct {
	t    *testing.T
	conn *grpc.ClientConn
	api  pb.CoordinatorServiceClient
}

func (c *testCluster) outsider() outsider {
	conn, err := grpc.NewClient(c.Addresses().Listen.String(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	check(c.t, err)
	c.t.Cleanup(func() { check(c.t, conn.Close()) })
	return outsider{c.t, conn, pb.NewCoordinatorServiceClient(conn)}
}

func (o outsider) upload(parts ...*pb.Input) (string, error) {
	stream, err := o.api.Upload(o.t.Context())
	check(o.t, err)
	for _, part := range parts {
		_ = stream.Send(&pb.UploadRequest{Part: part}) // the reply has the error
	}
	reply, err := stream.CloseAndRecv()
	return reply.GetInputDigest(), err
}

func (o outsider) test(req *pb.SubmitJobRequest) (*pb.TestResult, error) {
	submitted, err := o.api.SubmitJob(o.t.Context(), req)
	if err != nil {
		return nil, err
	}
	return o.watch(submitted.GetJob().GetId())
}

func (o outsider) watch(id string) (result *pb.TestResult, err error) {
	stream, err := o.api.WatchJob(o.t.Context(), &pb.WatchJobRequest{Id: id})
	for err == nil {
		var reply *pb.WatchJobResponse
		if reply, err = stream.Recv(); err == nil {
			result = reply.GetResult()
		}
	}
	if errors.Is(err, io.EOF) {
		return result, nil
	}
	return nil, err
}

func edgeList(sources, targets []uint32) *pb.Input {
	return &pb.Input{Graph: &pb.Graph{Directed: true, Multi: true, Loops: true, Sources: sources, Targets: targets}}
}

func inline(in *pb.Input, settings *pb.Settings) *pb.SubmitJobRequest {
	return &pb.SubmitJobRequest{Source: &pb.SubmitJobRequest_Input{Input: in}, Settings: settings}
}

func byDigest(digest string) *pb.SubmitJobRequest {
	return &pb.SubmitJobRequest{Source: &pb.SubmitJobRequest_InputDigest{InputDigest: digest}, Settings: &pb.Settings{Model: "er"}}
}

func TestOutsideClient(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	c.addWorker(1)
	o := c.outsider()
	got, err := o.test(inline(edgeList([]uint32{0, 0, 1, 2, 2}, []uint32{1, 1, 2, 2, 0}), &pb.Settings{Model: "er"}))
	check(t, err)
	if got.GetSamples() != 999 || got.GetSeed() != 1 || got.GetAlpha() != 0.01 {
		t.Errorf("the defaults are %d samples, seed %v and level %v", got.GetSamples(), got.GetSeed(), got.GetAlpha())
	}
	if off := got.GetStatistics()[0].GetObserved().GetValue() - 4096.0/6561; off*off > 1e-24 {
		t.Errorf("EDEV is off by %g", off)
	}

	digest, err := o.upload(edgeList([]uint32{2, 0, 2}, []uint32{0, 1, 2}), edgeList([]uint32{1, 0}, []uint32{2, 1}))
	check(t, err)
	if again, err := o.test(byDigest(digest)); err != nil || !proto.Equal(again, got) {
		t.Errorf("the same edges, uploaded in another order, give another result (error %v)", err)
	}
	jobs, err := c.client.Jobs(t.Context())
	check(t, err)
	first, err := c.client.Diagnose(t.Context(), jobs[1].GetId())
	check(t, err)
	if second, err := c.client.Diagnose(t.Context(), jobs[0].GetId()); second.GetInputDigest() != first.GetInputDigest() {
		t.Errorf("they were not stored sorted (error %v)", err)
	}

	mirror, err := grpc_reflection_v1.NewServerReflectionClient(o.conn).ServerReflectionInfo(t.Context())
	check(t, err)
	check(t, mirror.Send(&grpc_reflection_v1.ServerReflectionRequest{
		MessageRequest: &grpc_reflection_v1.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: "graphspace.v1.CoordinatorService"},
	}))
	if reply, err := mirror.Recv(); err != nil || reply.GetFileDescriptorResponse() == nil {
		t.Errorf("reflection gave %v, %v", reply, err)
	}
}

func TestUploadIsStoredUnderTheDigestOfItsParts(t *testing.T) {
	o := startCluster(t, coordinator.Config{}).outsider()
	in := shard.Input{Graph: randomNetwork(t, 1000, 40_000, multigraph).Graph}
	parts, err := wire.FromInput(in)
	check(t, err)
	want, err := wire.Digest(in)
	check(t, err)
	if got, err := o.upload(slices.Collect(iter.Seq[*pb.Input](parts))...); got != want {
		t.Errorf("the digest is %s, not %s (error %v)", got, want, err)
	}
}

func TestBadRequestsAreRefusedWithoutWorkers(t *testing.T) {
	o := startCluster(t, coordinator.Config{}).outsider()
	in := edgeList([]uint32{0, 1}, []uint32{1, 2})
	for text, req := range map[string]*pb.SubmitJobRequest{
		"neither input":  {},
		"notes":          {Notes: []string{strings.Repeat("x", 65<<10)}},
		"no graph":       inline(nil, nil),
		"400000000":      inline(&pb.Input{Graph: &pb.Graph{Nodes: 400_000_000}}, &pb.Settings{Model: "er"}),
		"model":          inline(in, nil),
		"no-such-model":  inline(in, &pb.Settings{Model: "no-such-model"}),
		"no-such-stat":   inline(in, &pb.Settings{Model: "er", Statistics: []string{"no-such-stat"}}),
		"samples":        inline(in, &pb.Settings{Model: "er", Samples: 1 << 50}),
		"references":     inline(in, &pb.Settings{Model: "er", Method: pb.Method_METHOD_MONTE_CARLO, References: 1 << 50}),
		"seed":           inline(in, &pb.Settings{Model: "er", Seed: proto.Uint64(1 << 60)}),
		"unknown method": inline(in, &pb.Settings{Model: "er", Method: 9}),
		"block":          inline(&pb.Input{Graph: in.GetGraph(), Blocks: []uint32{0}}, &pb.Settings{Model: "sbm"}),
	} {
		_, err := o.test(req)
		wantError(t, err, codes.InvalidArgument, text)
	}
	_, err := o.test(byDigest("../unknown"))
	wantError(t, err, codes.NotFound, "upload it again")
	_, err = o.upload()
	wantError(t, err, codes.InvalidArgument, "no parts")
}

func TestSubmitIsIdempotent(t *testing.T) {
	c := startCluster(t, coordinator.Config{State: t.TempDir(), MaxJobs: 2})
	tr, ids := smallTrial(t), make(chan string)
	submit := func() {
		job, err := c.client.Submit(t.Context(), tr.request, "../key")
		if err != nil {
			t.Error(err)
		}
		ids <- job.GetId()
	}
	for range 8 {
		go submit()
	}
	id := <-ids
	for i := range 8 {
		if i == 7 {
			c.stop()
			c.boot()
			go submit()
		}
		if again := <-ids; again != id {
			t.Errorf("one key gave the jobs %s and %s", id, again)
		}
	}
	other := *tr.request
	other.Settings.Seed++
	_, err := c.client.Submit(t.Context(), &other, "../key")
	wantError(t, err, codes.AlreadyExists, id)
	if job, err := c.client.Submit(t.Context(), tr.request, ""); err != nil || job.GetId() == id {
		t.Errorf("the same test without a key gave %v, %v", job, err)
	}
	_, err = c.client.Submit(t.Context(), tr.request, "")
	wantError(t, err, codes.ResourceExhausted, "`max-jobs`")
}

func TestJobsAreListedInPages(t *testing.T) {
	c := startCluster(t, coordinator.Config{})
	var want, got []string
	for range 5 {
		job, err := c.client.Submit(t.Context(), smallTrial(t).request, "")
		check(t, err)
		want = slices.Insert(want, 0, job.GetId())
	}
	api, req := c.outsider().api, &pb.ListJobsRequest{PageSize: 2}
	for range 3 {
		page, err := api.ListJobs(t.Context(), req)
		check(t, err)
		for _, job := range page.GetJobs() {
			got = append(got, job.GetId())
		}
		req.PageToken = page.GetNextPageToken()
	}
	if !slices.Equal(got, want) || req.GetPageToken() != "" {
		t.Errorf("listed %v and then %q, want %v", got, req.GetPageToken(), want)
	}
	_, err := api.ListJobs(t.Context(), &pb.ListJobsRequest{PageToken: "2"})
	wantError(t, err, codes.InvalidArgument, "page token")
}

func TestInputSizeIsLimited(t *testing.T) {
	o := startCluster(t, coordinator.Config{MaxInput: 1000}).outsider()
	part := edgeList(make([]uint32, 300), make([]uint32, 300))
	_, err := o.upload(part, part)
	wantError(t, err, codes.ResourceExhausted, "--max-input of 1000 bytes")
	_, err = o.test(inline(edgeList(make([]uint32, 600), make([]uint32, 600)), nil))
	wantError(t, err, codes.ResourceExhausted, "--max-input")
	_, err = o.upload(part)
	check(t, err)
}
