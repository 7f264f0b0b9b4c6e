package schedule

// job is the shards of one job that wait for a worker, and their history.
type job struct {
	id       JobID
	shards   []shard
	queues   [][]int        // the waiting shards of each group
	groupOf  map[string]int // the group that each worker took from last
	failedOn map[string]bool
	waiting  int
	running  int
	lastTry  uint64
}

type shard struct{ group, failures, losses int }

func newJob(id JobID, groupSizes []int) *job {
	j := &job{
		id:       id,
		queues:   make([][]int, len(groupSizes)),
		groupOf:  make(map[string]int),
		failedOn: make(map[string]bool),
	}
	for group, size := range groupSizes {
		for range size {
			j.queues[group] = append(j.queues[group], len(j.shards))
			j.shards = append(j.shards, shard{group: group})
		}
	}
	j.waiting = len(j.shards)
	return j
}

// take returns a waiting shard, from the worker's last group if that has one.
func (j *job) take(name string, workers []worker) int {
	group, ok := j.groupOf[name]
	if !ok || len(j.queues[group]) == 0 {
		group = j.neediestGroup(workers)
		j.groupOf[name] = group
	}
	next := j.queues[group][0]
	j.queues[group] = j.queues[group][1:]
	j.waiting--
	return next
}

// neediestGroup returns the group that leaves a newcomer the most shards.
func (j *job) neediestGroup(workers []worker) int {
	sharing := make([]int, len(j.queues))
	for _, w := range workers {
		if group, ok := j.groupOf[w.name]; ok {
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
