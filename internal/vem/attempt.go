package vem

import (
	"cmp"
	"context"
	"slices"
)

// attempt is one try at improving on a candidate: halve every block, and merge them back.
type attempt struct {
	cut
	// reach is how many blocks to go on halving for. Going further than pays at first
	// finds blocks that only pay together.
	reach int
	// byEdges merges without ICL's preference for large blocks.
	byEdges bool
	afresh  bool // start from the plain model instead
	// mend, unless nil, takes the place of all that.
	mend func(*search, context.Context, candidate) (candidate, error)
}

const (
	// large is the nodes × snapshots above which nothing is mended.
	large = 200_000
	// costly is the work of a sweep above which only the first few attempts are made.
	costly = 400_000
)

// attempts lists those that must all fail for the search to end at the candidate.
// The list is longer where they are cheap, or nothing has been found.
func (s *search) attempts(c candidate) []attempt {
	pooled, apart := cut{span: s.Snapshots}, cut{span: 1}
	lost := c.icl <= s.plain.icl
	list := []attempt{{cut: pooled}}
	if s.Snapshots > 1 {
		list = append(list, attempt{cut: apart})
	}
	if s.Snapshots > 1 && c.blocks > s.plain.blocks && len(s.idle) <= large {
		list = append(list, attempt{mend: (*search).unswapped}, attempt{mend: (*search).stirred})
		// A snapshot says enough on its own only if few blocks are in doubt.
		if c.bound-c.icl < 0.02*float64(len(s.idle)) {
			list = append(list, attempt{mend: (*search).redone})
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
		if lost && s.Count > 0 {
			list = append(list, attempt{cut: apart, reach: 2 * s.Count, afresh: true})
		}
		if small || lost {
			list = slices.Repeat(list, 3)
		}
		return list
	}
	if (len(s.idle)+s.Graph.Pairs())*c.blocks > costly && !lost {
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

// try makes an attempt. Where it meets nothing better, the outcome is its start.
func (s *search) try(ctx context.Context, from candidate, a attempt) outcome {
	o := outcome{from, from, ctx.Err()}
	s.resume(from)
	switch {
	case o.err != nil:
	case a.mend != nil:
		o.found, o.err = a.mend(s, ctx, from)
	default:
		o.found, o.rival, o.err = s.halveAndMerge(ctx, from, a)
	}
	return o
}

func (s *search) halveAndMerge(ctx context.Context, from candidate, a attempt) (best, rival candidate, err error) {
	best, rival = from, from
	c := from
	if a.afresh {
		c = s.plain
	}
	for halves := 2 * c.blocks; ; halves *= 2 {
		sweeps := 10
		if halves < a.reach {
			sweeps = 3
		}
		if c, err = s.improve(ctx, s.splitter.split(c.labels, c.blocks, s.widest, a.cut), sweeps); err != nil {
			return best, rival, err
		}
		if halves >= a.reach {
			break
		}
	}
	// One merger that loses may open the way to others that gain.
	for losses := 0; losses < 2; {
		if s.better(c, best, 0) {
			best, losses = c, 0
		}
		if c.evidence() > rival.evidence() && c.blocks <= s.most {
			rival = c
		}
		mergers, losing := s.nextMergers(a.byEdges)
		if losing {
			losses++
		}
		if len(mergers) == 0 || losses == 2 {
			break
		}
		if c, err = s.improve(ctx, merged(c.labels, c.blocks, mergers), 4); err != nil {
			return best, rival, err
		}
	}
	return best, rival, nil
}

// unswapped tries the swap that most evens out the connectivity within blocks.
func (s *search) unswapped(ctx context.Context, from candidate) (candidate, error) {
	s.restore(from)
	labels := s.evened(from.labels)
	if labels == nil {
		return from, nil
	}
	from.labels = labels
	return s.stirred(ctx, from)
}

// stirred runs Gibbs sampling before EM. A stretch of time can be stuck with the wrong
// blocks, held there by connectivity of its own, which it is therefore denied.
func (s *search) stirred(ctx context.Context, from candidate) (candidate, error) {
	s.restore(from)
	pooled := s.pooled
	s.pooled = true
	for i := range 20 {
		s.maximise(i == 0)
		if _, err := s.sweep(ctx, &s.rng); err != nil {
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
