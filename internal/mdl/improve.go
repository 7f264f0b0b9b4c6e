package mdl

import "math"

// Tolerances, in nats.
const (
	noiseGain = 0.03 // for each node: blocks that fit only noise can seem better by so much than those of the next level
	faintGain = 0.2  // for each node: blocks that save less may fit only noise
	maxLoss   = 0.5  // for each node: no sweeps repair mergers that cost more
	maxExcess = 50   // the search may wander so far above the best
)

// initialise makes a first partition from the coarsest, in a way that differs from start to start.
func (s *searcher) initialise(start int, coarsest *checkpoint) {
	// The best number of blocks is seldom above half the root of the edges.
	blocks := min(0.8*math.Sqrt(float64(s.edges)), 100)
	if start%3 == 1 && s.count == 0 {
		s.splitMergeTrials()
		return
	} else if start%3 == 2 {
		blocks *= 0.4
	}
	first := max(int(blocks), 2*s.count, 3)
	most := s.divideAndMerge(first, false)
	if s.shift == 1 && s.length > -negligible {
		most = s.divideAndMerge(first, true)
	}
	// While few of the blocks merge there may be many more, whatever the budget.
	for last := 0; s.count == 0 && 4*len(s.used) > 3*most && 2*most > 3*last && most < min(len(s.nodes), maxBlocks) && !s.stopped(); {
		last, most = most, s.divideAndMerge(3*len(s.used), false)
	}
	// Directions do not show blocks that differ only in degree.
	if start == 0 && s.count == 0 && s.length > -faintGain*float64(len(s.nodes)) {
		s.restore(coarsest)
		s.splitByDegree(1)
		if s.shift == 1 {
			s.splitByDegree(-1)
		}
		s.agglomerate(len(s.used), 0)
		s.restore(&s.best)
	}
}

// divideAndMerge divides, agglomerates, and ends on the best partition so far. It returns the most blocks that it had.
func (s *searcher) divideAndMerge(blocks int, antisymmetric bool) (most int) {
	s.divide(blocks, s.steps(), antisymmetric)
	most = len(s.used)
	s.agglomerate(most, noiseGain*float64(len(s.nodes)))
	s.restore(&s.best)
	return most
}

// heuristic is one kind of change to a partition, with its schedule.
type heuristic struct {
	apply    func()
	share    float64 // of the work
	due      float64 // the heuristic with the least goes next
	failures int     // in a row
}

// improve takes turns among the heuristics, with more turns for those that
// succeed, until all keep failing or the work is spent.
func (s *searcher) improve() {
	heuristics := []heuristic{
		{apply: s.moveClusters, share: 0.5},
		{apply: s.splitAndMerge, share: 0.6},
		{apply: s.splitMergeTrials, share: 2},
		{apply: func() { s.anneal(1-0.3*s.rng.Float64(), 6) }, share: 1},
	}
	if s.shift == 1 {
		heuristics = append(heuristics, heuristic{apply: s.splitSenders, share: 0.3})
	}
	// A small graph gains more from a fresh start, and one turn on a large graph tries much.
	patience := 1
	if len(s.arcs) >= 2000 {
		patience = min(1+100_000/len(s.arcs), 6)
	}
	for s.work < s.deadline && !s.stopped() {
		var next *heuristic
		for i := range heuristics {
			if t := &heuristics[i]; t.failures < patience && (next == nil || t.due < next.due) {
				next = t
			}
		}
		if next == nil {
			break
		}
		before, work := s.best.length, s.work
		next.apply()
		s.record()
		if s.length > s.best.length+maxExcess {
			s.restore(&s.best)
		}
		saved := before - s.best.length
		next.failures++
		if saved > sameLength-5e-5*before {
			for i := range heuristics {
				heuristics[i].failures = min(heuristics[i].failures, patience-1)
			}
			next.failures = 0
		}
		if saved > maxExcess-0.01*before { // blocks were missing, and more may be
			s.extend(0.75)
		}
		next.due += float64(s.work-work) * math.Pow(1.5, float64(next.failures)) / next.share
	}
	s.restore(&s.best)
	clear(s.skips)
	s.quench(5, manyBlocks)
	s.record()
}

// splitAndMerge doubles the blocks and merges them again, which finds what no one split shows.
func (s *searcher) splitAndMerge() {
	blocks, steps := len(s.used), 1+int(float64(s.steps())*(0.15+0.65*s.rng.Float64()))
	s.divide(max(2*blocks, 4), steps, s.shift == 1 && s.rng.Below(4) == 0)
	s.agglomerate(blocks, 0)
}

// splitSenders parts the senders of each block from its receivers, and merges again.
func (s *searcher) splitSenders() {
	blocks := len(s.used)
	s.splitByDegree(-1)
	s.agglomerate(blocks, 0)
}

