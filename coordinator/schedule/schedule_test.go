package schedule

import (
	"slices"
	"testing"
	"time"
)

var (
	t0         = time.Unix(0, 0)
	testConfig = Config{Lease: time.Minute, MaxFailures: 3, MaxLosses: 2}
)

// start returns a scheduler with job 1 and workers of one slot each.
func start(groupSizes []int, workers ...string) *Scheduler {
	s := New(testConfig)
	s.Add(1, groupSizes)
	for _, name := range workers {
		s.Join(name, 1)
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

func TestSilentWorkerLosesItsShard(t *testing.T) {
	s := start([]int{1}, "a", "b")
	slow := assign(t, s, 1)[0]
	s.Renew(slow, t0.Add(50*time.Second))
	if overdue := s.Overdue(t0.Add(100 * time.Second)); overdue != nil {
		t.Fatalf("%v is overdue although it was renewed", overdue)
	}
	if overdue := s.Overdue(t0.Add(2 * time.Minute)); !slices.Equal(overdue, []Lease{slow}) {
		t.Fatalf("overdue: %v, want %v", overdue, slow)
	}
	s.Lose(slow)
	retry := assign(t, s, 1)[0]
	if retry.Worker == slow.Worker {
		t.Fatal("the shard went back to the silent worker")
	}
	if s.Complete(slow) || !s.Complete(retry) || s.Complete(retry) {
		t.Fatal("the shard must be counted exactly once, from its current lease")
	}
}

func TestFalseDeathCostsNothing(t *testing.T) {
	s := start([]int{2}, "a")
	held := assign(t, s, 1)[0]
	s.Leave("a")
	s.Join("a", 1)
	assign(t, s, 0)
	s.Leave("a")
	if !s.Complete(held) {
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
	s.Add(2, []int{2})
	var order []JobID
	for range 5 {
		s.Complete(l)
		l = assign(t, s, 1)[0]
		order = append(order, l.Job)
	}
	if want := []JobID{2, 1, 2, 1, 1}; !slices.Equal(order, want) {
		t.Fatalf("jobs ran in the order %v, want %v", order, want)
	}
}

func TestQuickShardsKeepTheirShareOfSlots(t *testing.T) {
	s := start([]int{100}, "a", "b")
	s.Add(2, []int{100})
	quick := assign(t, s, 2)[1]
	for range 10 {
		s.Complete(quick)
		if quick = assign(t, s, 1)[0]; quick.Job != 2 {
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
		s.Complete(l)
		l = assign(t, s, 1)[0]
	}
	if want := []int{5, 6, 7, 1, 2, 3}; !slices.Equal(taken, want) {
		t.Fatalf("the quick worker took %v, want %v", taken, want)
	}
}
