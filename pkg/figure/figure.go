// Package figure writes the figures of package report as SVG, PDF or PNG.
package figure

import "github.com/graphspace/graphspace/internal/figure"

// Figure is a grid of panels. Its Write method takes a writer and a Format.
type Figure = figure.Figure

// Format is a kind of image file, named by its extension.
type Format = figure.Format

// The formats.
const (
	SVG = figure.SVG
	PDF = figure.PDF
	PNG = figure.PNG
)
