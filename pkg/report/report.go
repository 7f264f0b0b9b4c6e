// Package report writes a test's result as an HTML page or as a figure.
package report

import (
	"io"

	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/pkg/figure"
	"github.com/graphspace/graphspace/pkg/gof"
)

type (
	// Detail is what a page shows besides the result: a Diagnosis, and the nodes' IDs.
	Detail = report.Detail
	// Provenance is what it takes to get the same result again.
	Provenance = report.Provenance
	// Digest is the SHA-256 of an input, in hexadecimal.
	Digest = report.Digest
)

// TestPage writes a test as one HTML page, which needs no network and no script.
func TestPage(w io.Writer, r *gof.Result, detail Detail, from Provenance) error {
	return report.TestPage(w, r, detail, from)
}

// TestFigure draws each statistic's samples, with the graph's value marked.
func TestFigure(r *gof.Result) figure.Figure { return report.TestFigure(r) }
