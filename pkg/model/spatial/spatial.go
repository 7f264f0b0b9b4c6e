// Package spatial holds the models in which edges fade with distance.
package spatial

import "github.com/graphspace/graphspace/pkg/model/ensemble"

// Families are this package's rows of the table of models.
var Families []ensemble.Family
