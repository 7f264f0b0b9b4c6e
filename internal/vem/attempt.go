package vem

import (
	"cmp"
	"context"
	"slices"

	"github.com/graphspace/graphspace/internal/parallel"
	"github.com/graphspace/graphspace/internal/random"
)

// attempt is one try at improving on a candidate: halve every block, and merge them back.
type attempt struct {
	cut
	// reach is how many blocks to go on halving for. Going further than pays at first
	// finds blocks that only pay together.
	reach int
	// byEdges merges without ICL's preference for large blocks.
	byEdges bool
	afresh  bool // start from the coarsest partition instead
	// repair, unless nil, takes the place of all that.
	repair func(*search, context.Context, candidate) (candidate, error)
}

const (
	// large is the nodes × snapshots above which nothing is repaired.
	large = 200_000
	// maxInParallel bounds the nodes and pairs that all threads together keep memory for.
	maxInParallel = 20_000_000
)

// costly reports whether a sweep over so many blocks is too much work to try many starts.
func (d *data) costly(blocks int) bool { return (len(d.edgeless)+d.Graph.Pairs())*blocks > 400_000 }

// attempts lists those that must all fail for the search to end at the candidate.
// The list is longer where they are cheap, or nothing has been found.
func (s *search) attempts(c candidate) []attempt {
	pooled, apart := cut{span: s.Snapshots}, cut{span: 1}
	noStructure := c.icl <= s.coarsest.icl
	list := []attempt{{cut: pooled}}
	if s.Snapshots > 1 {
		list = append(list, attempt{cut: apart})
	}
	if s.Snapshots > 1 && c.blocks > s.coarsest.blocks && len(s.edgeless) <= large {
		list = append(list, attempt{repair: (*search).unswap}, attempt{repair: (*search).resampled})
		// A snapshot says enough on its own only if few blocks are in doubt.
		if c.bound-c.icl < 0.02*float64(len(s.edgeless)) {
			list = append(list, attempt{repair: (*search).searchSnapshots})
		}
	}
	if !s.DegreeCorrected {
		list = append(list, attempt{cut: cut{true, 1}})
	}
	if s.Count > 0 {
		list = append(list, attempt{cut: pooled, byEdges: true})
	}
	if s.Snapshots == 1 {
		small := s.Graph.Pairs() < 5000
		list = append(list, attempt{cut: apart, reach: min(8*c.blocks, 13)})
		if small || s.Count > 0 {
			list = append(list, attempt{cut: apart, reach: max(c.blocks, s.Count, 7) + 1, afresh: true})
		}
		if noStructure && s.Count > 0 {
			list = append(list, attempt{cut: apart, reach: 2 * s.Count, afresh: true})
		}
		if small || noStructure {
			list = slices.Repeat(list, 3)
		}
		return list
	}
	if s.costly(c.blocks) && !noStructure {
		return list
	}
	list = append(list, attempt{cut: cut{true, s.Snapshots}})
	if s.Snapshots > 5 {
		list = append(list, attempt{cut: cut{span: 3}})
	}
	if c.blocks < 3 || s.Count > 0 {
		reach := max(s.Count, 4) + 1
		list = append(list, attempt{cut: pooled, reach: reach}, attempt{cut: apart, reach: reach, afresh: s.Count > 0})
	}
	return list
}

// outcome is the best candidate that an attempt has met, and the one with the most evidence.
type outcome struct{ found, mostEvidence candidate }

