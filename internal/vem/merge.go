package vem

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// merger is two blocks, and what the score would gain if they were one.
type merger struct {
	r, s  int
	gain  float64
	paths float64 // the part of the gain that comes from the paths
}

// mergers lists, best first, the pairs of blocks that are each other's best partner.
// Going byEdges leaves out the paths' part of the gain, which favours large blocks.
func (f *fit) mergers(byEdges bool) (best []merger) {
	f.countPairs()
	f.edgeScore()
	_, edges, pairs := f.periods()
	cells := make([]float64, len(edges))
	for i := range cells {
		cells[i] = f.cell(edges[i], pairs[i])
	}
	partners := slices.Repeat([]merger{{gain: math.Inf(-1)}}, f.q)
	for r, side := range f.side {
		fewer := f.blocksBySide()
		fewer[side]--
		saved := f.penalty(f.blocksBySide()) - f.penalty(fewer)
		for s := r + 1; s < f.q; s++ {
			if f.side[s] != side {
				continue
			}
			var paths float64
			if !byEdges {
				paths = f.pathGain(r, s)
			}
			m := merger{r, s, saved + f.edgeGain(cells, r, s) + paths, paths}
			for _, end := range [2]int{r, s} {
				if m.gain > partners[end].gain {
					partners[end] = m
				}
			}
		}
	}
	for r, m := range partners {
		if m.r == r && m.s != r && partners[m.s] == m {
			best = append(best, m)
		}
	}
	slices.SortStableFunc(best, func(a, b merger) int { return cmp.Compare(b.gain, a.gain) })
	return best
}

func (f *fit) edgeGain(cells []float64, r, s int) (gain float64) {
	q := f.q
	_, edges, pairs := f.periods()
	joined := func(i, j int) float64 {
		return f.cell(edges[i]+edges[j], pairs[i]+pairs[j]) - cells[i] - cells[j]
	}
	for at := 0; at < len(cells); at += q * q {
		for l := range q {
			if l == r || l == s {
				continue
			}
			gain += joined(at+r*q+l, at+s*q+l)
			if len(f.directions) == 2 {
				gain += joined(at+l*q+r, at+l*q+s)
			}
		}
		gain -= f.half * (cells[at+r*q+s] + cells[at+s*q+r])
	}
	var edgesWithin, pairsWithin float64
	for _, a := range [2]int{r, s} {
		own, across := a*q+a, a*q+r+s-a
		gain -= f.half * f.cell(f.allEdges[own], f.allPairs[own])
		edgesWithin += f.allEdges[own] + f.allEdges[across]
		pairsWithin += f.allPairs[own] + f.allPairs[across]
	}
	return gain + f.half*f.cell(edgesWithin, pairsWithin)
}

func (f *fit) pathGain(r, s int) float64 {
	joined := func(a, b float64) float64 { return xlogy(a+b, a+b) - xlogy(a, a) - xlogy(b, b) }
	gain := joined(f.first[r], f.first[s])
	if f.Snapshots == 1 {
		return gain
	}
	fromR, fromS := f.vector(f.moves, r), f.vector(f.moves, s)
	for l := range f.q {
		gain += joined(fromR[l], fromS[l])
		if l != r && l != s {
			gain += joined(f.moves[l*f.q+r], f.moves[l*f.q+s])
		}
	}
	return gain + joined(fromR[r]+fromS[r], fromR[s]+fromS[s]) - joined(floats.Sum(fromR), floats.Sum(fromS))
}

// merged returns the labels after the mergers, which share no block.
func merged(labels []uint32, q int, mergers []merger) []uint32 {
	to := identity(q)
	for _, m := range mergers {
		to[m.s] = m.r
	}
	out := make([]uint32, len(labels))
	for v, r := range labels {
		out[v] = uint32(to[r])
	}
	return out
}

func identity(n int) []int {
	to := make([]int, n)
	for i := range to {
		to[i] = i
	}
	return to
}
