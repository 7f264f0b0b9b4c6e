// Package shard cuts a test into shards, computes one, and merges what they give.
//
// Graph i is a pure function of the model, the seed and i. Values are kept by
// index and partial sums are integers, so threads, workers, shard sizes and
// retries cannot change a result.
package shard

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// Version changes whenever the same job would give other values. Stored shards of
// another version are used only as far as Job.UnchangedSince allows.
const Version = 2

// Protocol rises with Version, and whenever jobs gain a model, statistic or setting.
// Processes that differ in it must not share a job.
const Protocol = Version + 1

// Limits on one job.
const (
	MaxSamples    = 10_000_000
	MaxReferences = 1_000_000
)

// There are so many references by default, or as many as have so many pairs in all.
// That depends on the model alone, since the observed graph must not be treated
// unlike the samples.
const (
	defaultReferences     = 200
	defaultReferencePairs = 50_000_000
)

// Method is how EDEV is computed.
type Method int

// Auto is Exact where the law of each pair is known, and MonteCarlo elsewhere.
const (
	Auto Method = iota
	Exact
	MonteCarlo
)

// Settings is the small part of a job.
type Settings struct {
	Model      string // the model to fit, unless Input has one
	Fitting    model.Options
	Refit      bool // fit again on every sample, unless that would change nothing
	Statistics []string
	Method     Method
	Samples    int
	References int // 0 chooses the default
	Panel      int // the references of distances other than EDEV; 0 chooses References, or else the default
	Seed       uint64
}

// Job is a checked Input with its Settings and fitted model. It is safe for concurrent use.
type Job struct {
	input         Input
	graph         *graph.Graph // the part of the input's that the model describes
	blocks        []uint32     // of the stacked graph
	settings      Settings
	spec          *model.Spec
	traits        ensemble.Traits
	model         model.Model
	chosen        Chosen
	mixingSamples int
	correction    ensemble.Correction
	unseen        bool                // each graph's isolated nodes are counted after its scores
	anchored      func() model.Model  // a chain, started at its hub; any other model as it is
	null          func() model.Model  // what the samples are drawn from: anchored, unless the correction has another law
	distant       func() *model.Chain // the chain, started far beyond its hub
	panel         panel

	mu    sync.Mutex
	idle  []*bench
	pools []*pool // the latest few
}

// NewJob checks everything and fits the model, on one thread unless Input.Fit has
// done the searching. Costly tables are left to the first Compute, so a process
// that only plans and merges never builds them.
func NewJob(in Input, s Settings) (*Job, error) {
	in, err := in.Fit(context.Background(), s, Testing, 1)
	if err != nil {
		return nil, err
	}
	return newJob(in, s, false)
}

// newJob makes a test, or else the inner job of a refit.
func newJob(in Input, s Settings, inner bool) (j *Job, err error) {
	j = &Job{input: in, settings: s, mixingSamples: MixingSamples}
	if j.spec, j.graph, err = in.Spec(s.Model); err != nil {
		return nil, err
	}
	if j.model, err = model.New(j.spec); err != nil {
		return nil, err
	}
	j.settings.Model, j.traits = j.spec.Name, in.traits(j.spec, j.graph, s.Fitting)
	j.blocks = in.Blocks
	if j.blocks == nil {
		j.blocks = j.spec.Blocks
	} else if in.Timeline != nil {
		j.blocks = slices.Repeat(j.blocks, in.Timeline.Snapshots)
	}
	if j.chosen, err = Resolve(s.Statistics, j.blocks != nil, in.Timeline != nil); err != nil {
		return nil, err
	}
	switch {
	case s.Samples < 0 || s.Samples > MaxSamples:
		return nil, graph.Invalidf("%d samples is outside the limit of %d", s.Samples, MaxSamples)
	case s.Refit && in.Model != nil && !in.Fitted:
		return nil, graph.Invalidf("a model file is not fitted, so there is nothing to fit again; leave `refit` out, or name the model")
	}
	// A fit that is exact would be the same on every sample.
	j.settings.Statistics, j.settings.Refit = j.chosen.Names, s.Refit && !j.traits.Exact && j.traits.NoVerdict == ""
	if err := cmp.Or(j.choosePanel(), j.chooseMethod()); err != nil {
		return nil, err
	}
	if s.Samples > 0 {
		j.correct(inner)
	}
	j.anchor()
	return j, nil
}

