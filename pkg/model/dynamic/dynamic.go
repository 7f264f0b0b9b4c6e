// Package dynamic holds the dynamic stochastic block model.
package dynamic

import "github.com/graphspace/graphspace/pkg/model/ensemble"

// Families are this package's rows of the table of models.
var Families []ensemble.Family
