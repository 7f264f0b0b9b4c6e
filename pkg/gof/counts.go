package gof

import (
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// maxBlockCounts bounds the numbers of blocks in one comparison, each of which is a whole test.
const maxBlockCounts = 100

// WithBlockCounts repeats each candidate that infers blocks, once for every number of
// them from first to last. No candidates stand for every family.
func WithBlockCounts(candidates []Candidate, first, last int) (repeated []Candidate, err error) {
	if first < 1 || last < first || last-first >= maxBlockCounts {
		return nil, graph.Invalidf("`block-count` %d:%d must rise from 1 or more, over at most %d numbers", first, last, maxBlockCounts)
	}
	for _, c := range orAll(candidates) {
		if family, _ := model.Lookup(c.Name); c.Given != nil || !family.Takes(ensemble.BlockCount.Name) {
			repeated = append(repeated, c)
			continue
		}
		for i := range last - first + 1 {
			repeated = append(repeated, Candidate{Name: c.Name, BlockCount: first + i})
		}
	}
	if !slices.ContainsFunc(repeated, func(c Candidate) bool { return c.BlockCount > 0 }) {
		return nil, graph.Invalidf("none of these models has a use for `block-count`; leave it out")
	}
	return repeated, nil
}

// LeastBlockCount sums up the tests of one family with First to Last blocks.
type LeastBlockCount struct {
	Name        string
	First, Last int
	// Least is the least number that stands, or 0. If every smaller one was tested, it is
	// a lower confidence bound on the true number (Lei 2016).
	Least int
}

// LeastBlockCounts has one for each family whose candidates had numbers of blocks.
func (c *Comparison) LeastBlockCounts() (all []LeastBlockCount) {
	for _, family := range model.Families() {
		l := LeastBlockCount{Name: family.Name}
		for _, e := range c.Entries {
			if e.BlockCount == 0 || e.Result.Model.Name != family.Name {
				continue
			}
			if l.First == 0 || e.BlockCount < l.First {
				l.First = e.BlockCount
			}
			if e.tier() == 0 && (l.Least == 0 || e.BlockCount < l.Least) {
				l.Least = e.BlockCount
			}
			l.Last = max(l.Last, e.BlockCount)
		}
		if l.Last > 0 {
			all = append(all, l)
		}
	}
	return all
}
