package mdl

import "math"

// Tolerances, in nats.
const (
	noise  = 0.03 // for each node: blocks that fit only noise can seem better by so much than those of the next level
	faint  = 0.2  // for each node: blocks that save less may fit only noise
	ruin   = 0.5  // for each node: no sweeps repair mergers that cost more
	astray = 50   // the tactics may wander so far above the best
)

// begin makes a first partition from the coarsest, in a way that differs from start to start.
func (s *searcher) begin(start int, coarsest *snapshot) {
	// The best number of blocks is seldom above half the root of the edges.
	blocks := min(0.8*math.Sqrt(float64(s.edges)), 100)
	if start%3 == 1 && s.count == 0 {
		s.trials()
		return
	} else if start%3 == 2 {
		blocks *= 0.4
	}
	first := max(int(blocks), 2*s.count, 3)
	most := s.overshoot(first, false)
	if s.shift == 1 && s.length > -negligible {
		most = s.overshoot(first, true)
	}
	// While few of the blocks merge there may be many more, whatever the budget.
	for last := 0; s.count == 0 && 4*len(s.used) > 3*most && 2*most > 3*last && most < min(len(s.nodes), maxBlocks) && !s.stopped(); {
		last, most = most, s.overshoot(3*len(s.used), false)
	}
	// Directions do not show blocks that differ only in degree.
	if start == 0 && s.count == 0 && s.length > -faint*float64(len(s.nodes)) {
		s.restore(coarsest)
		s.stratify(1)
		if s.shift == 1 {
			s.stratify(-1)
		}
		s.descend(len(s.used), 0)
		s.restore(&s.best)
	}
}

// overshoot divides, descends, and ends on the best partition so far. It returns the most blocks that it had.
func (s *searcher) overshoot(blocks int, flow bool) (most int) {
	s.divide(blocks, s.steps(), flow)
	most = len(s.used)
	s.descend(most, noise*float64(len(s.nodes)))
	s.restore(&s.best)
	return most
}

// tactic is one way to improve a partition.
type tactic struct {
	apply    func()
	share    float64 // of the work
	due      float64 // the tactic with the least goes next
	failures int     // in a row
}

// improve takes turns among the tactics, with more turns for those that
// succeed, until all keep failing or the work is spent.
func (s *searcher) improve() {
	tactics := []tactic{
		{apply: s.regroup, share: 0.5},
		{apply: s.breathe, share: 0.6},
		{apply: s.trials, share: 2},
		{apply: func() { s.anneal(1-0.3*s.rng.Float64(), 6) }, share: 1},
	}
	if s.shift == 1 {
		tactics = append(tactics, tactic{apply: s.rank, share: 0.3})
	}
	// A small graph gains more from a fresh start, and one turn on a large graph tries much.
	patience := 1
	if len(s.arcs) >= 2000 {
		patience = min(1+100_000/len(s.arcs), 6)
	}
	for s.work < s.deadline && !s.stopped() {
		var next *tactic
		for i := range tactics {
			if t := &tactics[i]; t.failures < patience && (next == nil || t.due < next.due) {
				next = t
			}
		}
		if next == nil {
			break
		}
		before, work := s.best.length, s.work
		next.apply()
		s.record()
		if s.length > s.best.length+astray {
			s.restore(&s.best)
		}
		saved := before - s.best.length
		next.failures++
		if saved > sameLength-5e-5*before {
			for i := range tactics {
				tactics[i].failures = min(tactics[i].failures, patience-1)
			}
			next.failures = 0
		}
		if saved > astray-0.01*before { // blocks were missing, and more may be
			s.extend(0.75)
		}
		next.due += float64(s.work-work) * math.Pow(1.5, float64(next.failures)) / next.share
	}
	s.restore(&s.best)
	clear(s.rests)
	s.quench(5, manyBlocks)
	s.record()
}

// breathe doubles the blocks and merges them again, which finds what no one split shows.
func (s *searcher) breathe() {
	blocks, steps := len(s.used), 1+int(float64(s.steps())*(0.15+0.65*s.rng.Float64()))
	s.divide(max(2*blocks, 4), steps, s.shift == 1 && s.rng.Below(4) == 0)
	s.descend(blocks, 0)
}

// rank parts the senders of each block from its receivers, and merges again.
func (s *searcher) rank() {
	blocks := len(s.used)
	s.stratify(-1)
	s.descend(blocks, 0)
}

