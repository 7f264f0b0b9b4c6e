package jobdir

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func request(seed uint64) *gof.Request {
	return &gof.Request{
		Input:    shard.Input{Graph: workload.Graph(workload.Skewed(100), graph.Space{})},
		Settings: shard.Settings{Model: "configuration", Samples: 19, References: 6, Seed: seed},
		Alpha:    0.05, Tail: gof.Less, Notes: []string{"caf\xe9 is not UTF-8"},
	}
}

// planned returns a new job of four shards, of which these are finished.
func planned(t *testing.T, seed uint64, finished ...int) (*Plan, *gof.Experiment) {
	t.Helper()
	d, experiment, err := Ensure(filepath.Join(t.TempDir(), "job"), request(seed))
	check(t, err)
	plan, err := d.SetPlan(experiment.Job, experiment.Job.ForBatch(4))
	check(t, err)
	check(t, plan.Compute(t.Context(), shard.Local{}, finished))
	return plan, experiment
}

func gapsOf(t *testing.T, p *Plan) Gaps {
	t.Helper()
	_, gaps, err := p.Tally()
	check(t, err)
	return gaps
}

func resultOf(t *testing.T, p *Plan, experiment *gof.Experiment) *gof.Result {
	t.Helper()
	tally, _, err := p.Tally()
	check(t, err)
	table, err := tally.Table()
	check(t, err)
	return experiment.Conclude(table)
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func names(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestEveryChangeToAShardIsNoticed(t *testing.T) {
	plan, _ := planned(t, 1, 0, 1, 2, 3)
	path, _ := plan.shardFile(2)
	whole := read(t, path)
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1 << (i % 8)
		for _, data := range [][]byte{flipped, whole[:i]} {
			check(t, os.WriteFile(path, data, 0o666))
			if gaps := gapsOf(t, plan); !reflect.DeepEqual(gaps, Gaps{All: []int{2}, Damaged: []int{2}}) {
				t.Fatalf("a change at byte %d gives %+v", i, gaps)
			}
		}
	}
}

func TestAShardCountsOnlyInItsOwnPlace(t *testing.T) {
	plan, _ := planned(t, 1, 0, 1, 2, 3)
	otherSeed, _ := planned(t, 2, 1)
	r := request(1)
	r.Input.Graph = workload.Graph(workload.Skewed(120), graph.Space{})
	d, experiment, err := Ensure(t.TempDir(), r)
	check(t, err)
	otherGraph, err := d.SetPlan(experiment.Job, plan.Shards)
	check(t, err)
	check(t, otherGraph.Compute(t.Context(), shard.Local{}, []int{0}))

	check(t, os.Rename(otherGraph.dir.file("shards/0"), plan.dir.file("shards/0")))
	check(t, os.Rename(otherSeed.dir.file("shards/1"), plan.dir.file("shards/1")))
	check(t, os.Rename(plan.dir.file("shards/2"), plan.dir.file("shards/3")))
	if gaps := gapsOf(t, plan); !reflect.DeepEqual(gaps, Gaps{All: []int{0, 1, 2, 3}, Foreign: []int{0, 1, 3}}) {
		t.Errorf("got %+v", gaps)
	}
	check(t, os.Rename(otherSeed.dir.file(planFile), plan.dir.file(planFile)))
	if _, err := plan.dir.Plan(plan.job); !errors.Is(err, ErrForeign) {
		t.Errorf("another job's plan gives %v", err)
	}
}

func TestAnInterruptedRunKeepsWhatItFinished(t *testing.T) {
	plan, experiment := planned(t, 1, 1)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := plan.Compute(stopped, shard.Local{}, []int{0, 2, 3}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	d, err := Open(plan.dir.Path())
	check(t, err)
	reread, err := d.Prepare()
	check(t, err)
	plan, err = d.Plan(reread.Job)
	check(t, err)
	gaps := gapsOf(t, plan)
	if !slices.Equal(gaps.All, []int{0, 2, 3}) {
		t.Fatalf("got %+v", gaps)
	}
	for _, i := range gaps.All {
		partial, err := reread.Job.Compute(t.Context(), plan.Shards[i], nil)
		check(t, errors.Join(err, plan.Save(i, partial)))
	}
	want, err := experiment.Run(t.Context(), gof.Options{})
	check(t, err)
	if got := resultOf(t, plan, reread); text(got) != text(want) {
		t.Errorf("got %s, want %s", text(got), text(want))
	}
}

// text lets results with NaNs be compared.
func text(r *gof.Result) string {
	plain := *r
	plain.Mixing = nil
	return fmt.Sprint(plain, r.Mixing)
}

func TestAnEarlierVersionStartsAfreshButKeepsTheResult(t *testing.T) {
	plan, experiment := planned(t, 1, 0, 1, 2, 3)
	d, want := plan.dir, resultOf(t, plan, experiment)
	check(t, d.SaveResult(want))
	version--
	defer func() { version++ }()

	if _, err := d.Plan(experiment.Job); !errors.Is(err, ErrVersion) || Lost(err) || d.CheckVersion() == nil {
		t.Errorf("the later plan gives %v", err)
	}
	if got, err := d.Result(); err != nil || got.PValue != want.PValue {
		t.Errorf("the later result gives %v, %v", got, err)
	}
	plan, err := d.SetPlan(experiment.Job, plan.Shards)
	check(t, err)
	if gaps := gapsOf(t, plan); len(gaps.Foreign) != 4 {
		t.Errorf("the later shards give %+v", gaps)
	}
}

// The directory in testdata is what users have on disk: never regenerate it.
func TestFormat1StillOpens(t *testing.T) {
	d, err := Open("testdata/format1")
	check(t, err)
	want := shard.Settings{
		Model: "configuration", Statistics: []string{"edev", "transitivity"},
		Method: shard.MonteCarlo, Samples: 19, References: 6, Seed: 7,
	}
	if job := d.Job; !reflect.DeepEqual(job.Settings, want) || job.Alpha != 0.05 || job.Tail != gof.Greater || len(job.Notes) == 0 {
		t.Errorf("the job is %+v", job)
	}
	stored, err := d.Result()
	check(t, err)
	if stored.Graph.Edges != 231 || stored.Verdict != gof.Rejected || stored.PValue != 0.05 {
		t.Errorf("the result is %s", text(stored))
	}
	experiment, err := d.Prepare()
	check(t, err)
	plan, err := d.Plan(experiment.Job)
	check(t, err)
	if merged := resultOf(t, plan, experiment); !slices.Equal(merged.Statistics[1].Values, stored.Statistics[1].Values) || merged.PValue != stored.PValue {
		t.Errorf("the shards give %s, but the result is %s", text(merged), text(stored))
	}
}

func TestALaterFormatIsRefused(t *testing.T) {
	plan, _ := planned(t, 1)
	path := plan.dir.file(jobFile)
	check(t, os.WriteFile(path, bytes.Replace(read(t, path), []byte(" 1 "), []byte(" 2 "), 1), 0o666))
	if _, _, err := Ensure(plan.dir.Path(), request(1)); !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), "later release") {
		t.Errorf("got %v", err)
	}
}

