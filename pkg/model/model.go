// Package model has the interfaces of a random-graph model, the Spec that states one, and
// the table of families. The families themselves are in the packages below it.
//
// A Family fits an Estimate, which builds a Model, whose Sampler draws graphs. Package
// pairwise makes all of these from the law of each pair.
package model

import (
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/counts"
	"github.com/graphspace/graphspace/pkg/model/dynamic"
	"github.com/graphspace/graphspace/pkg/model/ergm"
	"github.com/graphspace/graphspace/pkg/model/growth"
	"github.com/graphspace/graphspace/pkg/model/spatial"
)

// These are declared in another package, so that the families can use them.
type (
	// Family is one row of the table of models.
	Family = ensemble.Family
	// Option is one choice that a family's fit offers.
	Option = ensemble.Option
	// Options are the values of a fit's options.
	Options = ensemble.Options
	// Task is one fit.
	Task = ensemble.Task
	// Estimate is a model's parameters as plain data.
	Estimate = ensemble.Estimate
	// Frame is what every model states besides its own parameters.
	Frame = ensemble.Frame
	// Parameter is one named number of a model.
	Parameter = ensemble.Parameter
	// Traits is what a test must know of a model besides its samples.
	Traits = ensemble.Traits
	// Model is a law over graphs.
	Model = ensemble.Model
	// Solved is a model that knows the law of each pair.
	Solved = ensemble.Solved
	// Scorer computes a Solved model's overlaps.
	Scorer = ensemble.Scorer
	// PairClass is a number of pairs that share a law.
	PairClass = ensemble.PairClass
	// Markov is a model that is sampled by a reversible Markov chain.
	Markov = ensemble.Markov
	// Sampler draws graphs.
	Sampler = ensemble.Sampler
	// Stream is the random numbers of one draw.
	Stream = random.Stream
)

var families = slices.Concat(counts.Families, spatial.Families, growth.Families, ergm.Families, dynamic.Families)

// Families lists the models.
func Families() []Family { return slices.Clone(families) }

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
