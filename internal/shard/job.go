// Package shard computes a test's table of values. An Input becomes a Fit, and a Fit a Job.
// The job is cut into shards, each shard gives a Partial, and a Tally merges those into the Table.
//
// Graph i is a pure function of the model, the seed and i. Values are kept by
// index and partial sums are integers, so threads, workers, shard sizes and
// retries cannot change a result.
package shard

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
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
	Model      string // the family to fit, unless Input has a model
	Fitting    model.Options
	Refit      bool // fit again on every sample, unless that would change nothing
	Statistics []string
	Method     Method
	Samples    int
	References int // 0 chooses the default
	Panel      int // the references of distances other than EDEV; 0 chooses References, or else the default
	Seed       uint64
	// These are a program's own, which the names above may refer to. They cannot be sent or stored.
	OwnFamily     *model.Family
	OwnStatistics []measure.Statistic
}

// Family returns the family to fit.
func (s Settings) Family() (model.Family, error) {
	if s.OwnFamily != nil {
		return *s.OwnFamily, nil
	}
	return model.Lookup(s.Model)
}

// Job is a Fit with its Settings. It is safe for concurrent use.
type Job struct {
	Fit                    // read only
	blocks        []uint32 // of the stacked graph, for the statistics
	settings      Settings
	model         model.Model
	chosen        Chosen
	columns       []column
	measurements  []measurement // which fill the columns in turn
	mixingSamples int
	correction    ensemble.Correction
	unseen        bool               // each graph's isolated nodes are counted after its scores
	anchored      func() model.Model // a chain, started at its hub; any other model as it is
	null          func() model.Model // what the samples are drawn from: anchored, unless the correction has another law
	distant       func() model.Model // the chain, started far beyond its hub
	panel         panel

	mu    sync.Mutex
	idle  []*scratch
	pools []*pool // the latest few
}

// NewJob checks the settings, and fills in their defaults. Costly tables are left to
// the first Compute, so a process that only plans and merges never builds them.
func NewJob(fit *Fit, s Settings) (*Job, error) { return newJob(fit, s, false) }

// newJob makes a test, or else the inner job of a refit.
func newJob(fit *Fit, s Settings, inner bool) (j *Job, err error) {
	j = &Job{Fit: *fit, blocks: fit.Input.Blocks, settings: s}
	if j.model, err = model.New(j.Spec); err != nil {
		return nil, err
	}
	timeline := j.Input.Timeline
	if j.blocks == nil && j.Spec.Family().Blocks {
		j.blocks = j.Blocks()
	} else if j.blocks != nil && timeline != nil {
		j.blocks = slices.Repeat(j.blocks, timeline.Snapshots)
	}
	if j.chosen, err = s.Resolve(j.blocks != nil, timeline != nil); err != nil {
		return nil, err
	}
	switch {
	case s.Samples < 0 || s.Samples > MaxSamples:
		return nil, graph.Invalidf("%d samples is outside the limit of %d", s.Samples, MaxSamples)
	case s.Refit && j.Given():
		return nil, graph.Invalidf("a model file is not fitted, so there is nothing to fit again; leave `refit` out, or name the model")
	}
	j.settings.Model, j.settings.Statistics = j.Spec.Name, j.chosen.Names
	// A fit that is exact would be the same on every sample.
	j.settings.Refit = s.Refit && !j.Traits.Exact && j.Traits.NoVerdict == ""
	if err := cmp.Or(j.choosePanel(), j.chooseMethod()); err != nil {
		return nil, err
	}
	if s.Samples > 0 {
		j.correct(inner)
	}
	if !inner {
		j.mixingSamples = MixingSamples
	}
	j.anchor()
	j.chooseColumns()
	return j, nil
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
			s.Model, j.Spec.Space.Phrase())
	case s.Method != MonteCarlo && solved:
		s.Method, s.References = Exact, 0
		return nil
	}
	s.Method = MonteCarlo
	if s.References == 0 && j.Traits.LabelFree {
		s.References = 2 // EDEV will be left out
	} else if s.References == 0 {
		s.References = int(min(max(defaultReferencePairs/j.DrawCost(), 2), defaultReferences))
	}
	edges := max(int64(j.Traits.Edges), 1)
	if most := math.MaxInt64 / edges; int64(s.References) > most {
		return graph.Invalidf("%d references of %d edges each is too many to add up; use at most %d", s.References, edges, most)
	}
	return nil
}

// DrawCost is the size of a whole sample: its pairs at most, or its nodes if they are more.
func (j *Job) DrawCost() int64 { return max(j.model.MaxPairs(), int64(j.Spec.Size())) }

// sampleCost is DrawCost, allowing for all the draws behind one sample of the test.
func (j *Job) sampleCost() int64 {
	if j.settings.Refit {
		return j.DrawCost() * (fitCost + InnerSamples)
	}
	return j.DrawCost()
}

// Settings returns the job's settings, with defaults filled in.
func (j *Job) Settings() Settings { return j.settings }

// Model returns the law to which distances are measured.
func (j *Job) Model() model.Model { return j.model }

// Anchored returns the Model as references are drawn from it. A Markov model becomes an
// ensemble.Chain at the hub, and the first call runs the leg to there.
func (j *Job) Anchored() model.Model { return j.anchored() }

// UnchangedSince returns the earliest Version under which the job had the same values.
func (j *Job) UnchangedSince() int {
	if j.correction.Scores > 0 || j.unseen || j.ownNull() || j.settings.Refit || j.Spec.Family().Temporal {
		return 2
	}
	return 1
}
