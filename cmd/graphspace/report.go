package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/graphspace/graphspace/internal/figure"
	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// reportFiles is the flags that write a result to files, beside standard output.
type reportFiles struct {
	cmd                *cobra.Command
	page, plot, values string
}

func addReportFlags(cmd *cobra.Command) *reportFiles {
	f, flags := &reportFiles{cmd: cmd}, cmd.Flags()
	flags.StringVar(&f.page, "report", "", "write a page that shows why, to this `FILE.html`")
	flags.StringVar(&f.plot, "plot", "", "write the main figure to this `FILE`: .svg, .pdf or .png")
	flags.StringVar(&f.values, "values", "", "write every sample's statistics to this `FILE.csv`")
	return f
}

func (f *reportFiles) wanted() bool { return f.page+f.plot+f.values != "" }

// check refuses, before the long run, a file that could not be written or would
// replace one of the sources. The directory of the job, if any, may not exist yet.
func (f *reportFiles) check(sources []string, jobDir string) error {
	for _, file := range []struct {
		flag, path string
		extensions []string
	}{
		{"report", f.page, []string{".html", ".htm"}}, {"plot", f.plot, []string{".svg", ".pdf", ".png"}}, {"values", f.values, []string{".csv"}},
	} {
		_, absent := os.Stat(jobDir)
		switch {
		case !f.cmd.Flags().Changed(file.flag):
			continue
		case !slices.Contains(file.extensions, strings.ToLower(filepath.Ext(file.path))):
			return graph.Invalidf("--%s %q: the name must end in %s", file.flag, file.path, strings.Join(file.extensions, " or "))
		case jobDir != "" && absent != nil && filepath.Dir(file.path) == filepath.Clean(jobDir):
			continue
		}
		if err := checkOutput(file.path, sources); err != nil {
			return err
		}
	}
	return nil
}

// writeTest prints the result first, so that no failure of a file can lose it.
// It calls explain only for a page.
func (f *reportFiles) writeTest(out output[*gof.Result, *pb.TestResult], r *gof.Result, explain func() (report.Detail, report.Provenance, error)) error {
	err := out.write(r, nil)
	if err == nil && !*out.json && term.IsTerminal(int(os.Stdout.Fd())) {
		err = report.Histogram(f.cmd.OutOrStdout(), r)
	}
	return errors.Join(err, f.write(
		func(w io.Writer) error { return report.Values(w, r) },
		func() figure.Figure { return report.TestFigure(r) },
		func(w io.Writer) error {
			detail, from, err := explain()
			if err != nil {
				return err
			}
			return report.TestPage(w, r, detail, from)
		}))
}

// write writes each file that was asked for, the slowest last, even if another fails.
func (f *reportFiles) write(values func(io.Writer) error, plot func() figure.Figure, page func(io.Writer) error) (err error) {
	if f.values != "" {
		err = writeFile(f.values, values)
	}
	if format, unknown := figure.FormatOf(f.plot); unknown == nil {
		err = errors.Join(err, writeFile(f.plot, func(w io.Writer) error { return plot().Write(w, format) }))
	}
	if f.page != "" {
		// In memory first, so that an interruption leaves no file half made.
		var text strings.Builder
		if failed := page(&text); failed != nil {
			return errors.Join(err, fmt.Errorf("the result is complete, but %s could not be made: %w", f.page, failed))
		}
		err = errors.Join(err, writeFile(f.page, func(w io.Writer) error {
			_, err := io.WriteString(w, text.String())
			return err
		}))
	}
	return err
}

// diagnose takes the preparation of a request that has its fit, so nothing is searched for twice.
func diagnose(ctx context.Context, prepare func() (*gof.Experiment, error), threads int) (report.Detail, error) {
	experiment, err := prepare()
	if err != nil {
		return report.Detail{}, err
	}
	diagnosis, err := experiment.Diagnose(ctx, threads)
	return report.Detail{Diagnosis: diagnosis, IDs: experiment.Job.Input.IDs}, err
}

// labelsOf finds a node's label by its id, since a model file may number the nodes otherwise.
func labelsOf(net *graph.Network) func(id string) string {
	labels, err := net.Attribute("label")
	if err != nil {
		labels, _ = net.Attribute("name") // if there is none, no node is found
	}
	return func(id string) string {
		for u, label := range labels.Values {
			if net.ID(u) == id && label != id {
				return label
			}
		}
		return ""
	}
}
