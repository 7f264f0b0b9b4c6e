// Package gof is the library's front door. It answers whether a random-graph
// model explains a network: see Test, and EDEV, Describe, Fit, Sample and Distance
// for the parts.
//
// An error that the caller can mend matches graph.ErrInvalid.
package gof

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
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

// Defaults and limits.
const (
	DefaultSamples = 999
	DefaultAlpha   = 0.01
	// MaxSeed keeps a seed exact as a JSON number.
	MaxSeed = 1<<53 - 1
)

// DefaultStatistics lists all that a test may compare unless told otherwise. EDEV
// alone has no power among simple graphs.
func DefaultStatistics() []string {
	return []string{
		shard.EDEV, "degree-variance", "reciprocity", "transitivity", "assortativity",
		"four-cycles", "components", "sampled-distance", distinctPairs, "persistence",
	}
}

const distinctPairs = "distinct-pairs"

// defaultStatistics lists those that suit the network's space.
func defaultStatistics(net *graph.Network) []string {
	unsuited := map[string]bool{
		"reciprocity": !net.Graph.Space.Directed, "transitivity": net.Sides != nil,
		distinctPairs: !net.Graph.Space.Multi, "persistence": net.Timeline == nil,
	}
	return slices.DeleteFunc(DefaultStatistics(), func(name string) bool { return unsuited[name] })
}

// Options are shared by the functions of this package, and each ignores those
// that it has no use for. Zero values choose defaults, except that 0 is a seed
// like any other: the command line's default is 1.
type Options struct {
	Model string      // the family to fit: see model.Families
	Given *model.Spec // or a whole model, whose nodes are matched to the network's by id
	// Blocks is each node's block, numbered from 0: see graph.Network.Blocks.
	Blocks  []uint32
	Fitting model.Options
	// Refit fits the model again on every sample, which checks an approximate p-value.
	Refit      bool
	Statistics []string
	Samples    int
	Alpha      float64
	Tail       Tail
	Method     shard.Method
	References int
	Seed       uint64
	Threads    int
	// Progress, if not nil, is called about ten times a second, never concurrently.
	Progress func(done, total int64)
}

func (o Options) local() shard.Local { return shard.Local{Threads: o.Threads, Progress: o.Progress} }

// Test fits the model, draws seeded samples from it, and ranks the network among
// them. The result does not depend on the number of threads.
func Test(ctx context.Context, net *graph.Network, opts Options) (*Result, error) {
	request, err := NewRequest(net, opts)
	if err != nil {
		return nil, err
	}
	if err := request.Fit(ctx, opts.Threads); err != nil {
		return nil, err
	}
	experiment, err := request.Prepare()
	if err != nil {
		return nil, err
	}
	return experiment.Run(ctx, opts)
}

// Request is a test as plain data, ready to run here or to send to a coordinator.
// Zero values choose defaults, as in Options.
type Request struct {
	Input    shard.Input
	Settings shard.Settings
	Alpha    float64
	Tail     Tail
	Notes    []string
}

// NewRequest states a test of the network.
func NewRequest(net *graph.Network, opts Options) (*Request, error) {
	if err := checkNetwork(net, opts.Blocks); err != nil {
		return nil, err
	}
	r := &Request{
		Input: shard.Input{Graph: net.Graph, IDs: net.IDs, Sides: net.Sides, Timeline: net.Timeline, Bare: net.Bare, Blocks: opts.Blocks},
		Settings: shard.Settings{
			Model: opts.Model, Fitting: opts.Fitting, Refit: opts.Refit, Statistics: opts.Statistics, Method: opts.Method,
			Samples: opts.Samples, References: opts.References, Seed: opts.Seed,
		},
		Alpha: opts.Alpha, Tail: opts.Tail, Notes: slices.Clone(net.Notes),
	}
	var err error
	if opts.Given != nil {
		err = r.adopt(net, opts.Given)
	} else {
		err = r.addCovariates(net)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Fit does the search that the model may need, for blocks or estimates, and keeps
// what it finds in the input. Otherwise Prepare does it, on one thread.
func (r *Request) Fit(ctx context.Context, threads int) error {
	return r.fit(ctx, shard.Testing, threads)
}

func (r *Request) fit(ctx context.Context, aim shard.Aim, threads int) error {
	// A search can take long, so refuse first what can be refused without it.
	if _, err := shard.Resolve(r.Settings.Statistics, true, r.Input.Timeline != nil); err != nil {
		return err
	}
	if err := checkSeed(r.Settings.Seed); err != nil {
		return err
	}
	fitted, err := r.Input.Fit(ctx, r.Settings, aim, threads)
	if err == nil {
		r.Input = fitted
	}
	return err
}

// Experiment is a checked request with its defaults filled in.
type Experiment struct {
	Job     *shard.Job // Job.Settings() is what workers must be given
	request Request
}

// Prepare checks the request and fits its model.
func (r *Request) Prepare() (*Experiment, error) {
	full := *r
	full.Alpha = cmp.Or(r.Alpha, DefaultAlpha)
	full.Settings.Samples = cmp.Or(r.Settings.Samples, DefaultSamples)
	if len(r.Settings.Statistics) == 0 && r.Input.Graph != nil {
		full.Settings.Statistics = defaultStatistics(r.Input.Network())
	}
	if err := CheckLevel(full.Settings.Samples, full.Alpha); err != nil {
		return nil, err
	}
	if full.Tail < DefaultTail || full.Tail > Far {
		return nil, graph.Invalidf("unknown tail %d", full.Tail)
	}
	job, err := full.job()
	if err != nil {
		return nil, err
	}
	full.Input, full.Settings = job.Input(), job.Settings()
	if full.Tail == DefaultTail {
		full.Tail = Both
		if job.Correction().Closer {
			full.Tail = Far
		}
	}
	if scores := job.Correction().Scores; scores > 0 && full.Settings.Samples <= scores+2 {
		return nil, graph.Invalidf("%d samples are too few to allow for the fit, which takes %d regressors; use `samples` %d or more",
			full.Settings.Samples, scores, samplesPerScore*scores)
	}
	return &Experiment{job, full}, nil
}

// Run computes the experiment on local threads. Of the options it heeds Threads and Progress.
func (e *Experiment) Run(ctx context.Context, opts Options) (*Result, error) {
	tally, err := opts.local().Run(ctx, e.Job)
	if err != nil {
		return nil, err
	}
	return e.Conclude(tally)
}

// Request returns the test with its fit and its defaults, as it is best stored.
func (e *Experiment) Request() Request { return e.request }

func (r *Request) job() (*shard.Job, error) {
	if err := checkSeed(r.Settings.Seed); err != nil {
		return nil, err
	}
	return shard.NewJob(r.Input, r.Settings)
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
