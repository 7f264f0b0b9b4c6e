package vem

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/graphspace/graphspace/pkg/random"
)

// candidate is a partition at which EM has stopped.
type candidate struct {
	labels     []uint32
	blocks     int
	icl, bound float64
	faint      bool
	nuisance
}

// attempt is one try at improving on a candidate: halve every block, so many times
// over, and merge them back. Going further than pays at first finds blocks that only
// pay together.
type attempt struct {
	cut
	depth int
	// pathWeight is 1 to merge by ICL, and 0 to merge by the edges alone.
	pathWeight float64
	afresh     bool // start from no blocks instead, and go as deep as the candidate
}

// search runs EM from many starts, each made from the best partition so far.
type search struct {
	*fit
	splitter *splitter
	rival    candidate // of the highest bound
	rng      random.Stream
	most     int // blocks in a result
	widest   int // blocks on the way to one
}

func newSearch(f *fit) *search {
	s := &search{fit: f, rng: random.For(f.Seed, random.Fitting, 0)}
	s.splitter, s.widest = newSplitter(f.data, &s.rng), max(int(math.Sqrt(maxCells/float64(f.Snapshots))), 2)
	if s.most = min(MaxCount, s.widest, f.n); f.Count == 0 {
		s.most = min(s.most, MaxChosen)
	}
	s.widest = min(s.widest, s.most+s.most/2+1)
	return s
}

func (s *search) small() bool { return s.Graph.Pairs() < 5000 }

func (s *search) attempts() (list []attempt) {
	spans := []int{s.Snapshots}
	if s.Snapshots > 1 {
		spans = append(spans, 1)
	}
	if s.Snapshots > 5 {
		spans = append(spans, 3)
	}
	for _, depth := range []int{1, 3} {
		for _, span := range spans {
			list = append(list, attempt{cut: cut{span: span}, depth: depth, pathWeight: 1})
		}
		if !s.DegreeCorrected && depth == 1 {
			for _, span := range spans[:min(len(spans), 2)] {
				list = append(list, attempt{cut: cut{true, span}, depth: 1, pathWeight: 1})
			}
		}
	}
	if s.Count > 0 {
		list = append(list, attempt{cut: cut{span: s.Snapshots}, depth: 1})
	}
	if s.Count > 0 || s.Snapshots == 1 && s.small() {
		list = append(list, attempt{cut: cut{span: 1}, pathWeight: 1, afresh: true})
	}
	return list
}

func (s *search) run(ctx context.Context) (candidate, error) {
	labels := make([]uint32, len(s.idle))
	for v := range labels {
		labels[v] = uint32(s.sideOf(v % s.n))
	}
	best := s.tuned(candidate{labels: labels, nuisance: s.nuisance})
	if best.blocks == s.Count {
		return best, ctx.Err()
	}
	s.rival = best
	attempts := s.attempts()
	plain := best
	// Attempts are cheap on a small graph, and while no blocks have been found.
	patience := func() int {
		if s.Snapshots == 1 && (s.small() || best.icl <= plain.icl) {
			return 3 * len(attempts)
		}
		return len(attempts)
	}
	for i, round, failures := 0, 0, 0; failures < patience() && round < 20+2*patience(); round++ {
		a, from := attempts[i%len(attempts)], best
		if a.afresh {
			from, a.depth = plain, bits.Len(uint(max(s.Count, best.blocks, 4)))
			from.nuisance = best.nuisance
		}
		found, err := s.try(ctx, from, a)
		if err != nil {
			return best, err
		}
		if failures++; s.better(found, best, 0.5+1e-4*math.Abs(best.icl)) {
			failures = 0
		}
		// An attempt that adds many blocks is made again.
		if failures > 0 || 4*found.blocks <= 5*best.blocks {
			i++
		}
		if s.better(found, best, 0) {
			best = s.tuned(found)
		}
	}
	found, err := s.converge(ctx, best)
	if s.better(found, best, 0) {
		best = found
	}
	if err == nil && s.Faint && s.Count == 0 && s.rival.blocks > best.blocks && s.rival.bound > best.bound-10 {
		bound := max(best.bound, found.bound)
		if found, err = s.converge(ctx, s.tuned(s.rival)); found.blocks > best.blocks && found.bound > bound+2 {
			best, best.faint = found, true
		}
	}
	return s.filled(best), err
}

func (s *search) converge(ctx context.Context, c candidate) (candidate, error) {
	s.nuisance = c.nuisance
	return s.refine(ctx, slices.Clone(c.labels), 100, 1e-4)
}

