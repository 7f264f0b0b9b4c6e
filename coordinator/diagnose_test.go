package coordinator_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

func (c *testCluster) inputFile(id string) string {
	c.t.Helper()
	paths, err := filepath.Glob(c.file(id, "input-*"))
	if err != nil || len(paths) != 1 {
		c.t.Fatalf("job %s has the inputs %v: %v", id, paths, err)
	}
	return paths[0]
}

func (c *testCluster) finished(tr trial) (id string) {
	c.t.Helper()
	r := c.start(c.t.Context(), tr)
	check(c.t, <-r.done)
	return r.id(c.t)
}

func (c *testCluster) wantNoDiagnosis(id, reason string) {
	c.t.Helper()
	reply, err := c.client.Diagnose(c.t.Context(), id)
	check(c.t, err)
	if reply.GetDiagnosis() != nil || !strings.Contains(reply.GetReason(), reason) || reply.GetSettings().GetModel() == "" {
		c.t.Errorf("the reason is %q, and the settings %v", reply.GetReason(), reply.GetSettings())
	}
}

func TestDiagnosisIsTheLocalOneAfterARestart(t *testing.T) {
	c := startCluster(t, coordinator.Config{State: t.TempDir()})
	tr, ctx := smallTrial(t), t.Context()
	job, err := c.client.Submit(ctx, tr.request, "")
	check(t, err)
	id := job.GetId()
	_, err = c.client.Diagnose(ctx, id)
	wantError(t, err, codes.FailedPrecondition, "has no result")
	_, err = c.client.Diagnose(ctx, "nothing")
	wantError(t, err, codes.NotFound, "no job")
	c.addWorker(1)
	check(t, tr.compare(c.client.Watch(ctx, id, nil)))
	c.stop()
	c.boot()

	experiment, err := tr.request.Prepare()
	check(t, err)
	want, err := experiment.Diagnose(ctx, 2)
	check(t, err)
	digest, err := wire.Digest(tr.request.Input)
	check(t, err)
	reply, err := c.client.Diagnose(ctx, id)
	check(t, err)
	if got, err := wire.ToDiagnosis(reply.GetDiagnosis()); !reflect.DeepEqual(got, want) || reply.GetInputDigest() != digest {
		t.Errorf("the diagnosis or the digest differs from the local one: %v", err)
	}
	check(t, os.Truncate(c.inputFile(id), 10))
	c.wantNoDiagnosis(id, "damaged")
}

func TestGraphsOfEndedJobsGiveWay(t *testing.T) {
	// An eighth of the limit holds one of these graphs, and not two.
	c := startCluster(t, coordinator.Config{State: t.TempDir(), StateLimit: 1500 << 10})
	c.addWorker(1)
	tr := newTrial(t, randomNetwork(t, 1000, 28_000, multigraph), gof.Options{Model: "er", Statistics: []string{"edev"}, Samples: 99})
	first, second := c.finished(tr), c.finished(tr)
	c.stop()
	c.boot()
	c.wantNoDiagnosis(first, "no longer has")
	c.inputFile(second)

	// This job reserves nearly all, yet no result has to go for it.
	_, err := c.outsider().test(inline(edgeList([]uint32{0, 1}, []uint32{1, 2}), &pb.Settings{Model: "er", Statistics: []string{"edev"}, Samples: 5000}))
	check(t, err)
	c.wantNoDiagnosis(second, "no longer has")
	check(t, tr.compare(c.client.Watch(t.Context(), first, nil)))
}
