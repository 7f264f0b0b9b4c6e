// Package schedule decides which worker computes which shard. It is a state
// machine that takes events and the time, and does no I/O, so any history can
// be replayed exactly.
package schedule

import (
	"cmp"
	"slices"
	"time"
)

// Config is a scheduler's patience.
type Config struct {
	// Lease is how long a shard stays with a worker that does not report.
	Lease time.Duration
	// MaxFailures is how often a shard may fail before its job is given up. The
	// job goes on while there is a worker that has not failed at it.
	MaxFailures int
	// MaxLosses is how many workers may be lost in the middle of one shard
	// before the shard is taken to be the cause, and its job is given up.
	MaxLosses int
}

// JobID names a job. None may be used twice.
type JobID uint64

// Lease is one try at one shard, on one worker. It is current until it is
// completed, failed or lost, or its job ends; later events for it do nothing.
type Lease struct {
	Job    JobID
	Shard  int
	Worker string
	try    uint64
}

type holding struct {
	deadline time.Time
	begun    bool // the worker has reported on it
}

type worker struct {
	name  string
	slots int
}

// Scheduler holds the jobs, workers and leases. It is not safe for concurrent use.
type Scheduler struct {
	cfg     Config
	workers []worker // those that may be given shards
	jobs    []*job
	leases  map[Lease]holding
	busy    map[string]int // the number of leases of each worker, present or not
	tries   uint64
}

// New returns a scheduler with no jobs or workers.
func New(cfg Config) *Scheduler {
	return &Scheduler{cfg: cfg, leases: make(map[Lease]holding), busy: make(map[string]int)}
}

// Join lets a worker hold that many shards at once.
func (s *Scheduler) Join(name string, slots int) {
	s.Leave(name)
	s.workers = append(s.workers, worker{name, slots})
}

// Leave gives a worker no more shards until it joins again. It keeps those that
// it holds: news of its death may be false.
func (s *Scheduler) Leave(name string) {
	s.workers = slices.DeleteFunc(s.workers, func(w worker) bool { return w.name == name })
}

// Capacity returns the number of workers and of their slots.
func (s *Scheduler) Capacity() (workers, slots int) {
	for _, w := range s.workers {
		slots += w.slots
	}
	return len(s.workers), slots
}

// Add starts a job. Its shards are numbered from 0, in consecutive groups of the
// given sizes. The shards of a group share something costly to set up, so a
// worker stays with a group while it can.
func (s *Scheduler) Add(id JobID, groupSizes []int) {
	s.jobs = append(s.jobs, newJob(id, groupSizes))
}

// Remove ends a job, finished or not, and its leases.
func (s *Scheduler) Remove(id JobID) {
	for l := range s.leases {
		if l.Job == id {
			s.end(l)
		}
	}
	s.jobs = slices.DeleteFunc(s.jobs, func(j *job) bool { return j.id == id })
}

// Assign fills the free slots, and returns the new leases. Call it after any
// event but Renew.
func (s *Scheduler) Assign(now time.Time) []Lease {
	var leases []Lease
	// One shard to each worker in a round spreads a small job over them all.
	for before := -1; before < len(leases); {
		before = len(leases)
		for _, w := range s.workers {
			if s.busy[w.name] >= w.slots {
				continue
			}
			if j := s.nextJob(w.name); j != nil {
				s.tries++
				l := Lease{j.id, j.take(w.name, s.workers), w.name, s.tries}
				j.lastTry = s.tries
				j.running++
				s.busy[w.name]++
				s.leases[l] = holding{deadline: now.Add(s.cfg.Lease)}
				leases = append(leases, l)
			}
		}
	}
	return leases
}

// nextJob shares the slots equally: it picks the job with the fewest shards
// running and, of those, the one that has waited longest.
func (s *Scheduler) nextJob(worker string) *job {
	var best *job
	for _, j := range s.jobs {
		if j.waiting == 0 || (j.failedOn[worker] && s.hasUntriedWorker(j)) {
			continue
		}
		if best == nil || cmp.Or(cmp.Compare(j.running, best.running), cmp.Compare(j.lastTry, best.lastTry)) < 0 {
			best = j
		}
	}
	return best
}

// hasUntriedWorker is how one broken machine is told from a broken job.
func (s *Scheduler) hasUntriedWorker(j *job) bool {
	return slices.ContainsFunc(s.workers, func(w worker) bool { return !j.failedOn[w.name] })
}

// Renew records that the worker has reported on a lease.
func (s *Scheduler) Renew(l Lease, now time.Time) {
	if _, ok := s.leases[l]; ok {
		s.leases[l] = holding{deadline: now.Add(s.cfg.Lease), begun: true}
	}
}

// Overdue returns the leases whose workers have not reported in time, oldest
// first. The caller should give them up with Lose.
func (s *Scheduler) Overdue(now time.Time) []Lease {
	var overdue []Lease
	for l, h := range s.leases {
		if now.After(h.deadline) {
			overdue = append(overdue, l)
		}
	}
	slices.SortFunc(overdue, func(a, b Lease) int { return cmp.Compare(a.try, b.try) })
	return overdue
}

// Complete ends a lease that gave a result, and reports whether the result
// counts. That is true exactly once for each shard.
func (s *Scheduler) Complete(l Lease) bool { return s.end(l) != nil }

// Outcome is what became of a shard whose lease ended without a result.
type Outcome int

// The outcomes of Fail and Lose.
const (
	Ignored  Outcome = iota // the lease was not current
	Requeued                // the shard will be tried again
	GivenUp                 // the job has been removed
)

// Fail ends a lease whose worker answered with an error.
func (s *Scheduler) Fail(l Lease) Outcome {
	j := s.end(l)
	if j == nil {
		return Ignored
	}
	j.failedOn[l.Worker] = true
	j.shards[l.Shard].failures++
	return s.retry(j, l, j.shards[l.Shard].failures < s.cfg.MaxFailures || s.hasUntriedWorker(j))
}

// Lose ends a lease whose worker is unreachable or silent. The worker leaves.
func (s *Scheduler) Lose(l Lease) Outcome {
	begun := s.leases[l].begun
	j := s.end(l)
	if j == nil {
		return Ignored
	}
	s.Leave(l.Worker)
	// A worker that was dead before it got the shard says nothing about the shard.
	if begun {
		j.shards[l.Shard].losses++
	}
	return s.retry(j, l, j.shards[l.Shard].losses < s.cfg.MaxLosses)
}

func (s *Scheduler) retry(j *job, l Lease, allowed bool) Outcome {
	if !allowed {
		s.Remove(j.id)
		return GivenUp
	}
	j.requeue(l.Shard)
	return Requeued
}

// end frees a lease's slot and returns its job, or nil if it is not current.
func (s *Scheduler) end(l Lease) *job {
	if _, ok := s.leases[l]; !ok {
		return nil
	}
	delete(s.leases, l)
	if s.busy[l.Worker]--; s.busy[l.Worker] == 0 {
		delete(s.busy, l.Worker)
	}
	j := s.jobs[slices.IndexFunc(s.jobs, func(j *job) bool { return j.id == l.Job })]
	j.running--
	return j
}
