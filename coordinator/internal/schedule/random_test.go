package schedule

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// history drives a scheduler with random events, and keeps its own account of
// what must be true.
type history struct {
	*testing.T
	seed    uint64
	rng     *rand.Rand
	s       *Scheduler
	now     time.Time
	slots   map[string]int  // of the workers present
	counted map[JobID][]int // how often each shard of a live job was counted
	memory  map[JobID]Needs
	lastJob JobID
	copies  int // leases given for a shard that had one
	issued  []Lease
	current []Lease
}

func TestRandomHistoriesCountEachShardOnce(t *testing.T) {
	seeds, copies := uint64(10_000), 0
	if testing.Short() {
		seeds = 500
	}
	for seed := range seeds {
		h := &history{
			T: t, seed: seed, rng: rand.New(rand.NewPCG(seed, 0)), s: New(testConfig), now: t0,
			slots: make(map[string]int), counted: make(map[JobID][]int), memory: make(map[JobID]Needs),
		}
		for range 60 {
			h.step()
			h.assign()
		}
		h.finish()
		copies += h.copies
	}
	if copies < int(seeds) {
		t.Errorf("only %d slow shards ran twice", copies)
	}
}

func (h *history) check(ok bool, problem string) {
	if !ok {
		h.Helper()
		h.Fatalf("seed %d: %s", h.seed, problem)
	}
}

func memoryOf(worker string) int64 { return 40 + 20*int64(worker[0]-'a') }

func (h *history) step() {
	name := "abcd"[h.rng.IntN(4):][:1]
	switch event := h.rng.IntN(20); {
	case event < 2:
		h.add()
	case event < 6:
		h.slots[name] = 1 + int(name[0])%3
		h.s.Join(name, h.slots[name], memoryOf(name))
	case event < 7:
		delete(h.slots, name)
		h.s.Leave(name)
	case event < 8:
		id := JobID(h.rng.IntN(8))
		if action := h.rng.IntN(3); action > 0 {
			h.s.Pause(id, action == 1)
			break
		}
		h.s.Remove(id)
		h.forget(id)
	case event < 10:
		h.now = h.now.Add(time.Duration(h.rng.IntN(90)) * time.Second)
		for _, l := range h.s.Review(h.now) {
			h.ended(l, h.s.Lose(l), true)
		}
	case event < 13 && len(h.issued) > 0:
		h.reply(h.issued[h.rng.IntN(len(h.issued))]) // most likely late, or a duplicate
	case len(h.current) > 0:
		h.reply(h.current[h.rng.IntN(len(h.current))])
	}
}

func (h *history) add() {
	sizes, total := make([]int, 1+h.rng.IntN(3)), 0
	for i := range sizes {
		sizes[i] = 1 + h.rng.IntN(4)
		total += sizes[i]
	}
	h.lastJob++
	h.counted[h.lastJob] = make([]int, total)
	h.memory[h.lastJob] = Needs{h.rng.Int64N(50), h.rng.Int64N(20), h.rng.Int64N(60)}
	h.s.Add(h.lastJob, sizes, h.memory[h.lastJob], h.now)
}

func (h *history) reply(l Lease) {
	switch h.rng.IntN(6) {
	case 0:
		h.ended(l, h.s.Fail(l), false)
	case 1:
		h.ended(l, h.s.Lose(l), true)
	case 2:
		h.s.Renew(l, h.now)
		if l.Shard%2 == 0 {
			h.s.InputReceived(l)
		}
	default:
		h.complete(l)
	}
}

func (h *history) complete(l Lease) {
	counts, others := h.s.Complete(l, h.now)
	h.check(counts == h.drop(l), "a result must count if and only if its lease is current")
	if counts {
		h.counted[l.Job][l.Shard]++
	}
	for _, other := range others {
		h.check(h.drop(other) && other.Job == l.Job && other.Shard == l.Shard, "another shard's lease was ended")
	}
}

func (h *history) ended(l Lease, outcome Outcome, lost bool) {
	h.check((outcome != Ignored) == h.drop(l), "an error must count if and only if its lease is current")
	if lost && outcome != Ignored {
		delete(h.slots, l.Worker)
	}
	if outcome == GivenUp {
		h.forget(l.Job)
	}
}

func (h *history) drop(l Lease) (wasCurrent bool) {
	before := len(h.current)
	h.current = slices.DeleteFunc(h.current, func(c Lease) bool { return c == l })
	return len(h.current) < before
}

func (h *history) forget(id JobID) {
	delete(h.counted, id)
	h.current = slices.DeleteFunc(h.current, func(c Lease) bool { return c.Job == id })
}

func (h *history) assign() {
	for _, l := range h.s.Assign(h.now) {
		h.check(h.counted[l.Job] != nil && h.counted[l.Job][l.Shard] == 0, "a finished shard was given out")
		held, threads, memory := 0, map[JobID]int64{l.Job: 1}, int64(0)
		for _, c := range h.current {
			if c.Job == l.Job && c.Shard == l.Shard {
				h.check(c.Worker != l.Worker, "a worker has a shard twice")
				h.copies++
			}
			if c.Worker == l.Worker {
				held++
				threads[c.Job]++
			}
		}
		for id, n := range threads {
			memory += h.memory[id].Process + n*h.memory[id].Thread
		}
		h.check(memory <= memoryOf(l.Worker), "a worker was given more than its memory holds")
		h.check(held < h.slots[l.Worker], "a worker that is full or absent was given a shard")
		h.issued, h.current = append(h.issued, l), append(h.current, l)
	}
}

// finish checks that one sound worker is enough to complete every live job.
func (h *history) finish() {
	for id := range h.counted {
		h.s.Pause(id, false)
	}
	h.slots["sound"] = 1
	h.s.Join("sound", 1, memoryOf("sound"))
	// The four others hang on to their shards, and each may take a copy first.
	for idle := 0; idle < 6; {
		h.assign()
		if i := slices.IndexFunc(h.current, func(l Lease) bool { return l.Worker == "sound" }); i >= 0 {
			h.complete(h.current[i])
			idle = 0
		} else {
			h.now = h.now.Add(1000 * time.Hour)
			h.s.Review(h.now)
			idle++
		}
	}
	for id, counts := range h.counted {
		h.check(slices.Min(counts) == 1 && slices.Max(counts) == 1, "a shard was not counted exactly once")
		h.s.Remove(id)
	}
	h.check(len(h.s.jobs)+len(h.s.leases) == 0 && len(h.s.known) == len(h.slots), "the scheduler holds on to ended jobs or lost workers")
}