// tryInOrder makes the attempts until one is enough, and returns the outcomes up to that one. Threads
// run ahead, but each attempt has a stream of its own, so how far they get is of no account. If the
// first is expected to be enough, they wait for it. The search itself is left in no particular state.
func (s *search) tryInOrder(ctx context.Context, from candidate, list []attempt, expected bool, enough func(outcome) bool) ([]outcome, error) {
	threads := max(min(s.Threads, len(list), maxInParallel/(len(s.edgeless)+s.Graph.Pairs())), 1)
	if s.workers == nil {
		s.workers = make([]*search, max(s.Threads, 1))
		s.workers[0] = newSearch(s.fit)
	}
	seed, outcomes := s.rng.Uint64(), make([]outcome, len(list))
	// Each context derives from the one before, so cancelling one ends all the later attempts.
	contexts, cancels := append(make([]context.Context, 0, len(list)+1), ctx), make([]context.CancelFunc, len(list))
	for i := range list {
		later, cancel := context.WithCancel(contexts[i])
		defer cancel()
		contexts, cancels[i] = append(contexts, later), cancel
	}
	try := func(thread, i int) {
		if contexts[i].Err() != nil {
			return
		} else if s.workers[thread] == nil {
			s.workers[thread] = newSearch(newFit(s.data))
		}
		worker := s.workers[thread]
		worker.coarsest, worker.rng = s.coarsest, random.For(seed, random.Fitting, i)
		var err error
		if outcomes[i], err = worker.try(contexts[i], from, list[i]); err == nil && enough(outcomes[i]) {
			cancels[i]()
		}
	}
	alone := 0
	if expected {
		try(0, 0)
		alone = 1
	}
	parallel.For(threads, len(list)-alone, func(thread, i int) { try(thread, alone+i) })
	made := 1
	for made < len(list) && contexts[made].Err() == nil {
		made++
	}
	return outcomes[:made], ctx.Err()
}

// try makes an attempt. Where it meets nothing better, the outcome is its start.
func (s *search) try(ctx context.Context, from candidate, a attempt) (o outcome, err error) {
	o = outcome{from, from}
	s.resume(from)
	if a.repair != nil {
		o.found, err = a.repair(s, ctx, from)
		return o, err
	}
	c := from
	if a.afresh {
		c = s.coarsest
	}
	for halves := 2 * c.blocks; ; halves *= 2 {
		sweeps := 10
		if halves < a.reach {
			sweeps = 3
		}
		if c, err = s.improve(ctx, s.split(c.labels, c.blocks, s.widest, a.cut), sweeps); err != nil {
			return o, err
		}
		if halves >= a.reach {
			break
		}
	}
	// One merger that loses may open the way to others that gain.
	for losses := 0; losses < 2; {
		if s.better(c, o.found, 0) {
			o.found, losses = c, 0
		}
		if c.evidence() > o.mostEvidence.evidence() && c.blocks <= s.most {
			o.mostEvidence = c
		}
		mergers, losing := s.nextMergers(a.byEdges)
		if losing {
			losses++
		}
		if len(mergers) == 0 || losses == 2 {
			break
		}
		if c, err = s.improve(ctx, merged(c.labels, c.blocks, mergers), 4); err != nil {
			return o, err
		}
	}
	return o, nil
}

// unswap tries the swap that most evens out the connectivity within blocks.
func (s *search) unswap(ctx context.Context, from candidate) (candidate, error) {
	s.restore(from)
	labels := s.evenOutConnectivity(from.labels)
	if labels == nil {
		return from, nil
	}
	from.labels = labels
	return s.resampled(ctx, from)
}

// resampled runs Gibbs sampling before EM. A stretch of time can be stuck with the wrong
// blocks, held there by connectivity of its own, which it is therefore denied.
func (s *search) resampled(ctx context.Context, from candidate) (candidate, error) {
	s.restore(from)
	pooled := s.pooled
	s.pooled = true
	for i := range 20 {
		if err := s.gibbsStep(ctx, &s.rng, i == 0); err != nil {
			return from, err
		}
	}
	err := s.iterate(ctx, 3, 0)
	s.pooled = pooled
	if err != nil {
		return from, err
	}
	return s.improve(ctx, s.likeliest(), 10)
}

// nextMergers returns those to make at once, and whether they lose without need.
func (s *search) nextMergers(byEdges bool) (mergers []merger, losing bool) {
	excess := s.q - cmp.Or(s.Count, s.most)
	if s.Count > 0 && excess <= 0 {
		return nil, false
	}
	mergers = s.mergers(byEdges)
	gaining := 0
	for gaining < len(mergers) && mergers[gaining].gain > 0 {
		gaining++
	}
	if s.Count > 0 {
		gaining = min(gaining, (excess+1)/2)
	} else if s.Faint {
		// The blocks that the edges speak for go last, and so are met on their own.
		slices.SortStableFunc(mergers[:gaining], func(a, b merger) int { return cmp.Compare(b.gain-b.paths, a.gain-a.paths) })
		gaining -= gaining / 3
		if gaining == 2 {
			gaining = 1
		}
	}
	return mergers[:min(max(gaining, excess/4, 1), len(mergers))], gaining == 0 && excess <= 0
}
