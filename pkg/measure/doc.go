// Package measure computes numbers from graphs: overlaps, which give the edit
// distance and Monte-Carlo EDEV, and the structural statistics.
package measure
