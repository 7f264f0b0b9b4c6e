package schedule

import (
	"cmp"
	"slices"
	"time"
)

// Needs is the bytes that a job takes.
type Needs struct {
	// Process and Thread are of a worker's memory. It keeps them between shards,
	// since its tables and pools are costly to build again.
	Process, Thread int64
	Input           int64 // to be sent to each worker
}

func (n Needs) with(threads int) int64 {
	if threads == 0 {
		return 0
	}
	return n.Process + int64(threads)*n.Thread
}

// nextJob shares the slots equally: it picks the job with the fewest shards
// running and, of those, the one that has waited longest. It returns nil, too,
// to let a worker run empty for a job that is starving.
func (s *Scheduler) nextJob(w *worker, offering []*job, now time.Time) *job {
	if !slices.ContainsFunc(offering, func(j *job) bool { return j.offers(w.name) && j.fits(w) }) {
		return nil
	}
	free, reclaimable := w.memory, int64(0)
	for _, j := range s.jobs {
		p := j.at(w.name)
		free -= j.needs.with(p.threads)
		if p.leases == 0 && !j.offers(w.name) {
			reclaimable += j.needs.with(p.threads)
		}
	}
	var best *job
	for _, j := range offering {
		if !j.offers(w.name) || !j.fits(w) {
			continue
		}
		avoided := j.at(w.name).failed && s.hasUntriedWorker(j)
		if (avoided || j.growth(w) > free+reclaimable) && !s.starving(j, w, now) {
			continue
		}
		if best == nil || cmp.Or(cmp.Compare(j.active, best.active), cmp.Compare(j.lastTry, best.lastTry)) < 0 {
			best = j
		}
	}
	if best == nil || !s.makeRoom(w, best, free) {
		return nil
	}
	return best
}

func (s *Scheduler) starving(j *job, w *worker, now time.Time) bool {
	return j.active == 0 && j.at(w.name).leases == 0 && now.Sub(j.served) >= s.cfg.Turn
}

// makeRoom unloads other jobs that are idle on the worker, first those that
// have nothing more for it, and reports whether the job then fits.
func (s *Scheduler) makeRoom(w *worker, newcomer *job, free int64) bool {
	for _, wanted := range []bool{false, true} {
		for _, j := range s.jobs {
			if newcomer.growth(w) <= free {
				return true
			}
			if p := j.at(w.name); j != newcomer && p.leases == 0 && p.threads > 0 && j.offers(w.name) == wanted {
				free += j.needs.with(p.threads)
				j.edit(w.name).threads = 0
			}
		}
	}
	return newcomer.growth(w) <= free
}

func (j *job) fits(w *worker) bool { return j.needs.with(1) <= w.memory }

// growth is the memory that one more shard would add on the worker.
func (j *job) growth(w *worker) int64 {
	p := j.at(w.name)
	return j.needs.with(max(p.leases+1, p.threads)) - j.needs.with(p.threads)
}

// hasUntriedWorker is how one broken machine is told from a broken job.
func (s *Scheduler) hasUntriedWorker(j *job) bool {
	return slices.ContainsFunc(s.workers, func(w *worker) bool { return j.fits(w) && !j.at(w.name).failed })
}
