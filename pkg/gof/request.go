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
	"reflect"
	"slices"

	"github.com/graphspace/graphspace/internal/diagnosis"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
)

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

	fit         *shard.Fit // nil until Fit
	fitSettings shard.Settings
}

// NewRequest states a test of the network.
func NewRequest(net *graph.Network, opts Options) (*Request, error) {
	if err := cmp.Or(checkNetwork(net, opts.Blocks), opts.checkOwn()); err != nil {
		return nil, err
	}
	r := &Request{
		Input: shard.Input{Graph: net.Graph, IDs: net.IDs, Sides: net.Sides, Timeline: net.Timeline, Bare: net.Bare, Blocks: opts.Blocks},
		Settings: shard.Settings{
			Model: opts.Model, Fitting: opts.Fitting, Refit: opts.Refit, Statistics: opts.Statistics, Method: opts.Method,
			Samples: opts.Samples, References: opts.References, Seed: opts.Seed, OwnFamily: opts.Family, OwnStatistics: opts.Measures,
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
	r.nameOwn()
	return r, nil
}

// nameOwn puts the names of the caller's own family and statistics in the settings. Another
// process cannot be sent them, and so refuses the test rather than run a different one.
func (r *Request) nameOwn() {
	s := &r.Settings
	if s.OwnFamily != nil {
		s.Model, s.Refit = s.OwnFamily.Name, true // nothing else is known to allow for its fit
	}
	for _, own := range s.OwnStatistics {
		if len(s.Statistics) == 0 {
			s.Statistics = shard.SuitedStatistics(r.Input.Network())
		}
		s.Statistics = append(slices.Clip(s.Statistics), own.Name)
	}
}

// Fit fits the model, once, and keeps what a search finds in the input, so that it travels
// with the request. Otherwise Prepare does that, on one thread.
func (r *Request) Fit(ctx context.Context, threads int) error {
	return r.fitFor(ctx, shard.Testing, threads)
}

func (r *Request) fitFor(ctx context.Context, aim shard.Aim, threads int) (err error) {
	// The caller may have changed the request since.
	if r.fit != nil && reflect.DeepEqual(r.Input, r.fit.Input) && reflect.DeepEqual(r.Settings, r.fitSettings) {
		return nil
	}
	// A search can take long, so refuse first what can be refused without it.
	_, err = r.Settings.Resolve(true, r.Input.Timeline != nil)
	if err = cmp.Or(err, checkSeed(r.Settings.Seed)); err != nil {
		return err
	}
	if r.fit, err = shard.NewFit(ctx, r.Input, r.Settings, aim, threads); err == nil {
		r.Input, r.fitSettings = r.fit.Input, r.Settings
	}
	return err
}

// Experiment is a fitted request with its defaults filled in.
type Experiment struct {
	Job   *shard.Job // Job.Settings() is what workers must be given
	alpha float64
	tail  Tail
	notes []string
}

// Prepare checks the request, and fits its model unless Fit has.
func (r *Request) Prepare() (e *Experiment, err error) {
	e = &Experiment{alpha: cmp.Or(r.Alpha, DefaultAlpha), tail: r.Tail, notes: r.Notes}
	s := r.Settings
	s.Samples = cmp.Or(s.Samples, DefaultSamples)
	if err := CheckLevel(s.Samples, e.alpha); err != nil {
		return nil, err
	}
	if r.Tail < DefaultTail || r.Tail > Far {
		return nil, graph.Invalidf("unknown tail %d", r.Tail)
	}
	if err := r.Fit(context.Background(), 1); err != nil {
		return nil, err
	}
	if len(s.Statistics) == 0 {
		s.Statistics = shard.SuitedStatistics(r.Input.Network())
	}
	if e.Job, err = shard.NewJob(r.fit, s); err != nil {
		return nil, err
	}
	correction := e.Job.Correction()
	if correction.Closer {
		e.tail = cmp.Or(e.tail, Far)
	}
	e.tail = cmp.Or(e.tail, Both)
	if scores := correction.Scores; scores > 0 && s.Samples <= scores+2 {
		return nil, graph.Invalidf("%d samples are too few to allow for the fit, which takes %d regressors; use `samples` %d or more",
			s.Samples, scores, samplesPerScore*scores)
	}
	return e, nil
}

// Run computes the experiment on local threads. Of the options it heeds Threads and Progress.
func (e *Experiment) Run(ctx context.Context, opts Options) (*Result, error) {
	table, err := opts.local().Run(ctx, e.Job)
	if err != nil {
		return nil, err
	}
	return e.Conclude(table), nil
}

// Diagnosis shows where a graph and its model differ. It is the data of a report's figures.
type Diagnosis = diagnosis.Diagnosis

// Diagnose draws a few more graphs from the model, none of them the test's, and
// sets the graph against them. The outcome does not depend on the threads.
func (e *Experiment) Diagnose(ctx context.Context, threads int) (*Diagnosis, error) {
	return diagnosis.Of(ctx, e.Job, threads)
}

// Request returns the test with its fit and its defaults, as it is best stored.
func (e *Experiment) Request() Request {
	return Request{e.Job.Input, e.Job.Settings(), e.alpha, e.tail, e.notes, &e.Job.Fit, e.Job.Settings()}
}

// Conclude gives the table's verdict, with what was tested and the caveats.
func (e *Experiment) Conclude(table *shard.Table) *Result {
	r, scoresMatch := decide(table, e.alpha, e.tail)
	settings := e.Job.Settings()
	r.Graph, r.Model = summarise(e.Job.Input.Network(), e.notes), summariseModel(e.Job)
	r.Seed, r.Exact, r.GivenBlocks = settings.Seed, e.Job.Traits.Exact, usesGivenBlocks(e.Job)
	r.Shared.Method, r.Shared.References = settings.Method, settings.References
	if e.Job.Traits.LabelFree {
		r.Shared.Observed, r.Shared.Null, r.Shared.StandardError = math.NaN(), math.NaN(), math.NaN()
	}
	if r.GivenBlocks {
		r.Model.Notes = append(r.Model.Notes, "p holds only if the given blocks were chosen without these edges. "+
			"For blocks found in this graph, leave `blocks` out, or use `stat` best-modularity.")
	}
	e.warn(r, table, scoresMatch)
	return r
}
