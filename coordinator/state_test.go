package coordinator_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

func (c *testCluster) file(id string, names ...string) string {
	return filepath.Join(c.cfg.State, "graphspace-job-"+id, filepath.Join(names...))
}

// addMetered adds a sound worker that computes a shard for each token it is
// given, and passes on which.
func (c *testCluster) addMetered(tr trial) (tokens chan struct{}, computed chan shard.Shard, stop func()) {
	experiment, err := tr.request.Prepare()
	check(c.t, err)
	tokens, computed = make(chan struct{}), make(chan shard.Shard, 100)
	return tokens, computed, c.addFake(shard.Protocol, func(stream pb.WorkerService_ComputeServer) error {
		req, err := stream.Recv()
		if err != nil {
			return err
		}
		select {
		case <-tokens:
		case <-stream.Context().Done():
			return stream.Context().Err()
		}
		s := wire.ToShard(req.GetTask())
		computed <- s
		partial, err := experiment.Job.Compute(stream.Context(), s, nil)
		if err != nil {
			return err
		}
		return stream.Send(&pb.ComputeResponse{Event: &pb.ComputeResponse_Partial{Partial: wire.FromPartial(partial)}})
	})
}

func TestRestartRedoesOnlyMissingAndDamagedShards(t *testing.T) {
	c := startCluster(t, coordinator.Config{State: t.TempDir(), Lease: time.Hour})
	tr := smallTrial(t)
	tokens, computed, stopWorker := c.addMetered(tr)
	r := c.start(t.Context(), tr)
	id := r.id(t)
	tokens <- struct{}{}
	tokens <- struct{}{}
	r.states.Await(t, ` 0\.25 `, 1)
	// The third shard is under way, and the coordinator waits for it as it stops.
	stopping := make(chan struct{})
	go func() { c.stop(); close(stopping) }()
	c.log.Await(t, "draining shards=1", 1)
	tokens <- struct{}{}
	<-stopping
	stopWorker()
	first := []shard.Shard{<-computed, <-computed, <-computed}
	check(t, os.Truncate(c.file(id, "shards", "1"), 200))

	c.boot()
	tokens, computed, _ = c.addMetered(tr)
	close(tokens)
	check(t, <-r.done)
	c.log.Await(t, `"job started".* shards=8 stored=2`, 1)
	var second []shard.Shard
	for len(computed) > 0 {
		second = append(second, <-computed)
	}
	if len(second) != 6 || slices.Contains(second, first[0]) || !slices.Contains(second, first[1]) || slices.Contains(second, first[2]) {
		t.Errorf("after %v, with the second damaged, it computed %v", first, second)
	}
}

func TestOutcomesSurviveARestart(t *testing.T) {
	c := startCluster(t, coordinator.Config{State: t.TempDir()})
	tr, ctx := smallTrial(t), t.Context()
	submit := func() string {
		job, err := c.client.Submit(ctx, tr.request, "")
		check(t, err)
		return job.GetId()
	}
	cancelled := submit()
	_, err := c.client.Cancel(ctx, cancelled)
	check(t, err)
	c.addWorker(1)
	sound, damaged, mendable := submit(), submit(), submit()
	for _, id := range []string{sound, damaged, mendable} {
		check(t, tr.compare(c.client.Watch(ctx, id, nil)))
	}
	check(t, os.Truncate(c.file(damaged, "result"), 500))
	check(t, os.Truncate(c.file(mendable, "result"), 500))
	check(t, os.Remove(c.inputFile(damaged)))
	_, err = c.client.Watch(ctx, damaged, nil)
	wantError(t, err, codes.DataLoss, "submit it again")

	c.stop()
	c.boot()
	check(t, tr.compare(c.client.Watch(ctx, sound, nil)))
	_, err = c.client.Watch(ctx, cancelled, nil)
	wantError(t, err, codes.FailedPrecondition, "cancelled")
	_, err = c.client.Watch(ctx, damaged, nil)
	wantError(t, err, codes.Aborted, "submit it again")
	// Its graph was kept, so it is computed again.
	check(t, tr.compare(c.client.Watch(ctx, mendable, nil)))
}

func TestJobPausesWhileItCannotUseTheDisk(t *testing.T) {
	c := startCluster(t, coordinator.Config{State: t.TempDir(), Lease: time.Hour})
	tr := smallTrial(t)
	tokens, _, _ := c.addMetered(tr)
	r := c.start(t.Context(), tr)
	waitReason := c.file(r.id(t), "shards")
	c.log.Await(t, "job started", 1)
	check(t, os.WriteFile(waitReason, nil, 0o600))
	tokens <- struct{}{}
	r.states.Await(t, "paused until .* writing", 1)
	close(tokens)
	c.stop()
	c.boot()
	c.log.Await(t, `"job paused".* error="open `, 1)
	check(t, os.Remove(waitReason))
	c.addWorker(1)
	check(t, <-r.done)
}

func TestRoomIsMadeOnlyFromWhatCanBeSpared(t *testing.T) {
	// This job reserves a little under the limit, so it fits beside nothing else.
	c := startCluster(t, coordinator.Config{State: t.TempDir(), StateLimit: 2 << 20})
	c.addWorker(1)
	o := c.outsider()
	req := inline(edgeList([]uint32{0, 1}, []uint32{1, 2}), &pb.Settings{Model: "er", Statistics: []string{"edev"}, Samples: 12_000})
	bulk, err := o.upload(edgeList(make([]uint32, 200_000), make([]uint32, 200_000)))
	check(t, err)
	submitted, err := o.api.SubmitJob(t.Context(), req)
	check(t, err)
	_, err = o.test(byDigest(bulk))
	wantError(t, err, codes.NotFound, "upload it again")

	id := submitted.GetJob().GetId()
	c.log.Await(t, `"job succeeded" job=`+id, 1)
	_, err = o.test(req)
	wantError(t, err, codes.ResourceExhausted, "--state-limit of 2 MiB")
	_, err = o.watch(id)
	check(t, err)
	_, err = o.test(req)
	check(t, err)
	_, err = c.client.Job(t.Context(), id)
	wantError(t, err, codes.NotFound, id)
}

func TestOldJobsGoAndOtherFilesStay(t *testing.T) {
	dir := t.TempDir()
	halfMade := "graphspace-job-" + strings.Repeat("0", 20)
	others := []string{"graphspace-input-1", "graphspace-job-mine/job", halfMade + "/notes.txt", "result"}
	for _, name := range append(others, halfMade+"/input-"+strings.Repeat("0", 64)) {
		check(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
		check(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	c := startCluster(t, coordinator.Config{State: dir, Keep: 20 * time.Millisecond})
	waiting, err := c.client.Submit(t.Context(), smallTrial(t).request, "")
	check(t, err)
	c.addWorker(1)
	c.log.Await(t, `(?s)"job succeeded".*"job deleted" job=`+waiting.GetId(), 1)
	c.stop()
	var left []string
	check(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && (!entry.IsDir() || strings.HasSuffix(path, waiting.GetId())) {
			left = append(left, path[len(dir)+1:])
		}
		return err
	}))
	slices.Sort(others)
	if fmt.Sprint(left) != fmt.Sprint(others) {
		t.Errorf("the directory holds %v, want %v", left, others)
	}
}
