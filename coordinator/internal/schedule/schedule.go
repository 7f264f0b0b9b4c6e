// Package schedule decides which worker computes which shard. It is a state
// machine that takes events and the time, and does no I/O, so any history can
// be replayed exactly.
package schedule

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Config holds a scheduler's timeouts and limits.
type Config struct {
	// Lease is how long a shard stays with a worker that does not report.
	Lease time.Duration
	// Slow is the least time after which a shard is also given to a second worker.
	Slow time.Duration
	// Turn is how long a job may go without a worker before others must make
	// room for it, and before it tries a worker that has failed at it.
	Turn time.Duration
	// MaxFailures is how often a shard may fail before its job is given up. The
	// job goes on while there is a worker that has not failed at it.
	MaxFailures int
	// MaxLosses is how many workers may be lost in the middle of one shard
	// before the shard is taken to be the cause, and its job is given up.
	MaxLosses int
	// Fetches is how many workers may fetch a job's input at once, unless more
	// fit in FetchBytes. They share one link, so all at once would all start late,
	// and a job that a few can finish need not be sent to the rest.
	Fetches    int
	FetchBytes int64
}

// JobID names a job. None may be used twice.
type JobID uint64

// Lease is one try at one shard, on one worker. It is current until it is
// completed, failed or lost, or its shard or job ends; later events for it do nothing.
type Lease struct {
	Job    JobID
	Shard  int
	Worker string
	try    uint64
}

type leaseState struct {
	job             *job
	start, deadline time.Time
	begun           bool // the worker has reported on it
	slow            bool
}

type worker struct {
	name   string
	slots  int
	memory int64
	busy   int // its leases
	joined bool
}

// Scheduler holds the jobs, workers and leases. It is not safe for concurrent use.
type Scheduler struct {
	cfg     Config
	workers []*worker          // those that may be given shards
	known   map[string]*worker // those, and any others that still hold a lease
	jobs    []*job
	leases  map[Lease]*leaseState
	tries   uint64
}

// New returns a scheduler with no jobs or workers.
func New(cfg Config) *Scheduler {
	return &Scheduler{cfg: cfg, leases: make(map[Lease]*leaseState), known: make(map[string]*worker)}
}

// Join lets a worker hold that many shards at once, within that many bytes.
func (s *Scheduler) Join(name string, slots int, memory int64) {
	w := cmp.Or(s.known[name], &worker{name: name})
	if !w.joined {
		s.workers = append(s.workers, w)
	}
	s.known[name], w.slots, w.memory, w.joined = w, slots, memory, true
}

// Leave gives a worker no more shards until it joins again. It keeps those that
// it holds: news of its death may be false.
func (s *Scheduler) Leave(name string) {
	if w := s.known[name]; w != nil {
		s.workers, w.joined = slices.DeleteFunc(s.workers, func(other *worker) bool { return other == w }), false
		s.forgetIfGone(w)
	}
}

func (s *Scheduler) forgetIfGone(w *worker) {
	if !w.joined && w.busy == 0 {
		delete(s.known, w.name)
	}
}

// Capacity returns the number of workers and of their slots, and the memory of the largest.
func (s *Scheduler) Capacity() (workers, slots int, memory int64) {
	for _, w := range s.workers {
		slots, memory = slots+w.slots, max(memory, w.memory)
	}
	return len(s.workers), slots, memory
}

// Worker returns how many shards a worker holds, and whether it may be given more.
func (s *Scheduler) Worker(name string) (shards int, present bool) {
	if w := s.known[name]; w != nil {
		return w.busy, w.joined
	}
	return 0, false
}

// Add starts a job. Its shards are numbered from 0, in consecutive groups of the
// given sizes. The shards of a group share something costly to set up, so a
// worker stays with a group while it can.
func (s *Scheduler) Add(id JobID, groupSizes []int, needs Needs, now time.Time) {
	s.jobs = append(s.jobs, newJob(id, groupSizes, needs, max(s.cfg.Fetches, int(s.cfg.FetchBytes/max(needs.Input, 1)), 1), now))
}

// Pause stops or resumes the giving out of a job's shards.
func (s *Scheduler) Pause(id JobID, paused bool) {
	for _, j := range s.jobs {
		if j.id == id {
			j.paused = paused
		}
	}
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
	offering := slices.DeleteFunc(slices.Clone(s.jobs), (*job).exhausted)
	// One shard to each worker in a round spreads a small job over them all.
	for before := -1; before < len(leases); {
		before = len(leases)
		for _, w := range s.workers {
			if len(offering) == 0 {
				return leases
			}
			if w.busy >= w.slots {
				continue
			}
			if j := s.nextJob(w, offering, now); j != nil {
				leases = append(leases, s.lease(j, w, now))
				offering = slices.DeleteFunc(offering, (*job).exhausted)
			}
		}
	}
	return leases
}

