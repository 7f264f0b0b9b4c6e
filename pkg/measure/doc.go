// Package measure computes numbers from graphs: the structural statistics, the metrics
// between two graphs, and overlaps, which give the edit distance and Monte-Carlo EDEV.
package measure
