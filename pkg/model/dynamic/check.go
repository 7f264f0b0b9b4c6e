package dynamic

import (
	"cmp"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// maxCells bounds snapshots × blocks², which is the least work in a sample.
const maxCells = 8_000_000

// Check reports whether the parameters agree with each other and the frame.
func (e *Estimate) Check(f ensemble.Frame) error {
	snapshots := f.Timeline.Len()
	if len(e.Connectivity) != 1 && len(e.Connectivity) != snapshots || e.blockCount() == 0 {
		return graph.Invalidf(`dynamic-sbm needs "connectivity": a matrix with a row for each block, or a list with one for each of the %d snapshots`, snapshots)
	}
	switch q := e.blockCount(); {
	case q*q > maxCells/snapshots:
		return graph.Invalidf("%d blocks in %d snapshots are too many; snapshots × blocks² can be at most %d", q, snapshots, maxCells)
	case (f.Sides == nil) != (e.BlockSides == nil):
		return graph.Invalidf(`a model with "sides", and no other, needs "block_sides"`)
	case f.Sides != nil && (len(e.BlockSides) != q || slices.Min(e.BlockSides) != 0 || slices.Max(e.BlockSides) != 1):
		return graph.Invalidf(`"block_sides" must be 0 or 1 for each of the %d blocks, and both sides must have blocks`, q)
	case e.Paths == nil && (e.FixedEdges || e.Likeliest != nil):
		return graph.Invalidf(`"fixed_edges" and "likeliest_paths" go with "paths"; to draw fresh paths, leave all three out`)
	case e.Presence != nil && (len(e.Presence) != 1 && len(e.Presence) != snapshots || !areProbabilities(e.Presence)):
		return graph.Invalidf(`"presence" must list one probability, or one for each of the %d snapshots`, snapshots)
	case !(e.Dispersion >= 0):
		return graph.Invalidf(`"dispersion" cannot be %g`, e.Dispersion)
	}
	return cmp.Or(e.checkConnectivity(f), e.checkChain(), e.checkPaths("paths", e.Paths, f), e.checkPaths("likeliest_paths", e.Likeliest, f))
}

func areProbabilities(list []float64) bool {
	return len(list) > 0 && slices.Min(list) >= 0 && slices.Max(list) <= 1
}

func isSquare(matrix [][]float64, q int) bool {
	return len(matrix) == q && !slices.ContainsFunc(matrix, func(row []float64) bool { return len(row) != q })
}

func (e *Estimate) checkConnectivity(f ensemble.Frame) error {
	for t, matrix := range e.Connectivity {
		if !isSquare(matrix, e.blockCount()) {
			return graph.Invalidf(`matrix %d of "connectivity" must have %d rows of %[2]d numbers`, t+1, e.blockCount())
		}
		for r, row := range matrix {
			for s, mean := range row {
				var rule string
				switch {
				case !f.Space.Multi && !(mean >= 0 && mean <= 1):
					rule = `in a simple graph it is a probability, from 0 to 1; set "multi" for counts`
				case !(mean >= 0 && mean <= 2*graph.MaxEdges):
					rule = "it must be from 0 to 10^15"
				case !f.Space.Directed && mean != matrix[s][r]:
					rule = "an undirected model needs the same both ways"
				case f.Sides != nil && e.sideOf(r) == e.sideOf(s) && mean != 0:
					rule = "it must be 0 on one side"
				case e.FixedEdges && r == s && mean != e.Connectivity[0][r][r]:
					rule = `with "fixed_edges" it must be the same within a block in every snapshot`
				default:
					continue
				}
				return graph.Invalidf(`matrix %d of "connectivity" has %g from block %d to block %d; %s`, t+1, mean, r, s, rule)
			}
		}
	}
	return nil
}

func (e *Estimate) checkChain() error {
	q := e.blockCount()
	if e.Paths != nil && e.Initial == nil && e.Transitions == nil {
		return nil
	}
	if len(e.Initial) != q || !isSquare(e.Transitions, q) {
		return graph.Invalidf(`with %d blocks, "initial" must have %[1]d probabilities, and "transitions" %[1]d rows of as many`, q)
	}
	// A hand-written third is 0.333.
	isOne := func(sum float64) bool { return math.Abs(sum-1) <= 0.005 }
	if sums := e.bySide(e.Initial); !areProbabilities(e.Initial) || !isOne(sums[0]) || e.BlockSides != nil && !isOne(sums[1]) {
		return graph.Invalidf(`"initial" is %v; it must be probabilities that add up to 1, on each side if there are two`, e.Initial)
	}
	for r, row := range e.Transitions {
		if sums, side := e.bySide(row), e.sideOf(r); !areProbabilities(row) || !isOne(sums[side]) || sums[1-side] != 0 {
			return graph.Invalidf(`"transitions" from block %d are %v; they must be probabilities that add up to 1, and keep a node on its side`, r, row)
		}
	}
	return nil
}

// bySide adds up a number for each block, on each side.
func (e *Estimate) bySide(values []float64) (sums [2]float64) {
	for r, x := range values {
		sums[e.sideOf(r)] += x
	}
	return sums
}

func (e *Estimate) checkPaths(key string, paths [][]int32, f ensemble.Frame) error {
	if paths != nil && len(paths) != f.Nodes {
		return graph.Invalidf("%q has %d entries for %d nodes; give one for each node", key, len(paths), f.Nodes)
	}
	for u, path := range paths {
		if len(path) != f.Timeline.Len() {
			return graph.Invalidf("entry %d of %q has %d blocks for %d snapshots; give one for each, or -1 where the node is absent",
				u+1, key, len(path), f.Timeline.Len())
		}
		for _, r := range path {
			if r != absent && (r < 0 || int(r) >= e.blockCount() || e.sideOf(int(r)) != sideOf(f, u)) {
				return graph.Invalidf("entry %d of %q has block %d; blocks go from 0 to %d and keep to one side, and -1 means absent",
					u+1, key, r, e.blockCount()-1)
			}
		}
	}
	return nil
}