// traits are the model's own, allowing for how it was come by.
func (in Input) traits(spec *model.Spec, g *graph.Graph, opts model.Options) ensemble.Traits {
	t := spec.Traits()
	switch {
	case in.Model != nil && !in.Fitted && spec.FittedTo != "" && spec.FittedTo == g.Digest():
		t.Exact = false // passing through a file does not make a fit independent of its graph
	case in.Model != nil && !in.Fitted:
		t.Exact, t.Matched, t.NoVerdict = true, nil, ""
	case in.Model == nil && in.Fitted && spec.Blocks != nil:
		t.Exact = opts.BlockCount == 1
		// Unless the blocks are just the sides, each node's was chosen too.
		if slices.Max(spec.Blocks) > uint32(min(len(spec.Sides), 1)) {
			t.Free += spec.Nodes
		}
	}
	return t
}

func (j *Job) chooseMethod() error {
	s := &j.settings
	_, solved := j.model.(model.Solved)
	switch {
	case s.Method < Auto || s.Method > MonteCarlo:
		return graph.Invalidf("unknown method %d", s.Method)
	case s.References != 0 && (s.References < 2 || s.References > MaxReferences):
		return graph.Invalidf("`references` must be from 2 to %d, not %d", MaxReferences, s.References)
	case s.Method == Exact && !solved:
		return graph.Invalidf("exact EDEV needs the law of each pair, which is not known for %s on %s; use `method` monte-carlo",
			s.Model, j.spec.Space.Phrase())
	case s.Method != MonteCarlo && solved:
		s.Method, s.References = Exact, 0
		return nil
	}
	s.Method = MonteCarlo
	if s.References == 0 && j.traits.LabelFree {
		s.References = 2 // EDEV will be left out
	} else if s.References == 0 {
		s.References = int(min(max(defaultReferencePairs/j.DrawCost(), 2), defaultReferences))
	}
	edges := max(int64(j.traits.Edges), 1)
	if most := math.MaxInt64 / edges; int64(s.References) > most {
		return graph.Invalidf("%d references of %d edges each is too many to add up; use at most %d", s.References, edges, most)
	}
	return nil
}

// DrawCost is the size of a whole sample: its pairs at most, or its nodes if they are more.
func (j *Job) DrawCost() int64 { return max(j.model.MaxPairs(), int64(j.spec.Size())) }

// SampleCost is DrawCost, allowing for all the draws behind one sample of the test.
func (j *Job) SampleCost() int64 {
	if j.settings.Refit {
		return j.DrawCost() * (fitCost + InnerSamples)
	}
	return j.DrawCost()
}

// Settings returns the job's settings, with defaults filled in.
func (j *Job) Settings() Settings { return j.settings }

// Input returns the job's input, fitted if it needed a search.
func (j *Job) Input() Input { return j.input }

// Graph returns the part of the input's graph that the model describes.
func (j *Job) Graph() *graph.Graph { return j.graph }

// Traits says how the model is tested on this graph.
func (j *Job) Traits() ensemble.Traits { return j.traits }

// Spec returns the model's parameters.
func (j *Job) Spec() *model.Spec { return j.spec }

// Model returns the law to which distances are measured. For a Markov chain, the first
// call runs the leg to the hub.
func (j *Job) Model() model.Model { return j.anchored() }

// UnchangedSince returns the earliest Version under which the job had the same values.
func (j *Job) UnchangedSince() int {
	if j.scores() > 0 || j.ownNull() || j.settings.Refit || j.spec.Family().Temporal {
		return 2
	}
	return 1
}
