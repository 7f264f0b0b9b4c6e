package gof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// Candidate is a model to compare: a family to fit, or else a whole model with a name to show.
type Candidate struct {
	Name  string
	Given *model.Spec
	// BlockCount, unless 0, takes the place of the options' own: see WithBlockCounts.
	BlockCount int
}

// Label tells the candidate from others of its family.
func (c Candidate) Label() string {
	switch c.BlockCount {
	case 0:
		return c.Name
	case 1:
		return c.Name + " (1 block)"
	}
	return fmt.Sprintf("%s (%d blocks)", c.Name, c.BlockCount)
}

// orAll returns the candidates, or with none every family.
func orAll(candidates []Candidate) []Candidate {
	if len(candidates) > 0 {
		return candidates
	}
	for _, family := range model.Families() {
		candidates = append(candidates, Candidate{Name: family.Name})
	}
	return candidates
}

// Runner runs a fitted request elsewhere, such as on a cluster.
type Runner func(context.Context, *Request) (*Result, error)

// Comparison is the outcome of Compare.
type Comparison struct {
	Graph GraphSummary
	// Entries has the models that stand first, and within a verdict the fewest
	// parameters first. A p-value measures evidence, not merit, so it plays no part.
	Entries []Entry
	Skipped []Skipped
}

// Entry is one model's test, and its line of the table.
type Entry struct {
	Candidate
	Result  *Result
	Request *Request // with its fit
	// These are as in an Expectation, and NaN where they are not known.
	BarycenterDistance, Entropy, EntropyStandardError float64
	// Worst names the statistic that tells most against the model, if any counts.
	Worst string
	// Memorises says that the model all but holds a copy of the graph: it takes a
	// number for every other pair or more, and its samples repeat half of their edges.
	Memorises bool
}

// Skipped is a model that could not be tested, and what it needs.
type Skipped struct{ Name, Reason string }

// Compare tests the candidates, or with none every family, and any opts.Family, as Test would
// one by one. Each takes those of opts.Fitting that it has a use for. The tests run on
// local threads if run is nil.
func Compare(ctx context.Context, net *graph.Network, candidates []Candidate, opts Options, run Runner) (*Comparison, error) {
	if err := cmp.Or(checkNetwork(net, opts.Blocks), Options{Family: opts.Family, Measures: opts.Measures}.checkOwn(), CheckLevel(cmp.Or(opts.Samples, DefaultSamples), cmp.Or(opts.Alpha, DefaultAlpha))); err != nil {
		return nil, err
	}
	candidates = orAll(candidates)
	if own := opts.Family; own != nil && !slices.ContainsFunc(candidates, func(c Candidate) bool { return c.Name == own.Name }) {
		candidates = append(slices.Clip(candidates), Candidate{Name: own.Name})
	}
	each, err := optionsOf(candidates, opts)
	if err != nil {
		return nil, err
	}
	if err := checkOptions(net, each, opts); err != nil {
		return nil, err
	}
	c := &Comparison{Graph: summarise(net, net.Notes)}
	for i, candidate := range candidates {
		if entry, err := enter(ctx, net, candidate, each[i], run); errors.Is(err, graph.ErrInvalid) {
			c.skip(candidate, err)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", candidate.Label(), err)
		} else {
			c.Entries = append(c.Entries, entry)
		}
	}
	if c.Entries == nil {
		return nil, noneApplies(c.Skipped)
	}
	slices.SortStableFunc(c.Entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.tier(), b.tier()), cmp.Compare(a.Result.Model.Free, b.Result.Model.Free))
	})
	return c, nil
}

// skip gives a reason once for all the numbers of blocks that share it.
func (c *Comparison) skip(candidate Candidate, why error) {
	if s := (Skipped{candidate.Name, why.Error()}); !slices.Contains(c.Skipped, s) {
		c.Skipped = append(c.Skipped, s)
	}
}

// Standing returns the models that are not rejected and do not memorise the graph, simplest first.
func (c *Comparison) Standing() []Entry {
	return slices.DeleteFunc(slices.Clone(c.Entries), func(e Entry) bool { return e.tier() > 0 })
}

func (e Entry) tier() int {
	switch {
	case e.Result.Verdict == Rejected:
		return 1
	case e.Result.Verdict == NotRejected && !e.Memorises:
		return 0
	}
	return 2
}

