// Package spatial holds the models in which edges fade with distance.
//
// None stores a number for every pair of nodes, unless the input does or the
// nodes are few. A sample costs about its distinct pairs, whatever their weights.
package spatial

import "github.com/graphspace/graphspace/internal/ensemble"

var (
	deterrenceOption = ensemble.Option{Name: "deterrence", Help: "gravity's `function` of distance: power, exponential or binned (default power)"}
	massOption       = ensemble.Option{Name: "mass", Help: "the node `attribute` with the masses, for gravity and radiation"}
)

// Families are this package's rows of the table of models.
var Families = []ensemble.Family{
	{
		Name: "gravity", Summary: "flows grow with the sizes of both ends, and fade with distance",
		Spatial: true, DropsLoops: true, Options: []ensemble.Option{deterrenceOption, massOption},
		OneWay: func(opts ensemble.Options) bool { return opts.Mass == "" },
		Needs:  needsGravity, Fit: fitGravity, Blank: func() ensemble.Estimate { return new(Gravity) },
	},
	{
		Name: "radiation", Summary: "flows are absorbed by the mass that lies nearer than their destination",
		Spatial: true, DropsLoops: true, Options: []ensemble.Option{massOption},
		OneWay: func(ensemble.Options) bool { return true },
		Needs:  needsRadiation, Fit: fitRadiation, Blank: func() ensemble.Estimate { return new(Radiation) },
	},
	{
		Name: "waxman", Summary: "edges fade exponentially with distance",
		Spatial: true, DropsLoops: true,
		Needs: needsInput, Fit: fitWaxman, Blank: func() ensemble.Estimate { return new(Waxman) },
	},
}
