// Package measure computes the structural statistics of a graph.
package measure
