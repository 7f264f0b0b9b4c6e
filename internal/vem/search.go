package vem

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/bisect"
	"github.com/graphspace/graphspace/internal/random"
)

// candidate is a partition at which EM has stopped.
type candidate struct {
	labels     []uint32
	blocks     int
	icl, bound float64
	// slack is how far the bound may understate the evidence for blocks that are in doubt:
	// it ignores how the doubts of neighbours hang together.
	slack         float64
	faint, steady bool
	nuisance
}

func (c candidate) evidence() float64 { return c.bound + c.slack }

const maxRounds = 60

// search runs EM from many starts, each made from the best partition so far.
type search struct {
	*fit
	bisection    *bisect.Matrix
	coarsest     candidate // with one block, or one on each side
	mostEvidence candidate // of all that were met
	rng          random.Stream
	workers      []*search // that make the attempts, one on each thread
	most         int       // blocks in a result
	widest       int       // blocks on the way to one
}

func newSearch(f *fit) *search {
	s := &search{fit: f, bisection: bisect.New(f.n, 2*f.n), rng: random.For(f.Seed, random.Fitting, 0)}
	s.widest = max(int(math.Sqrt(maxCells/float64(f.Snapshots))), 2)
	s.most = min(MaxCount, s.widest, f.n)
	if f.Count == 0 {
		s.most = min(s.most, MaxChosen)
	}
	s.widest = min(s.widest, s.most+s.most/2+1)
	return s
}

func (s *search) run(ctx context.Context) (candidate, error) {
	labels := make([]uint32, len(s.edgeless))
	for v := range labels {
		labels[v] = uint32(s.sideOf(v % s.n))
	}
	s.coarsest = s.withBestNuisance(candidate{labels: labels, nuisance: s.nuisance})
	best := s.coarsest
	s.mostEvidence = best
	if best.blocks == s.Count {
		return best, ctx.Err()
	}
	best, err := s.hillClimb(ctx, best)
	if err != nil {
		return best, err
	}
	found, err := s.converge(ctx, best)
	if s.better(found, best, 0) {
		best = found
	}
	if err == nil && s.Faint && s.Count == 0 && s.mostEvidence.blocks > best.blocks && s.mostEvidence.evidence() > best.evidence()-10 {
		least := max(best.evidence(), found.evidence()) + 2
		found, err = s.converge(ctx, s.withBestNuisance(s.mostEvidence))
		if found.blocks > best.blocks && found.evidence() > least {
			best, best.faint = found, true
		}
	}
	return s.filled(best), err
}

// hillClimb makes attempts until all of them have failed on one candidate.
func (s *search) hillClimb(ctx context.Context, from candidate) (candidate, error) {
	// A search that keeps finding gains ends all the same, and sooner if it is costly.
	rounds := maxRounds
	if s.Snapshots > 1 {
		rounds = min(max(2_000_000/len(s.edgeless), 5), maxRounds)
	}
	// The margin rises with each gain that adds no block, since real timelines offer such gains without end.
	for i, growing, strictness := 0, true, 1.0; i < rounds; {
		list := s.attempts(from)
		first := i % len(list)
		list = slices.Concat(list[first:], list[:first])[:min(len(list), rounds-i)]
		best, gained, margin := from, false, 0.5+strictness*s.margin(from)
		// An attempt that has just added many blocks will again, so no other is begun beside it.
		outcomes, err := s.tryInOrder(ctx, from, list, growing, func(o outcome) bool { return s.better(o.found, from, margin) })
		if err != nil {
			return from, err
		}
		for _, o := range outcomes {
			if o.mostEvidence.evidence() > s.mostEvidence.evidence() {
				s.mostEvidence = o.mostEvidence
			}
			if s.better(o.found, best, 0) {
				best = o.found
			}
			gained = s.better(best, from, margin)
			growing = gained && 4*best.blocks > 5*from.blocks
			if !growing {
				i++
			}
		}
		if best.blocks <= from.blocks && s.Snapshots > 1 {
			strictness *= 3
		}
		from = s.withBestNuisance(best)
		if s.Snapshots > 1 && !s.timeVarying && s.variesOverTime() {
			s.coarsest.timeVarying, from.timeVarying = true, true
			s.coarsest, from = s.withBestNuisance(s.coarsest), s.withBestNuisance(from)
			s.mostEvidence = from
		} else if !gained {
			break
		}
	}
	return from, nil
}

// margin is a gain too small to keep the search going. Under a test, though, blocks
// that are slightly wrong count against the model, so a cheap search is more exact.
func (s *search) margin(c candidate) float64 {
	margin := 2e-3 * max(c.icl-s.coarsest.icl, 0)
	if s.Snapshots > 1 && len(s.edgeless) < large/10 {
		return min(margin, 10)
	}
	return margin
}

func (s *search) converge(ctx context.Context, c candidate) (candidate, error) {
	s.resume(c)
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

// resume prepares for EM near the candidate. Among a few blocks, a change over time may be
// all that shows another. Among many, looking for one is most of the work.
func (s *search) resume(c candidate) { s.nuisance, s.pooled = c.nuisance, c.steady && c.blocks > 4 }

// restore loads a candidate, and returns its ICL.
func (s *search) restore(c candidate) float64 {
	s.resume(c)
	s.load(c.labels)
	return s.fitPresence()
}

// withBestNuisance returns the candidate with the nuisance that suits it best.
func (s *search) withBestNuisance(c candidate) candidate {
	s.restore(c)
	s.fitNuisance()
	icl := s.fitPresence()
	return candidate{labels: c.labels, blocks: s.q, icl: icl, bound: c.bound + icl - c.icl, slack: c.slack, steady: s.steady, nuisance: s.nuisance}
}

// refine runs EM from the labels, and leaves the fit loaded with those where it stops.
func (s *search) refine(ctx context.Context, labels []uint32, sweeps int, tolerance float64) (c candidate, err error) {
	s.load(labels)
	s.fitPresenceWithin(1)
	if err := s.iterate(ctx, sweeps, tolerance); err != nil {
		return candidate{icl: math.Inf(-1)}, err
	}
	c.bound, c.labels = s.score(), s.likeliest()
	c.slack = min(0.1*s.entropy, 0.35*s.penalty(s.blocksBySide()))
	s.load(c.labels)
	c.icl = s.fitPresence()
	c.blocks, c.steady, c.nuisance = s.q, s.steady, s.nuisance
	return c, nil
}

// improve is refine, followed by any renaming of blocks over time that helps.
func (s *search) improve(ctx context.Context, labels []uint32, sweeps int) (candidate, error) {
	const tolerance = 2e-3
	c, err := s.refine(ctx, labels, sweeps, tolerance)
	for _, rename := range []func([]uint32) []uint32{
		func(labels []uint32) []uint32 { return s.aligned(labels, true) },
		func(labels []uint32) []uint32 { return s.aligned(labels, false) },
		s.swapped,
	} {
		if err != nil || s.Snapshots == 1 {
			break
		}
		labels = rename(c.labels)
		if labels == nil {
			continue
		}
		s.load(labels)
		renamed := s.score()
		s.load(c.labels)
		if renamed > s.score() {
			c, err = s.refine(ctx, labels, sweeps, tolerance)
		}
	}
	return c, err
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
		if c.blocks < s.Count && sizes[r] > 1 {
			c.labels[v] = uint32(c.blocks)
			sizes[r]--
			c.blocks++
		}
	}
	c.icl = s.restore(c)
	c.steady = s.steady
	return c
}