// better compares ICL or, if the number of blocks is given, first the nearness to it
// and then the bound. ICL would leave a block nearly empty rather than use it.
func (s *search) better(a, b candidate, margin float64) bool {
	if s.Count == 0 {
		return a.blocks <= s.most && a.icl > b.icl+margin
	}
	return a.blocks <= s.Count && (a.blocks > b.blocks || a.blocks == b.blocks && a.bound > b.bound+margin)
}

// restore loads a candidate, and returns its ICL.
func (s *search) restore(c candidate) float64 {
	s.nuisance = c.nuisance
	s.load(c.labels)
	return s.settle()
}

// tuned returns the candidate with the nuisance that suits it best.
func (s *search) tuned(c candidate) candidate {
	s.restore(c)
	s.tune()
	icl := s.settle()
	return candidate{labels: c.labels, blocks: s.q, icl: icl, bound: c.bound + icl - c.icl, nuisance: s.nuisance}
}

// refine runs EM from the labels, and leaves the fit loaded with those where it stops.
func (s *search) refine(ctx context.Context, labels []uint32, sweeps int, tolerance float64) (c candidate, err error) {
	s.load(labels)
	s.settle()
	if err := s.iterate(ctx, sweeps, tolerance); err != nil {
		return candidate{icl: math.Inf(-1)}, err
	}
	c.bound, c.labels = s.score(), s.likeliest()
	s.load(c.labels)
	c.icl = s.settle()
	c.blocks, c.nuisance = s.q, s.nuisance
	return c, nil
}

// improve is refine, followed by any renaming of blocks over time that helps.
func (s *search) improve(ctx context.Context, labels []uint32, sweeps int) (candidate, error) {
	const tolerance = 2e-3
	c, err := s.refine(ctx, labels, sweeps, tolerance)
	for _, byMembers := range []bool{true, false} {
		if err != nil || s.Snapshots == 1 {
			break
		}
		if labels = s.aligned(c.labels, byMembers); labels == nil {
			continue
		}
		if s.load(labels); s.settle() <= c.icl {
			s.restore(c)
			continue
		}
		c, err = s.refine(ctx, labels, sweeps, tolerance)
	}
	return c, err
}

// try returns the best candidate that an attempt meets, or else the one it starts from.
func (s *search) try(ctx context.Context, from candidate, a attempt) (best candidate, err error) {
	best, s.nuisance = from, from.nuisance
	c := from
	for deeper := true; deeper && c.blocks < s.widest; {
		labels, sweeps := s.splitter.split(c.labels, c.blocks, s.widest, a.cut), 10
		if a.depth--; a.depth > 0 && (a.afresh || 2*c.blocks <= max(s.shallow(), s.Count)) {
			sweeps = 3
		} else {
			deeper = false
		}
		if c, err = s.improve(ctx, labels, sweeps); err != nil {
			return best, err
		}
	}
	// One merger that loses may open the way to others that gain.
	for losses := 0; losses < 2; {
		if s.better(c, best, 0) {
			best, losses = c, 0
		}
		if c.bound > s.rival.bound && c.blocks <= s.most {
			s.rival = c
		}
		mergers, losing := s.nextMergers(a.pathWeight)
		if losing {
			losses++
		}
		if len(mergers) == 0 || losses == 2 {
			break
		}
		if c, err = s.improve(ctx, merged(c.labels, c.blocks, mergers), 4); err != nil {
			return best, err
		}
	}
	return best, nil
}

// shallow is the most blocks that a deep attempt halves again.
func (s *search) shallow() int {
	if s.Snapshots > 1 {
		return 4
	}
	return 12
}

// nextMergers returns those to make at once, and whether they lose without need.
func (s *search) nextMergers(pathWeight float64) (mergers []merger, losing bool) {
	excess := s.q - cmp.Or(s.Count, s.most)
	if s.Count > 0 && excess <= 0 {
		return nil, false
	}
	mergers = s.mergers(pathWeight)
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

// filled makes up a given number of blocks that EM would not keep, each of one node.
func (s *search) filled(c candidate) candidate {
	if c.blocks >= s.Count {
		return c
	}
	sizes := make([]int, c.blocks)
	for _, r := range c.labels {
		sizes[r]++
	}
	for v, r := range c.labels {
		if c.blocks < s.Count && sizes[r] > 1 && !s.idle[v] {
			c.labels[v] = uint32(c.blocks)
			sizes[r]--
			c.blocks++
		}
	}
	c.icl = s.restore(c)
	return c
}