func TestADamagedInputIsRefusedAndMended(t *testing.T) {
	plan, _ := planned(t, 1)
	d := plan.dir
	data := read(t, d.InputPath())
	data[len(data)-1]--
	check(t, os.WriteFile(d.InputPath(), data, 0o666))
	if _, err := d.Prepare(); !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v", err)
	}
	_, _, err := Ensure(d.Path(), request(1))
	check(t, err)
	_, err = d.Prepare()
	check(t, err)
}

func TestCreateFromEncodedBytes(t *testing.T) {
	plan, _ := planned(t, 1)
	job := plan.dir.Job
	job.Labels = map[string]string{"name": "first"}
	d, err := Create(filepath.Join(t.TempDir(), "a", "b"), job, copyOf(bytes.NewReader(read(t, plan.dir.InputPath()))))
	check(t, err)
	if reread, err := Open(d.Path()); err != nil || !reflect.DeepEqual(reread, d) {
		t.Errorf("got %+v (%v), want %+v", reread, err, d)
	}
	if _, err := Create(d.Path(), job, copyOf(strings.NewReader(""))); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second creation gives %v", err)
	}
	_, err = d.Prepare()
	check(t, err)
}

func TestAFailedWriteLeavesNothing(t *testing.T) {
	plan, _ := planned(t, 1, 0)
	parent := t.TempDir()
	for cause, input := range map[error]io.Reader{
		syscall.ENOSPC: io.MultiReader(strings.NewReader("half"), iotest.ErrReader(syscall.ENOSPC)),
		ErrDamaged:     strings.NewReader("other bytes"),
	} {
		if _, err := Create(filepath.Join(parent, "job"), plan.dir.Job, copyOf(input)); !errors.Is(err, cause) || names(t, parent) != nil {
			t.Errorf("got %v and the files %v, want %v and none", err, names(t, parent), cause)
		}
	}
	path, _ := plan.shardFile(0)
	err := placement{}.put(path, func(w io.Writer) error {
		fmt.Fprint(w, "half")
		return syscall.ENOSPC
	})
	if _, lost := plan.Load(0); !errors.Is(err, syscall.ENOSPC) || lost != nil || len(names(t, filepath.Dir(path))) != 1 {
		t.Errorf("got %v, then %v, and the files %v", err, lost, names(t, filepath.Dir(path)))
	}
}

func TestOfRacingJobsOneGetsTheDirectory(t *testing.T) {
	for range 10 {
		path := filepath.Join(t.TempDir(), "job")
		var errs [6]error
		var racers sync.WaitGroup
		for i := range errs {
			racers.Go(func() { _, _, errs[i] = Ensure(path, request(uint64(i%2))) })
		}
		racers.Wait()
		d, err := Open(path)
		check(t, errors.Join(err, d.checkInput()))
		for i, err := range errs {
			if won := uint64(i%2) == d.Job.Settings.Seed; won != (err == nil) {
				t.Fatalf("seed %d got the directory, and seed %d got %v", d.Job.Settings.Seed, i%2, err)
			}
		}
	}
}

func TestOutcomesOutliveTrimming(t *testing.T) {
	plan, experiment := planned(t, 1, 0, 1, 2, 3)
	d, failure := plan.dir, Failure{10, "it broke"}
	if _, err := d.Failure(); !Lost(err) {
		t.Errorf("no failure gives %v", err)
	}
	check(t, errors.Join(d.SaveResult(resultOf(t, plan, experiment)), d.SaveFailure(failure), d.Trim()))
	if got := names(t, d.Path()); !slices.Equal(got, []string{failureFile, jobFile, planFile, resultFile}) {
		t.Errorf("the files are %v", got)
	}
	if got, err := d.Failure(); err != nil || got != failure {
		t.Errorf("got %v, %v", got, err)
	}
	_, err := d.Result()
	check(t, err)

	other, _ := planned(t, 2)
	check(t, os.Rename(d.file(resultFile), other.dir.file(resultFile)))
	if _, err := other.dir.Result(); !errors.Is(err, ErrForeign) {
		t.Errorf("another job's result gives %v", err)
	}
}