func (s *Scheduler) lease(j *job, w *worker, now time.Time) Lease {
	s.tries++
	l := Lease{j.id, j.take(w.name, s.workers), w.name, s.tries}
	s.leases[l] = &leaseState{job: j, start: now, deadline: now.Add(s.cfg.Lease)}
	w.busy++
	j.shards[l.Shard].copies = append(j.shards[l.Shard].copies, l)
	j.active, j.lastTry, j.served = j.active+1, s.tries, now
	p := j.edit(w.name)
	p.leases++
	if !p.hasInput {
		j.fetching[w.name] = true
	}
	p.threads = max(p.threads, p.leases)
	return l
}

// Renew records that the worker has reported on a lease.
func (s *Scheduler) Renew(l Lease, now time.Time) {
	if h := s.leases[l]; h != nil {
		h.deadline, h.begun = now.Add(s.cfg.Lease), true
	}
}

// InputReceived records that a lease's worker has the job's input, and reports whether
// that is news: another worker may then fetch it.
func (s *Scheduler) InputReceived(l Lease) (news bool) {
	h := s.leases[l]
	news = h != nil && h.job.fetching[l.Worker]
	if news {
		h.job.inputReceived(l.Worker)
	}
	return news
}

// Review is to be called regularly. It finds the shards that are slow enough
// for Assign to give out again. It returns the leases whose workers have not
// reported in time, oldest first, which the caller should give up with Lose.
func (s *Scheduler) Review(now time.Time) (overdue []Lease) {
	for _, j := range s.jobs {
		j.active, j.stragglers = 0, nil
	}
	for _, l := range slices.SortedFunc(maps.Keys(s.leases), func(a, b Lease) int { return cmp.Compare(a.try, b.try) }) {
		h := s.leases[l]
		j, age := h.job, now.Sub(h.start)
		slowAfter := max(s.cfg.Slow, 3*j.longest)
		h.slow = age > slowAfter
		if !h.slow {
			j.active++
		} else {
			j.inputReceived(l.Worker) // a slow link must not keep the others waiting
		}
		// Each further copy waits four times as long: the shard may just be large.
		if copies := j.shards[l.Shard].copies; l == copies[len(copies)-1] && age>>(2*(len(copies)-1)) > slowAfter {
			j.stragglers = append(j.stragglers, l.Shard)
		}
		if now.After(h.deadline) {
			overdue = append(overdue, l)
		}
	}
	return overdue
}

// Complete ends a lease that gave a result, and reports whether the result
// counts. That is true exactly once for each shard. It also ends and returns
// the shard's other leases, whose work the caller should stop.
func (s *Scheduler) Complete(l Lease, now time.Time) (counts bool, others []Lease) {
	h := s.end(l)
	if h == nil {
		return false, nil
	}
	j := h.job
	j.inputReceived(l.Worker)
	j.longest, j.served = max(j.longest, now.Sub(h.start)), now
	others = slices.Clone(j.shards[l.Shard].copies)
	for _, other := range others {
		// A worker that was overtaken in spite of its head start may be hung.
		s.end(other)
		if other.try < l.try {
			j.edit(other.Worker).failed = true
		}
	}
	return true, others
}

// Outcome is what became of a shard whose lease ended without a result.
type Outcome int

// The outcomes of Fail and Lose.
const (
	Ignored  Outcome = iota // the lease was not current
	Requeued                // the shard will be tried again, or is being
	GivenUp                 // the job has been removed
)

// Fail ends a lease whose worker answered with an error.
func (s *Scheduler) Fail(l Lease) Outcome {
	h := s.end(l)
	if h == nil {
		return Ignored
	}
	j := h.job
	j.edit(l.Worker).failed = true
	j.shards[l.Shard].failures++
	return s.retry(j, l, j.shards[l.Shard].failures < s.cfg.MaxFailures || s.hasUntriedWorker(j))
}

// Lose ends a lease whose worker is unreachable or silent. The worker leaves.
func (s *Scheduler) Lose(l Lease) Outcome {
	h := s.end(l)
	if h == nil {
		return Ignored
	}
	s.Leave(l.Worker)
	// A worker that was dead before it got the shard says nothing about the shard.
	if h.begun {
		h.job.shards[l.Shard].losses++
	}
	return s.retry(h.job, l, h.job.shards[l.Shard].losses < s.cfg.MaxLosses)
}

func (s *Scheduler) retry(j *job, l Lease, allowed bool) Outcome {
	if !allowed {
		s.Remove(j.id)
		return GivenUp
	}
	if len(j.shards[l.Shard].copies) == 0 {
		j.requeue(l.Shard)
	}
	return Requeued
}

// end frees a lease's slot. It returns nil if the lease is not current.
func (s *Scheduler) end(l Lease) *leaseState {
	h := s.leases[l]
	if h == nil {
		return nil
	}
	delete(s.leases, l)
	j, w := h.job, s.known[l.Worker]
	w.busy--
	s.forgetIfGone(w)
	p := j.edit(w.name)
	p.leases--
	if p.leases == 0 {
		delete(j.fetching, w.name)
	}
	if !h.slow {
		j.active--
	}
	j.shards[l.Shard].copies = slices.DeleteFunc(j.shards[l.Shard].copies, func(c Lease) bool { return c == l })
	j.dropStraggler(l.Shard)
	return h
}
