package coordinator_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/coordinator"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// outsider knows only the schema, and has gRPC's default settings.
type outsider struct {
	t    *testing.T
	conn *grpc.ClientConn
	api  pb.CoordinatorServiceClient
}

func (c *testCluster) outsider() outsider {
	conn, err := grpc.NewClient(c.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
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

func (o outsider) test(req *pb.TestRequest) (result *pb.TestResult, err error) {
	stream, err := o.api.Test(o.t.Context(), req)
	for err == nil {
		var reply *pb.TestResponse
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

func inline(in *pb.Input, settings *pb.Settings) *pb.TestRequest {
	return &pb.TestRequest{Source: &pb.TestRequest_Input{Input: in}, Settings: settings}
}

func byDigest(digest string) *pb.TestRequest {
	return &pb.TestRequest{Source: &pb.TestRequest_InputDigest{InputDigest: digest}, Settings: &pb.Settings{Model: "er"}}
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

	mirror, err := grpc_reflection_v1.NewServerReflectionClient(o.conn).ServerReflectionInfo(t.Context())
	check(t, err)
	check(t, mirror.Send(&grpc_reflection_v1.ServerReflectionRequest{
		MessageRequest: &grpc_reflection_v1.ServerReflectionRequest_FileContainingSymbol{FileContainingSymbol: "graphspace.v1.CoordinatorService"},
	}))
	if reply, err := mirror.Recv(); err != nil || reply.GetFileDescriptorResponse() == nil {
		t.Errorf("reflection gave %v, %v", reply, err)
	}
}

func TestBadRequestsAreRefusedWithoutWorkers(t *testing.T) {
	o := startCluster(t, coordinator.Config{}).outsider()
	in := edgeList([]uint32{0, 1}, []uint32{1, 2})
	for text, req := range map[string]*pb.TestRequest{
		"neither input":  {},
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

func TestStateIsBoundedAndLeavesOtherFilesAlone(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "graphspace-input-1"), nil, 0o600))
	c := startCluster(t, coordinator.Config{State: dir, StateLimit: 1000})
	o := c.outsider()
	// Each takes a little over 400 bytes, so two fit.
	part := func(node uint32) *pb.Input { return edgeList(make([]uint32, 200), slices.Repeat([]uint32{node}, 200)) }
	upload := func(node uint32) string {
		digest, err := o.upload(part(node))
		check(t, err)
		return digest
	}
	inUse := upload(1)
	if upload(1) != inUse {
		t.Error("the same parts gave two digests")
	}
	waiting, err := o.api.Test(t.Context(), byDigest(inUse))
	check(t, err)
	_, err = waiting.Recv()
	check(t, err)
	evicted, kept := upload(2), upload(3)
	_, err = o.test(byDigest(evicted))
	wantError(t, err, codes.NotFound, "upload it again")

	c.addWorker(1)
	_, err = o.test(byDigest(kept))
	check(t, err)
	for err == nil {
		_, err = waiting.Recv()
	}
	if !errors.Is(err, io.EOF) {
		t.Errorf("the test whose input was the oldest ended with %v", err)
	}
	_, err = o.upload(part(4), part(5), part(6))
	wantError(t, err, codes.ResourceExhausted, "1000 bytes")
	upload(7)

	c.stop()
	if files, err := os.ReadDir(dir); err != nil || len(files) != 1 || files[0].Name() != "graphspace-input-1" {
		t.Errorf("the directory holds %v, %v", files, err)
	}
}
