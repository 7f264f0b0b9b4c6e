// Package ergm holds the exponential random graph models.
package ergm

import "github.com/graphspace/graphspace/pkg/model/ensemble"

// Families are this package's rows of the table of models.
var Families []ensemble.Family
