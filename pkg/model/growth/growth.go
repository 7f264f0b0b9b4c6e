// Package growth holds the models in which nodes arrive one by one.
package growth

import "github.com/graphspace/graphspace/pkg/model/ensemble"

// Families are this package's rows of the table of models.
var Families []ensemble.Family
