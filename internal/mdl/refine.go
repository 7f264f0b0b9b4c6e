package mdl

import (
	"context"
	"math"
	"slices"
)

// minSaving returns the nats that further blocks must save. Any graph with
// triangles gains a few for each, and a test of it would only lose power.
func minSaving(further, nodes int) float64 {
	return min(7*float64(1+max(further, 0)), 0.6*float64(nodes), 80)
}

// refiner splits and merges blocks by the amended length.
type refiner struct {
	*searcher
	amendment *amendment
	given     []uint32 // each node's block before refinement
}

// Refine returns the blocks, split or merged where the amended length is shorter
// for it. The problem's count is not heeded.
func Refine(ctx context.Context, p Problem, blocks []uint32) ([]uint32, error) {
	if slices.Max(blocks) >= maxBlocks {
		return blocks, nil
	}
	s := newSearcher(ctx, p, false)
	s.reserve(int(slices.Max(blocks)) + 1)
	s.restore(&checkpoint{blockOf: blocks})
	f := refiner{s, newAmendment(s.state, p.Graph.Space), blocks}
	for f.mergeAll() {
	}
	var first checkpoint
	s.save(&first)
	s.save(&s.best)
	start, count := f.amendment.recount(), len(s.used)
	// A cut can fail by chance, and a small graph can afford to repeat it.
	least, cuts, patience := start, f.cuts(), min(1+100_000/(len(s.arcs)+1), 6)
	for round, idle := 0, 0; idle < patience*len(cuts) && s.work < 2*s.budget+restartWork && !s.stopped(); round++ {
		// Nodes move by either length in turn. The plain one is faster and can empty a needless block, but it can undo a split.
		plain := round/len(cuts)%2 == 0
		idle++
		if !f.splitAll(cuts[round%len(cuts)], plain) {
			continue
		}
		if plain {
			s.anneal(0.7, 2)
		}
		f.mergeAll()
		if length := f.amendment.recount(); length < least-1 {
			if least-length > (start-length)/1000 {
				idle, patience = 0, max(patience, 2)
			}
			least = length
			s.save(&s.best)
		}
		s.restore(&s.best)
	}
	if start-least < minSaving(len(s.used)-count, len(s.nodes)) {
		return first.blockOf, ctx.Err()
	}
	return s.best.blockOf, ctx.Err()
}

// cool moves single nodes by the amended length, and leaves no block empty.
func (f refiner) cool() {
	f.amendment.recount()
	d := gibbs{searcher: f.searcher, amendment: f.amendment}
	for _, d.temperature = range []float64{0.7, 0.5, 0.01} {
		d.redrawAll(f.order)
	}
}

// join merges two blocks if that shortens the amended length.
func (f refiner) join(from, into uint32) (merged bool) {
	f.removeBlock(from)
	merged = f.amendment.accept(from, into, f.amendment.wedges[from], f.cost(from, math.Inf(1))-f.cost(into, math.Inf(1)))
	f.addGroup(from, 1)
	if merged {
		f.merge(from, into, math.Inf(1))
	}
	return merged
}

// mergeAll offers each block a merger, and reports whether one was made. The amendment of a simple
// graph with degrees overrates a block with hubs, so there it only joins parts of one given block.
func (f refiner) mergeAll() (merged bool) {
	trusted := !f.corrected || f.amendment.space.Multi
	origin := func(r uint32) uint32 { return f.given[f.blocks[r].members[0]] }
	f.amendment.recount()
	for _, r := range slices.Clone(f.used) {
		if f.stopped() {
			return false
		} else if into := f.bestMerger(r).into; into != r && (trusted || origin(r) == origin(into)) && f.join(r, into) {
			merged = true
		}
	}
	return merged
}

// A cut gets ready to cut blocks in two, and returns the way to cut one.
type cut func() func(r uint32)

func (f refiner) cuts() (cuts []cut) {
	for dir := range 1 + int(f.shift) {
		cuts = append(cuts, func() func(uint32) {
			directions := f.embed(f.steps(), dir == 1)
			return func(r uint32) { f.splitByKMeans(r, 2, directions) }
		})
	}
	return append(cuts, func() func(uint32) { return func(r uint32) { f.split(r) } })
}

// splitAll cuts blocks in two, and reports whether any halves stayed apart. It cuts
// all before it judges any, since where blocks avoid themselves one cut pays only with another.
func (f refiner) splitAll(prepare cut, plain bool) bool {
	f.amendment.recount()
	blocks := len(f.used)
	wholes := slices.DeleteFunc(slices.Clone(f.used), func(r uint32) bool { return !f.worthSplitting(r) })
	if len(wholes) == 0 {
		return false
	}
	cut := prepare()
	var halves [][2]uint32
	for _, r := range wholes[:min(len(wholes), maxBlocks-blocks)] {
		if f.stopped() {
			return false
		}
		cut(r)
		if last := blocks + len(halves); len(f.used) > last {
			halves = append(halves, [2]uint32{r, f.used[last]})
		}
	}
	if plain {
		for _, pair := range halves {
			f.exchange(pair[0], pair[1])
		}
	} else {
		f.cool()
	}
	f.amendment.recount()
	for _, pair := range halves {
		f.join(pair[1], pair[0])
	}
	return len(f.used) > blocks
}

// worthSplitting reports whether the amendment is large enough to matter to a split of
// block r. If not, the search has already judged it.
func (f refiner) worthSplitting(r uint32) bool {
	size := f.blocks[r].size
	return size > 1 && f.prior(len(f.used)+1)-f.prior(len(f.used))-4*f.amendment.shares[r] > 0.3*float64(size)
}
