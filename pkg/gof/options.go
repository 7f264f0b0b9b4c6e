package gof

import (
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
)

// Tail is the side on which a statistic counts against the model.
type Tail int

// DefaultTail is Both, unless the fit leaves the graph closer to the model than the
// samples are, which the test cannot undo: it is then Far.
const (
	DefaultTail Tail = iota
	Both
	Greater
	Less
	Far // Greater for the distances to the model, and Both for other statistics
)

// of returns the side on which the named statistic counts.
func (t Tail) of(statistic string) Tail {
	switch {
	case t != Far:
		return t
	case shard.IsDistance(statistic):
		return Greater
	}
	return Both
}

// Method is how EDEV is computed.
type Method = shard.Method

// The zero Method is Exact where the law of each pair is known, and MonteCarlo elsewhere.
const (
	Exact      = shard.Exact
	MonteCarlo = shard.MonteCarlo
)

// Defaults and limits.
const (
	DefaultSamples = 999
	DefaultAlpha   = 0.01
	// MaxSeed keeps a seed exact as a JSON number.
	MaxSeed = 1<<53 - 1
)

// DefaultStatistics lists all that a test may compare unless told otherwise.
func DefaultStatistics() []string { return shard.DefaultStatistics() }

// Options are shared by the functions of this package, and each ignores those
// that it has no use for. Zero values choose defaults, except that 0 is a seed
// like any other: the command line's default is 1.
type Options struct {
	Model  string        // the family to fit: see model.Families
	Family *model.Family // or one of the caller's own, under a new name, which is refitted unless its p is exact: see package pairwise
	Given  *model.Spec   // or a whole model, whose nodes are matched to the network's by id
	// Blocks is each node's block, numbered from 0: see graph.Network.Blocks.
	Blocks  []uint32
	Fitting model.Options
	// Refit fits the model again on every sample, which checks an approximate p-value.
	Refit      bool
	Statistics []string // by name
	// Measures are the caller's own statistics, which are compared as well. Each needs a new
	// Name, and an Of that several threads can call at once and that depends on the graph alone.
	Measures   []measure.Statistic
	Samples    int
	Alpha      float64
	Tail       Tail
	Method     Method
	References int
	Seed       uint64
	Threads    int
	// Progress, if not nil, is called about ten times a second, never concurrently.
	Progress func(done, total int64)
}

func (o Options) local() shard.Local { return shard.Local{Threads: o.Threads, Progress: o.Progress} }

// checkOwn refuses a family or statistic of the caller's that could be taken for another.
func (o Options) checkOwn() error {
	if f := o.Family; f != nil {
		if _, err := model.Lookup(f.Name); err == nil || f.Name == "" || f.Fit == nil || f.Counted {
			return graph.Invalidf("the family %q needs a name that no other has, and a Fit, and cannot be Counted", f.Name)
		}
		if o.Given != nil || o.Model != "" && o.Model != f.Name {
			return graph.Invalidf("give just one of Model, Family and Given")
		}
	}
	var names []string
	for _, own := range o.Measures {
		_, err := shard.Settings{Statistics: []string{own.Name}}.Resolve(true, true)
		if err == nil || own.Name == "" || own.Of == nil || slices.Contains(names, own.Name) {
			return graph.Invalidf("the statistic %q needs a name that no other has, and an Of", own.Name)
		}
		names = append(names, own.Name)
	}
	return nil
}

func checkSeed(seed uint64) error {
	if seed > MaxSeed {
		return graph.Invalidf("the seed %d is too large; use at most %d", seed, uint64(MaxSeed))
	}
	return nil
}

// CheckLevel refuses a test that could never reject.
func CheckLevel(samples int, alpha float64) error {
	switch {
	case !(alpha > 0 && alpha < 1):
		return graph.Invalidf("`alpha` must lie between 0 and 1, not %g", alpha)
	case samples < 1:
		return graph.Invalidf("`samples` must be 1 or more, not %d", samples)
	case 1/float64(samples+1) > alpha:
		return graph.Invalidf("%d samples cannot reject at level %g, since p is never below 1/%d; use `samples` %.0f or more, or a larger `alpha`",
			samples, alpha, samples+1, math.Ceil(1/alpha)-1)
	}
	return nil
}