// agglomerate merges blocks a third at a time, with sweeps between, and ends on the
// best level. Blocks that were fitted to noise keep their nodes, so it merges
// at a loss until a level beats the coarsest partition, and either comes near the
// best or has only the former number of blocks. After that it goes on only while
// the length is less than tolerance above the best level's.
func (s *searcher) agglomerate(former int, tolerance float64) {
	nodes := float64(len(s.nodes))
	s.before.length = math.Inf(1)
	clear(s.skips)
	for level, moveClusters := 0, s.clustered; !s.stopped(); {
		s.splitToCount()
		if moveClusters {
			before := s.length
			s.sweepClusters(int(s.rng.Below(3)), 1, 0)
			moveClusters = s.gained(before)
		}
		s.cool(0.7, 2)
		blocks, fewest := len(s.used), max(s.count, 1)
		if s.length < s.before.length || s.count > 0 {
			s.save(&s.before)
			level = blocks
		}
		limit := -negligible
		if s.length > noiseGain*nodes {
			limit = math.Inf(1)
		}
		if s.shrink(max(blocks*2/3, fewest), limit) {
			continue
		}
		near := s.count == 0 && s.before.length < 0 && (blocks <= former || s.before.length < s.best.length+maxExcess)
		past := near && blocks <= level && s.length >= s.before.length+tolerance
		if past || !s.shrink(max(blocks*5/6, fewest), math.Inf(1)) || near && s.length > s.before.length+maxLoss*nodes {
			s.restore(&s.before)
			s.record()
			return
		}
		clear(s.skips)
	}
}

// splitToCount splits blocks until there are as many as were asked for.
func (s *searcher) splitToCount() {
	for len(s.used) < s.count && !s.stopped() {
		if r := s.pick(s.used); s.blocks[r].size > 1 {
			s.split(r)
		}
	}
}

// splitMergeTrials makes one trial for each block, or for a few if they are so large that splitting all at once serves better.
func (s *searcher) splitMergeTrials() {
	const enough = 1e8 // work
	for i, end := max(len(s.used), 4), min(s.work+enough, s.deadline); i > 0 && s.work < end && !s.stopped(); i-- {
		s.splitMergeTrial()
		s.record()
	}
}

// splitMergeTrial splits a block, merges two, or does both. It sweeps their nodes,
// and goes back unless the length fell, or by chance if it rose a little.
func (s *searcher) splitMergeTrial() {
	const (
		splits, resplits = 0.45, 0.2 // the other trials only merge
		temperature      = 3
		maxSaving        = 3 // the nats that a node may yet save by moving to any block
	)
	s.save(&s.before)
	r, kind := s.pick(s.used), s.rng.Float64()
	s.members = s.members[:0]
	if kind >= splits {
		into := s.partner(r)
		if into != r {
			s.listMembers(r, into)
			s.merge(r, into, math.Inf(1))
		} else {
			kind = 0
		}
		r = into
		if kind >= splits+resplits { // a fixed count needs a split elsewhere
			r = s.pick(s.used)
		}
	}
	if (kind < splits+resplits || s.count > 0) && s.blocks[r].size > 1 && len(s.used) < maxBlocks {
		s.exchange(r, s.split(r))
	}
	if s.count > 0 && len(s.used) > s.count {
		s.mergeAny()
	}
	if s.length < s.before.length+maxSaving*float64(len(s.members)) {
		s.sweepUntilStable(2, func(u uint32) { s.visit(u, 0, fewBlocks) })
	}
	if s.length > s.before.length-temperature*math.Log(s.rng.Float64()) || s.count > 0 && len(s.used) != s.count {
		s.restore(&s.before)
	}
}

// partner returns a block that r might merge with, or r if there is none.
func (s *searcher) partner(r uint32) uint32 {
	t := s.runnersUp[s.pick(s.blocks[r].members)]
	if s.rng.Coin() && t != r && s.blocks[t].size > 0 && s.blocks[t].side == s.blocks[r].side {
		return t
	}
	return s.bestMerger(r).into
}

// listMembers lists the nodes of two blocks, in random order.
func (s *searcher) listMembers(r, t uint32) {
	s.members = append(append(s.members[:0], s.blocks[r].members...), s.blocks[t].members...)
	s.rng.Shuffle(s.members)
}

// exchange lets the nodes of two blocks move between them.
func (s *searcher) exchange(r, t uint32) {
	s.listMembers(r, t)
	s.sweepUntilStable(3, func(u uint32) {
		if s.blocks[s.blockOf[u]].size > 1 {
			s.removeNode(u)
			s.place(u, []uint32{r, t}, 0)
		}
	})
}

// sweepUntilStable visits the listed nodes up to so many times, while that saves something.
func (s *searcher) sweepUntilStable(sweeps int, visit func(u uint32)) {
	for before := math.Inf(1); sweeps > 0 && s.length < before-0.3 && !s.stopped(); sweeps-- {
		before = s.length
		for _, u := range s.members {
			visit(u)
		}
	}
}