// descend merges blocks a third at a time, with sweeps between, and ends on the
// best level. Blocks that were fitted to noise hold on to their nodes, so it merges
// at a loss until a level beats the coarsest partition, and either comes near the
// best or has only the former number of blocks. After that it goes on only while
// the length is less than tolerance above the best level's.
func (s *searcher) descend(former int, tolerance float64) {
	nodes := float64(len(s.nodes))
	s.before.length = math.Inf(1)
	clear(s.rests)
	for level, regroup := 0, s.clumpy; !s.stopped(); {
		s.fill()
		if regroup {
			before := s.length
			s.sweepPieces(int(s.rng.Below(3)), 1, 0)
			regroup = s.gained(before)
		}
		s.cool(0.7, 2)
		blocks, fewest := len(s.used), max(s.count, 1)
		if s.length < s.before.length || s.count > 0 {
			s.save(&s.before)
			level = blocks
		}
		limit := -negligible
		if s.length > noise*nodes {
			limit = math.Inf(1)
		}
		if s.shrink(max(blocks*2/3, fewest), limit) {
			continue
		}
		near := s.count == 0 && s.before.length < 0 && (blocks <= former || s.before.length < s.best.length+astray)
		past := near && blocks <= level && s.length >= s.before.length+tolerance
		if past || !s.shrink(max(blocks*5/6, fewest), math.Inf(1)) || near && s.length > s.before.length+ruin*nodes {
			s.restore(&s.before)
			s.record()
			return
		}
		clear(s.rests)
	}
}

// fill splits blocks until there are as many as were asked for.
func (s *searcher) fill() {
	for len(s.used) < s.count && !s.stopped() {
		if r := s.someone(s.used); s.blocks[r].size > 1 {
			s.split(r)
		}
	}
}

// trials makes a trial for each block, or for a few if they are so large that breathing serves better.
func (s *searcher) trials() {
	const enough = 1e8 // work
	for i, end := max(len(s.used), 4), min(s.work+enough, s.deadline); i > 0 && s.work < end && !s.stopped(); i-- {
		s.trial()
		s.record()
	}
}

// trial splits a block, merges two, or does both. It lets their nodes settle,
// and goes back unless the length fell, or by chance if it rose a little.
func (s *searcher) trial() {
	const (
		splits, resplits = 0.45, 0.2 // the other trials only merge
		temperature      = 3
		hope             = 3 // the nats that a node may yet save by roaming
	)
	s.save(&s.before)
	r, kind := s.someone(s.used), s.rng.Float64()
	s.members = s.members[:0]
	if kind >= splits {
		into := s.partner(r)
		if into != r {
			s.enlist(r, into)
			s.merge(r, into, math.Inf(1))
		} else {
			kind = 0
		}
		r = into
		if kind >= splits+resplits { // a fixed count needs a split elsewhere
			r = s.someone(s.used)
		}
	}
	if (kind < splits+resplits || s.count > 0) && s.blocks[r].size > 1 && len(s.used) < maxBlocks {
		s.exchange(r, s.split(r))
	}
	if s.count > 0 && len(s.used) > s.count {
		s.mergeAny()
	}
	if s.length < s.before.length+hope*float64(len(s.members)) {
		s.settle(2, func(u uint32) { s.visit(u, 0, fewBlocks) })
	}
	if s.length > s.before.length-temperature*math.Log(s.rng.Float64()) || s.count > 0 && len(s.used) != s.count {
		s.restore(&s.before)
	}
}

// partner returns a block that r might merge with, or r if there is none.
func (s *searcher) partner(r uint32) uint32 {
	if t := s.rivals[s.someone(s.blocks[r].members)]; s.rng.Coin() && t != r && s.blocks[t].size > 0 && s.blocks[t].side == s.blocks[r].side {
		return t
	}
	return s.bestMerger(r).into
}

// enlist makes the nodes of two blocks those that settle.
func (s *searcher) enlist(r, t uint32) {
	s.members = append(append(s.members[:0], s.blocks[r].members...), s.blocks[t].members...)
	s.rng.Shuffle(s.members)
}

// exchange lets the nodes of two blocks move between them.
func (s *searcher) exchange(r, t uint32) {
	s.enlist(r, t)
	s.settle(3, func(u uint32) {
		if s.blocks[s.blockOf[u]].size > 1 {
			s.liftNode(u)
			s.place(u, []uint32{r, t}, 0)
		}
	})
}

// settle visits the enlisted nodes up to so many times, while that saves something.
func (s *searcher) settle(sweeps int, visit func(u uint32)) {
	for before := math.Inf(1); sweeps > 0 && s.length < before-0.3 && !s.stopped(); sweeps-- {
		before = s.length
		for _, u := range s.members {
			visit(u)
		}
	}
}