// optionsOf gives each candidate the options that concern it.
func optionsOf(candidates []Candidate, opts Options) (each []Options, err error) {
	for _, candidate := range candidates {
		var family model.Family
		own := opts
		own.Model, own.Given, own.Family = candidate.Name, candidate.Given, nil
		if own.Given != nil {
			own.Refit = false
		} else if opts.Family != nil && opts.Family.Name == candidate.Name {
			own.Family, family = opts.Family, *opts.Family
		} else if family, err = model.Lookup(candidate.Name); err != nil {
			return nil, err
		}
		if !family.Blocks && !slices.ContainsFunc(opts.Statistics, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), "modularity") }) {
			own.Blocks = nil
		}
		own.Fitting, _ = opts.Fitting.For(family)
		own.Fitting.BlockCount = cmp.Or(candidate.BlockCount, own.Fitting.BlockCount)
		each = append(each, own)
	}
	return each, nil
}

// checkOptions refuses an option that no candidate can use, which is a mistake and no reason to skip.
func checkOptions(net *graph.Network, each []Options, opts Options) error {
	if _, err := (shard.Settings{Statistics: opts.Statistics, OwnStatistics: opts.Measures}).Resolve(true, net.Timeline != nil); err != nil {
		return err
	}
	var usable model.Family
	refusals := make(map[string]error)
	for _, own := range each {
		family, _ := shard.Settings{Model: own.Model, OwnFamily: own.Family}.Family()
		if own.Given != nil || family.Temporal != (net.Timeline != nil) {
			continue
		}
		if _, err := NewRequest(net, own); err == nil {
			usable.Options = append(usable.Options, family.Options...)
		} else {
			for _, option := range family.Options {
				refusals[option.Name] = cmp.Or(refusals[option.Name], err)
			}
		}
	}
	for _, own := range each {
		opts.Fitting.BlockCount = cmp.Or(opts.Fitting.BlockCount, own.Fitting.BlockCount)
	}
	_, unheeded := opts.Fitting.For(usable)
	if opts.Blocks != nil && !slices.ContainsFunc(each, func(own Options) bool { return own.Blocks != nil }) {
		unheeded = append(unheeded, "blocks")
	}
	if unheeded == nil {
		return nil
	}
	return cmp.Or(refusals[unheeded[0]], graph.Invalidf("none of these models has a use for `%s`; leave it out", unheeded[0]))
}

func enter(ctx context.Context, net *graph.Network, candidate Candidate, opts Options, run Runner) (e Entry, err error) {
	e = Entry{Candidate: candidate, BarycenterDistance: math.NaN(), Entropy: math.NaN()}
	if e.Request, err = NewRequest(net, opts); err != nil {
		return e, err
	}
	if err := e.Request.Fit(ctx, opts.Threads); err != nil {
		return e, err
	}
	experiment, err := e.Request.Prepare()
	if err != nil {
		return e, err
	}
	if run != nil {
		e.Result, err = run(ctx, e.Request)
	} else {
		e.Result, err = experiment.Run(ctx, opts)
	}
	if err != nil {
		return e, err
	}
	e.Worst = e.Result.Worst()
	e.Memorises = 2*e.Result.Model.Free >= e.Result.Graph.Pairs && e.Result.Shared.Null >= 0.5
	if experiment.Job.Traits.LabelFree {
		return e, nil
	}
	expected, err := expect(ctx, experiment.Job, opts.local())
	if err != nil {
		return e, err
	}
	e.BarycenterDistance, e.Entropy, e.EntropyStandardError = expected.BarycenterDistance, expected.Entropy, expected.EntropyStandardError
	return e, nil
}

// Worst names the statistic with the least adjusted p, and among those the largest z.
func (r *Result) Worst() string {
	counted := slices.DeleteFunc(slices.Clone(r.Statistics), func(s Statistic) bool { return s.Constant || s.LeftOut != "" })
	if len(counted) == 0 {
		return ""
	}
	// A z is undefined when the samples all agree, and NaN comes first.
	return slices.MinFunc(counted, func(a, b Statistic) int {
		return cmp.Or(cmp.Compare(a.AdjustedPValue, b.AdjustedPValue), cmp.Compare(a.PValue, b.PValue), cmp.Compare(-math.Abs(a.Z), -math.Abs(b.Z)))
	}).Name
}

func noneApplies(skipped []Skipped) error {
	var reasons []string
	for _, s := range skipped {
		if !slices.Contains(reasons, s.Reason) {
			reasons = append(reasons, s.Reason)
		}
	}
	return graph.Invalidf("no model could be tested:\n  %s", strings.Join(reasons, "\n  "))
}
