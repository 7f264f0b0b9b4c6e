// Package spatial holds the models in which edges fade with distance.
//
// None stores a number for every pair of nodes, unless the input does or the
// nodes are few. A sample costs about its distinct pairs, whatever their weights.
package spatial

import "github.com/graphspace/graphspace/pkg/model/ensemble"

// Families are this package's rows of the table of models.
var Families = []ensemble.Family{
	{
		Name: "waxman", Summary: "edges fade exponentially with distance", DropsLoops: true,
		Needs: needsPlaces, Fit: fitWaxman, Blank: func() ensemble.Estimate { return new(Waxman) },
	},
}
