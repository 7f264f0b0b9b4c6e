package mdl

import (
	"context"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/random"
)

// Misfits are in standard deviations.
const (
	fitting  = 2  // no test would reject it
	failing  = 4  // beyond it, finer blocks only blur what is wrong
	luck     = 1  // blocks that are mere noise take off as much
	hopeless = 20 // faint blocks cause no more, unless they differ in degree
)

// With more blocks than this, or smaller ones, almost any graph would seem to fit.
const mostFaint, smallestFaint = 16, 15

// roomy is the size from which one of several clear blocks may hide faint ones.
const roomy = 5 * smallestFaint

// finerWork is the least work that is allowed, since small graphs need many sweeps.
const finerWork = 3e8

// Finer returns the coarse blocks, or finer ones drawn from the posterior law if those mend a
// misfit. A test notices blocks that are far too faint to pay for their description, and would
// reject a true model for the lack of them.
func Finer(ctx context.Context, p Problem, coarse []uint32, misfit func(blocks []uint32) (float64, error)) ([]uint32, error) {
	count, most := int(slices.Max(coarse))+1, min(len(coarse)/smallestFaint, mostFaint)
	if count >= most {
		return coarse, nil
	}
	slight := savesLittle(p, coarse)
	if !slight {
		if largestBlock(coarse) < roomy {
			return coarse, nil
		}
		// Clear blocks are not cut by degree, or the test could not tell the two models apart.
		p.DegreeCorrected = true
	}
	first, err := misfit(coarse)
	if err != nil || first <= fitting {
		return coarse, err
	}
	s := newSearcher(ctx, p)
	s.rng = random.For(p.Seed, random.Posterior, 1)
	slices.Sort(s.order)
	cuts := s.faintCuts(count, most, first < hopeless)
	allowed := max(2*s.budget, finerWork)
	if !slight { // most real networks come here, and few hide anything
		allowed /= 4
	}
	best, least := coarse, min(first-luck, failing)
	for _, sweeps := range []int{farSweeps, 4 * farSweeps} {
		var promising []func() // worth a longer run
		for _, cut := range cuts {
			if s.work > allowed {
				return best, nil
			}
			s.adopt(coarse)
			cut()
			d := drawer{searcher: s, amendment: newAmendment(s.state, p.Graph.Space)}
			for sweep := 0; sweep < sweeps && s.work <= allowed; sweep++ {
				d.redrawAll(s.order)
			}
			z, err := misfit(s.blockOf)
			if err != nil {
				return nil, err
			}
			if slight || z < min(first-luck, first*3/4) {
				promising = append(promising, cut)
			}
			if z < least {
				if best, least = slices.Clone(s.blockOf), z; z <= fitting {
					return best, nil
				}
			}
		}
		cuts = promising
	}
	return best, nil
}

// faintCuts lists ways to cut so many blocks finer: by degree, and by direction into ever more.
func (s *searcher) faintCuts(count, most int, byDirection bool) (cuts []func()) {
	if !s.corrected && 2*count <= most {
		cuts = append(cuts, func() { s.stratify(1) })
		if s.shift == 1 {
			cuts = append(cuts, func() { s.stratify(-1) })
		}
	}
	for blocks := 2 * count; byDirection && blocks < 2*most; blocks *= 2 {
		cuts = append(cuts, func() {
			s.divide(min(blocks, most), s.steps(), false)
			s.anneal(0.8, 4)
		})
	}
	return cuts
}

// savesLittle reports whether the blocks are hardly better than one, or one a side.
func savesLittle(p Problem, blocks []uint32) bool {
	sides := graph.SplitBySide(make([]uint32, len(blocks)), p.Sides)
	return Length(p.Graph, sides, p.DegreeCorrected)-Length(p.Graph, blocks, p.DegreeCorrected) <= faint*float64(len(blocks))
}

func largestBlock(blocks []uint32) int {
	sizes := make([]int, slices.Max(blocks)+1)
	for _, r := range blocks {
		sizes[r]++
	}
	return slices.Max(sizes)
}
