package schedule

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

var (
	t0         = time.Unix(0, 0)
	testConfig = Config{Lease: time.Minute, Slow: 30 * time.Second, Turn: 10 * time.Minute, MaxFailures: 3, MaxLosses: 2, Fetches: 2, FetchBytes: 100}
)

// start returns a scheduler with job 1 and workers of one slot each.
func start(groupSizes []int, workers ...string) *Scheduler {
	s := New(testConfig)
	s.Add(1, groupSizes, Needs{}, t0)
	for _, name := range workers {
		s.Join(name, 1, 100)
	}
	return s
}

func assign(t *testing.T, s *Scheduler, want int) []Lease {
	t.Helper()
	leases := s.Assign(t0)
	if len(leases) != want {
		t.Fatalf("assigned %v, want %d leases", leases, want)
	}
	return leases
}

func complete(s *Scheduler, l Lease) bool {
	counts, _ := s.Complete(l, t0)
	return counts
}

func reviewed(s *Scheduler, after time.Duration) []Lease {
	s.Review(t0.Add(after))
	return s.Assign(t0.Add(after))
}

func TestSilentWorkerLosesItsShard(t *testing.T) {
	s := start([]int{1}, "a", "b")
	slow := assign(t, s, 1)[0]
	s.Renew(slow, t0.Add(50*time.Second))
	if overdue := s.Review(t0.Add(100 * time.Second)); overdue != nil {
		t.Fatalf("%v is overdue although it was renewed", overdue)
	}
	if overdue := s.Review(t0.Add(2 * time.Minute)); !slices.Equal(overdue, []Lease{slow}) {
		t.Fatalf("overdue: %v, want %v", overdue, slow)
	}
	s.Lose(slow)
	retry := assign(t, s, 1)[0]
	if retry.Worker == slow.Worker {
		t.Fatal("the shard went back to the silent worker")
	}
	if complete(s, slow) || !complete(s, retry) || complete(s, retry) {
		t.Fatal("the shard must be counted exactly once, from its current lease")
	}
}

func TestFalseDeathCostsNothing(t *testing.T) {
	s := start([]int{2}, "a")
	held := assign(t, s, 1)[0]
	s.Leave("a")
	s.Join("a", 1, 100)
	assign(t, s, 0)
	s.Leave("a")
	if !complete(s, held) {
		t.Fatal("the result of a worker that had left was dropped")
	}
	assign(t, s, 0)
}

func TestShardThatAlwaysFailsEndsItsJob(t *testing.T) {
	s := start([]int{100}, "a")
	for _, want := range []Outcome{Requeued, Requeued, GivenUp} {
		if got := s.Fail(assign(t, s, 1)[0]); got != want {
			t.Fatalf("outcome %v, want %v", got, want)
		}
	}
	assign(t, s, 0)
}

func TestBrokenWorkersDoNotEndAJob(t *testing.T) {
	s := start([]int{1}, "a", "b", "c", "d", "sound")
	for range 4 {
		if got := s.Fail(assign(t, s, 1)[0]); got != Requeued {
			t.Fatalf("outcome %v with a worker still untried", got)
		}
	}
	if l := assign(t, s, 1)[0]; l.Worker != "sound" {
		t.Fatalf("the shard went back to %s", l.Worker)
	}
}

func TestOnlyLossesInMidShardCount(t *testing.T) {
	s := start([]int{1}, "a", "b", "c", "d", "e")
	for i, want := range []Outcome{Requeued, Requeued, Requeued, Requeued, GivenUp} {
		l := assign(t, s, 1)[0]
		if i >= 3 {
			s.Renew(l, t0)
		}
		if got := s.Lose(l); got != want {
			t.Fatalf("loss %d: outcome %v, want %v", i, got, want)
		}
	}
}

func TestJobsTakeTurnsOnOneSlot(t *testing.T) {
	s := start([]int{100}, "a")
	l := assign(t, s, 1)[0]
	s.Add(2, []int{2}, Needs{}, t0)
	var order []JobID
	for range 5 {
		complete(s, l)
		l = assign(t, s, 1)[0]
		order = append(order, l.Job)
	}
	if want := []JobID{2, 1, 2, 1, 1}; !slices.Equal(order, want) {
		t.Fatalf("jobs ran in the order %v, want %v", order, want)
	}
}

func TestQuickShardsKeepTheirShareOfSlots(t *testing.T) {
	s := start([]int{100}, "a", "b")
	s.Add(2, []int{100}, Needs{}, t0)
	quick := assign(t, s, 2)[1]
	for range 10 {
		complete(s, quick)
		quick = assign(t, s, 1)[0]
		if quick.Job != 2 {
			t.Fatal("the job with a slow shard running took the other slot too")
		}
	}
}

func TestWorkersStayWithTheirGroups(t *testing.T) {
	s := start([]int{4, 4}, "a", "b")
	leases := assign(t, s, 2)
	if leases[0].Shard != 0 || leases[1].Shard != 4 {
		t.Fatalf("the workers began with %v, want a group each", leases)
	}
	var taken []int
	for l := leases[1]; len(taken) < 6; taken = append(taken, l.Shard) {
		complete(s, l)
		l = assign(t, s, 1)[0]
	}
	if want := []int{5, 6, 7, 1, 2, 3}; !slices.Equal(taken, want) {
		t.Fatalf("the quick worker took %v, want %v", taken, want)
	}
}

