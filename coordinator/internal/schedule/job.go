package schedule

import (
	"slices"
	"time"
)

// job is the shards of one job, and their history.
type job struct {
	id         JobID
	needs      Needs
	shards     []shardState
	queues     [][]int // the waiting shards of each group
	waiting    int
	stragglers []int // shards that are due another copy
	paused     bool
	on         map[string]*jobOnWorker // by worker
	fetching   map[string]bool         // the workers that have leases, and may lack the input
	maxFetches int

	active  int           // its leases that are not slow
	longest time.Duration // that a shard has taken
	lastTry uint64
	served  time.Time // when a shard last began or was completed
}

type shardState struct {
	group, failures, losses int
	copies                  []Lease // the current leases, oldest first
}

// jobOnWorker is the state of a job on one worker.
type jobOnWorker struct {
	group    int  // that it took from last, or -1
	failed   bool // it gave an error, or hung
	hasInput bool
	leases   int
	threads  int // the most leases at once since the job was loaded there; 0 if it is not
}

func newJob(id JobID, groupSizes []int, needs Needs, maxFetches int, now time.Time) *job {
	j := &job{
		id: id, needs: needs, queues: make([][]int, len(groupSizes)), served: now,
		on: make(map[string]*jobOnWorker), fetching: make(map[string]bool), maxFetches: maxFetches,
	}
	for group, size := range groupSizes {
		for range size {
			j.queues[group] = append(j.queues[group], len(j.shards))
			j.shards = append(j.shards, shardState{group: group})
		}
	}
	j.waiting = len(j.shards)
	return j
}

func (j *job) at(worker string) jobOnWorker {
	if p := j.on[worker]; p != nil {
		return *p
	}
	return jobOnWorker{group: -1}
}

// edit is at, for making a change.
func (j *job) edit(worker string) *jobOnWorker {
	if j.on[worker] == nil {
		j.on[worker] = new(j.at(worker))
	}
	return j.on[worker]
}

func (j *job) inputReceived(worker string) {
	j.edit(worker).hasInput = true
	delete(j.fetching, worker)
}

// exhausted reports whether the job has nothing for any worker.
func (j *job) exhausted() bool { return j.paused || j.waiting+len(j.stragglers) == 0 }

// offers reports whether the job has a shard for the worker.
func (j *job) offers(worker string) bool {
	if j.exhausted() || len(j.fetching) >= j.maxFetches && !j.at(worker).hasInput && !j.fetching[worker] {
		return false
	}
	return j.waiting > 0 || j.stragglerFor(worker) >= 0
}

func (j *job) stragglerFor(worker string) int {
	return slices.IndexFunc(j.stragglers, func(index int) bool {
		return !slices.ContainsFunc(j.shards[index].copies, func(l Lease) bool { return l.Worker == worker })
	})
}

// take returns a waiting shard, from the worker's last group if that has one,
// or else a straggler.
func (j *job) take(name string, workers []*worker) int {
	if j.waiting == 0 {
		next := j.stragglers[j.stragglerFor(name)]
		j.dropStraggler(next)
		return next
	}
	p := j.edit(name)
	if p.group < 0 || len(j.queues[p.group]) == 0 {
		p.group = j.leastServedGroup(workers)
	}
	next := j.queues[p.group][0]
	j.queues[p.group] = j.queues[p.group][1:]
	j.waiting--
	return next
}

func (j *job) dropStraggler(index int) {
	j.stragglers = slices.DeleteFunc(j.stragglers, func(i int) bool { return i == index })
}

// leastServedGroup returns the group with the most shards for each worker, counting a new one.
func (j *job) leastServedGroup(workers []*worker) int {
	if len(j.queues) == 1 {
		return 0
	}
	sharing := make([]int, len(j.queues))
	for _, w := range workers {
		if group := j.at(w.name).group; group >= 0 {
			sharing[group]++
		}
	}
	best := 0
	for group, queue := range j.queues {
		if len(queue)*(sharing[best]+1) > len(j.queues[best])*(sharing[group]+1) {
			best = group
		}
	}
	return best
}

// requeue puts a shard first, so that one that always fails ends its job early.
func (j *job) requeue(index int) {
	group := j.shards[index].group
	j.queues[group] = append([]int{index}, j.queues[group]...)
	j.waiting++
}
