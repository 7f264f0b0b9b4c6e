// Package shard cuts a test into shards, computes one, and merges what they give.
//
// Graph i is a pure function of the model, the seed and i. Values are kept by
// index and partial sums are integers, so threads, workers, shard sizes and
// retries cannot change a result.
package shard

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/measure"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/random"
)

// Version changes whenever the same job would give other values. Processes of
// different versions must not share a job.
const Version = 1

// Limits on one job.
const (
	MaxSamples    = 10_000_000
	MaxReferences = 1_000_000
	// poolPairs bounds the pairs of the references that one process pools at a time.
	poolPairs = 50_000_000
)

// EDEV is the name of the statistic that every job computes.
const EDEV = "edev"

// Method is how EDEV is computed.
type Method int

// Auto is Exact where the law of each pair is known, and MonteCarlo elsewhere.
const (
	Auto Method = iota
	Exact
	MonteCarlo
)

// Input is the large part of a job, which a worker receives once and caches.
type Input struct {
	Graph  *graph.Graph
	Sides  []uint8     // nil unless bipartite
	Blocks []uint32    // nil unless a partition was given
	Model  *model.Spec // nil unless the model was given whole; on Graph's nodes
}

// Settings is the small part of a job.
type Settings struct {
	Model      string // the model to fit, unless Input has one
	Statistics []string
	Method     Method
	Samples    int
	References int // 0 chooses the default
	Seed       uint64
}

// Job is a checked Input with its Settings and fitted model. It is safe for concurrent use.
type Job struct {
	graph      *graph.Graph
	blocks     []uint32
	settings   Settings
	spec       *model.Spec
	model      model.Model
	statistics []measure.Statistic // those other than EDEV
	anchored   func() model.Model  // a chain, started at its hub; any other model as it is
	distant    func() *model.Chain // the chain, started far beyond its hub

	mu    sync.Mutex
	idle  []*bench
	pools []*pool // the latest few
}

// NewJob checks everything and fits the model. Costly tables are left to the
// first Compute, so a process that only plans and merges never builds them.
func NewJob(in Input, s Settings) (*Job, error) {
	spec, err := in.Spec(s.Model)
	if err != nil {
		return nil, err
	}
	j := &Job{graph: in.Graph, settings: s, spec: spec}
	j.settings.Model = spec.Name
	if j.blocks = in.Blocks; j.blocks == nil {
		j.blocks = spec.Blocks
	}
	if j.model, err = model.New(spec); err != nil {
		return nil, err
	}
	if err := j.chooseMethod(); err != nil {
		return nil, err
	}
	if s.Samples < 0 || s.Samples > MaxSamples {
		return nil, graph.Invalidf("%d samples is outside the limit of %d", s.Samples, MaxSamples)
	}
	if j.settings.Statistics, j.statistics, err = Resolve(s.Statistics, j.blocks != nil); err != nil {
		return nil, err
	}
	j.anchored = sync.OnceValue(func() model.Model { return model.Anchor(j.model, j.graph, s.Seed) })
	j.distant = sync.OnceValue(func() *model.Chain {
		rng := random.For(s.Seed, random.Hub, 1)
		return j.anchored().(*model.Chain).After(4, &rng)
	})
	return j, nil
}

// Spec checks the input and returns its model: the one given, or else the named one, fitted.
// It replaces an unsorted graph by a sorted copy, since a chain's draws depend on the order.
func (in *Input) Spec(name string) (*model.Spec, error) {
	g := in.Graph
	if g == nil {
		return nil, graph.Invalidf("there is no graph")
	}
	if err := g.Check(); err != nil {
		return nil, err
	}
	g = g.Sorted()
	switch in.Graph = g; {
	case g.Pairs() == 0:
		return nil, graph.Invalidf("the graph has no edges, so there is nothing to model")
	case in.Blocks != nil && (len(in.Blocks) != g.Nodes() || int(slices.Max(in.Blocks)) >= g.Nodes()):
		return nil, graph.Invalidf("the blocks must be one number below %d for each of the %[1]d nodes", g.Nodes())
	case in.Model == nil:
		return model.Fit(name, g, in.Sides, in.Blocks)
	case in.Model.Nodes != g.Nodes() || in.Model.Space != g.Space:
		return nil, graph.Invalidf("the model is %s on %d nodes, but the graph is %s on %d",
			in.Model.Space.Phrase(), in.Model.Nodes, g.Space.Phrase(), g.Nodes())
	}
	return in.Model, nil
}

func (j *Job) chooseMethod() error {
	s := &j.settings
	_, solved := j.model.(model.Solved)
	switch {
	case s.Method < Auto || s.Method > MonteCarlo:
		return graph.Invalidf("unknown method %d", s.Method)
	case s.References != 0 && (s.References < 2 || s.References > MaxReferences):
		return graph.Invalidf("--references must be from 2 to %d, not %d", MaxReferences, s.References)
	case s.Method == Exact && !solved:
		return graph.Invalidf("exact EDEV needs the law of each pair, which is not known for %s on %s; use --method monte-carlo",
			s.Model, j.spec.Space.Phrase())
	case s.Method != MonteCarlo && solved:
		s.Method, s.References = Exact, 0
		return nil
	}
	if s.Method = MonteCarlo; s.References == 0 {
		s.References = min(max(j.poolable(), 2), 200)
	}
	if most := math.MaxInt64 / j.spec.Edges(); int64(s.References) > most {
		return graph.Invalidf("%d references of %d edges each is too many to add up; use at most %d", s.References, j.spec.Edges(), most)
	}
	return nil
}

// poolable is how many references fit one pool. It depends on the model alone,
// since the observed graph must not be treated unlike the samples.
func (j *Job) poolable() int { return int(poolPairs / j.DrawCost()) }

// DrawCost is the size of a whole sample: its pairs at most, or its nodes if they are more.
func (j *Job) DrawCost() int64 { return max(j.model.MaxPairs(), int64(j.spec.Nodes)) }

// Resolve expands groups of statistics, and drops repeats. It returns the names,
// and the table rows of those other than EDEV.
func Resolve(asked []string, haveBlocks bool) (names []string, rows []measure.Statistic, err error) {
	for _, group := range asked {
		for _, name := range measure.Expand(strings.ToLower(strings.TrimSpace(group))) {
			row, known := measure.Lookup(name)
			switch {
			case slices.Contains(names, name):
				continue
			case !known && name != EDEV:
				return nil, nil, graph.Invalidf("unknown statistic %q; choose from %s", group, strings.Join(StatisticNames(), ", "))
			case row.NeedsBlocks && !haveBlocks:
				return nil, nil, graph.Invalidf("%s needs blocks; give them with --blocks COLUMN or --blocks FILE", name)
			case known:
				rows = append(rows, row)
			}
			names = append(names, name)
		}
	}
	return names, rows, nil
}

// StatisticNames lists what Settings.Statistics may hold.
func StatisticNames() []string {
	names := []string{EDEV}
	for _, row := range measure.Statistics() {
		names = append(names, row.Name)
	}
	return names
}

// Settings returns the job's settings, with defaults filled in.
func (j *Job) Settings() Settings { return j.settings }

// Spec returns the model's parameters.
func (j *Job) Spec() *model.Spec { return j.spec }

// Model returns the law that the job samples. For a Markov chain, the first
// call runs the leg to the hub.
func (j *Job) Model() model.Model { return j.anchored() }

func (j *Job) isChain() bool {
	_, chain := j.model.(*model.Chain)
	return chain
}