func TestSlowShardRunsAgainElsewhere(t *testing.T) {
	s := start([]int{1}, "a", "b", "c")
	hung := assign(t, s, 1)[0]
	for _, step := range []struct {
		seconds time.Duration
		copies  int
	}{{30, 0}, {31, 1}, {150, 0}, {152, 1}, {1e6, 0}} {
		if got := reviewed(s, step.seconds*time.Second); len(got) != step.copies {
			t.Fatalf("after %d s: new leases %v, want %d", step.seconds, got, step.copies)
		}
	}
	copies := slices.Clone(s.jobs[0].shards[0].copies)
	if counts, others := s.Complete(copies[2], t0); !counts || !slices.Equal(others, copies[:2]) || complete(s, hung) {
		t.Fatalf("the last copy gave %v and ended %v", counts, others)
	}
}

func TestShardAsLongAsTheOthersIsNotSlow(t *testing.T) {
	s := start([]int{2}, "a", "b")
	s.Complete(assign(t, s, 2)[0], t0.Add(time.Hour))
	if got := reviewed(s, 2*time.Hour); got != nil {
		t.Fatalf("%v was given out again", got)
	}
}

func TestHungWorkerDoesNotKeepAJobFromOneThatFailedOnce(t *testing.T) {
	s := start([]int{2}, "hung", "b")
	s.Fail(assign(t, s, 2)[1])
	assign(t, s, 0)
	if got := reviewed(s, testConfig.Turn); len(got) != 1 || got[0].Worker != "b" {
		t.Fatalf("after a turn: %v", got)
	}
}

func TestShardsAreAdmittedByMemory(t *testing.T) {
	s := New(testConfig)
	s.Add(1, []int{100}, Needs{Process: 50, Thread: 20}, t0)
	s.Join("small", 8, 69)
	assign(t, s, 0)
	s.Join("large", 8, 100)
	assign(t, s, 2)
	s.Add(2, []int{100}, Needs{Process: 60, Thread: 5}, t0)
	if l := assign(t, s, 1)[0]; l.Job != 2 || l.Worker != "small" {
		t.Fatalf("assigned %v", l)
	}
}

func TestJobsThatCannotShareAWorkerTakeLongTurns(t *testing.T) {
	s := New(testConfig)
	s.Join("a", 2, 100)
	s.Add(1, []int{100}, Needs{Process: 60}, t0)
	s.Add(2, []int{100}, Needs{Process: 60}, t0)
	held := assign(t, s, 2)
	complete(s, held[0])
	held[0] = assign(t, s, 1)[0]
	if held[0].Job != 1 {
		t.Fatal("the second job was loaded beside the first")
	}
	later := t0.Add(testConfig.Turn)
	s.Complete(held[0], later)
	if got := s.Assign(later); got != nil {
		t.Fatalf("%v keeps the worker from emptying", got)
	}
	s.Complete(held[1], later)
	if got := s.Assign(later); len(got) != 2 || got[0].Job != 2 || got[1].Job != 2 {
		t.Fatalf("the starving job got %v", got)
	}
}

func TestPausedJobGetsNothing(t *testing.T) {
	s := start([]int{1}, "a")
	s.Pause(1, true)
	assign(t, s, 0)
	s.Pause(1, false)
	assign(t, s, 1)
}

func TestWorkersFetchALargeInputAFewAtATime(t *testing.T) {
	s := New(testConfig)
	s.Add(1, []int{100}, Needs{Input: 1000}, t0)
	for _, name := range []string{"a", "b", "c", "d", "e", "f", "g"} {
		s.Join(name, 2, 100)
	}
	first := assign(t, s, 4)
	s.InputReceived(first[0])
	if l := assign(t, s, 2)[0]; l.Worker != "c" {
		t.Fatalf("%s fetches next", l.Worker)
	}
	s.Lose(first[1])
	s.Lose(first[3])
	assign(t, s, 2)
	if got := reviewed(s, testConfig.Slow+1); len(got) != 4 {
		t.Fatalf("two slow fetches made way for %v", got)
	}
	s.Add(2, []int{100}, Needs{Input: 10}, t0)
	if l := assign(t, s, 2)[0]; l.Job != 2 {
		t.Fatalf("the last worker got %v", l)
	}
}

// BenchmarkCompletion is one event on a cluster of 1,000 workers, with so many jobs of so many shards.
func BenchmarkCompletion(b *testing.B) {
	for _, size := range [][2]int{{1, 100_000}, {128, 10}, {128, 1000}} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s := New(Config{Fetches: 1000})
			for w := range 1000 {
				s.Join(fmt.Sprint("worker-", w), 8, 100)
			}
			var held []Lease
			for last := JobID(0); b.Loop(); held = held[1:] {
				for len(held) == 0 {
					for range size[0] {
						s.Remove(last + 1 - JobID(size[0]))
						last++
						s.Add(last, size[1:], Needs{}, t0)
					}
					held = s.Assign(t0)
				}
				complete(s, held[0])
				held = append(held, s.Assign(t0)...)
			}
		})
	}
}
