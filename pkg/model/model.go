// Package model fits and samples random-graph models. It has their table, and
// those that fix counts; the others are in the packages below it.
//
// A model that fixes counts lives in the space of the graph it describes. Among
// simple graphs it is uniform. Among multigraphs, edges or stubs are placed
// independently: a graph has probability proportional to 1/∏ X_ij!, and each
// undirected loop halves that again.
package model

import (
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/dynamic"
	"github.com/graphspace/graphspace/pkg/model/ergm"
	"github.com/graphspace/graphspace/pkg/model/growth"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

// These are declared in package ensemble, so that the packages below can use them.
type (
	// Model is a law over graphs.
	Model = ensemble.Model
	// Sampler draws graphs.
	Sampler = ensemble.Sampler
	// Solved is a model that knows the law of each pair.
	Solved = ensemble.Solved
	// Scorer computes overlaps.
	Scorer = ensemble.Scorer
	// Family is one row of the table of models.
	Family = ensemble.Family
	// Option is one choice that a family's fit offers.
	Option = ensemble.Option
	// Options say how to fit.
	Options = ensemble.Options
	// Parameter is one named number of a model.
	Parameter = ensemble.Parameter
)

// Normalised is a model under which a graph has probability exp(−Surprise(graph))/Z.
type Normalised interface {
	// LogNormaliser returns ln Z.
	LogNormaliser() float64
}

var inference = []ensemble.Option{ensemble.BlockCount, {Name: "infer", Help: "the `method` that infers blocks: mdl, em, spectral, modularity (default mdl)"}}

// counting is the families that fix counts.
var counting = []Family{
	{Name: "er", Summary: "Erdős–Rényi: fixed numbers of nodes and edges"},
	{Name: "configuration", Summary: "fixed degrees", Degrees: true},
	{Name: "sbm", Summary: "stochastic block model: fixed edge counts between blocks", Blocks: true, Options: inference},
	{Name: "dcsbm", Summary: "degree-corrected block model: fixed degrees and edge counts between blocks", Blocks: true, Degrees: true, Options: inference},
}

var families = slices.Concat(counting, spatial.Families, growth.Families, ergm.Families, dynamic.Families)

// Families lists the models.
func Families() []Family { return slices.Clone(families) }

// Counting lists the models that fix counts, and need nothing but a graph and its blocks.
func Counting() []Family { return slices.Clone(counting) }

// Lookup finds a family by name, in any case.
func Lookup(name string) (Family, error) {
	var names []string
	for _, f := range families {
		if strings.EqualFold(f.Name, name) {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Family{}, graph.Invalidf("unknown model %q; choose from %s", name, strings.Join(names, ", "))
}

// New checks a spec and returns its model, which keeps the spec's slices.
func New(spec *Spec) (m Model, err error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	switch {
	case spec.Estimate != nil:
		m, err = spec.Estimate.Build(spec.Frame())
	case spec.Family().Degrees:
		m, err = newDegreeModel(spec)
	default:
		m, err = newBlockModel(spec)
	}
	if err != nil {
		return nil, err
	}
	if err := checkPairs(m.MaxPairs()); err != nil {
		return nil, err
	}
	if markov, ok := m.(ensemble.Markov); ok && spec.Estimate != nil {
		return &Chain{spec, markov, markov, markov.Start()}, nil
	}
	return m, nil
}
