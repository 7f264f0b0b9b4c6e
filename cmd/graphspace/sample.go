package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/modelio"
)

// sampling is the flags of the sample command.
type sampling struct {
	opts        gof.Options
	count       int
	dir, format string
	force, json bool
}

func newSampleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sample MODEL.json [--count N -o DIR]",
		Short: "Draw graphs from a model file",
		Long: `Draw graphs from a model file, into DIR or, for one graph, to standard output.
Each file states its space and its nodes, so it reads back as it was drawn. The
exception is the format ncol, which is the rows alone.`,
		Args: cobra.ExactArgs(1),
	}
	s, flags := sampling{count: 1}, cmd.Flags()
	flags.Var(positive{&s.count}, "count", "graphs to draw")
	flags.StringVarP(&s.dir, "output", "o", "", "write the graphs into this `directory`")
	flags.StringVar(&s.format, "format", "edgelist", "the files' `format`: "+strings.Join(graphio.WriteFormats(), ", "))
	flags.Uint64Var(&s.opts.Seed, "seed", 0, "the same seed gives the same graphs (default a fresh one, which is printed)")
	flags.BoolVar(&s.force, "force", false, "overwrite earlier samples")
	flags.BoolVar(&s.json, "json", false, "print the seed and the files as JSON")
	addThreadsFlag(cmd, &s.opts.Threads)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !flags.Changed("seed") {
			s.opts.Seed = rand.Uint64N(gof.MaxSeed + 1)
		}
		if !slices.Contains(graphio.WriteFormats(), s.format) {
			return graph.Invalidf("cannot write the format %q; choose from %s", s.format, strings.Join(graphio.WriteFormats(), ", "))
		}
		if s.format == "ncol" {
			new(progress).notice("ncol files hold neither the space nor isolated nodes, so a test of one needs the model file")
		}
		spec, err := modelio.ReadFile(args[0])
		switch {
		case err != nil:
			return err
		case s.dir != "":
			return s.toDirectory(cmd, spec)
		case s.count > 1 || s.json:
			return graph.Invalidf("standard output can hold just one graph, and nothing else; name a directory with -o")
		}
		return gof.Sample(cmd.Context(), spec, 1, s.opts, func(_ int, net *graph.Network) error {
			fmt.Fprintf(cmd.ErrOrStderr(), "graphspace: seed %d\n", s.opts.Seed)
			return graphio.Write(cmd.OutOrStdout(), net, s.format)
		})
	}
	return cmd
}

func (s *sampling) toDirectory(cmd *cobra.Command, spec *model.Spec) error {
	if s.count > maxFiles {
		return graph.Invalidf("--count %d is over the limit of %d files", s.count, maxFiles)
	}
	paths := make([]string, s.count)
	for i := range paths {
		paths[i] = filepath.Join(s.dir, fmt.Sprintf("sample-%0*d%s", max(len(strconv.Itoa(s.count)), 4), i+1, graphio.Extension(s.format)))
		if !s.force && isFile(paths[i]) {
			return graph.Invalidf("%s already exists; choose another directory, or overwrite it with --force", paths[i])
		}
	}
	var bar progress
	defer bar.clear()
	s.opts.Progress = bar.callback()
	err := gof.Sample(cmd.Context(), spec, s.count, s.opts, func(i int, net *graph.Network) error {
		// Made here, so that a model that is refused leaves no empty directory.
		if err := os.MkdirAll(s.dir, 0o777); err != nil {
			return graph.Invalidf("%w; name a directory with -o", err)
		}
		return writeFile(paths[i], func(w io.Writer) error { return graphio.Write(w, net, s.format) })
	})
	if err == nil && s.json {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(struct {
			Seed  uint64   `json:"seed"`
			Files []string `json:"files"`
		}{s.opts.Seed, paths})
	}
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s, with seed %d.\n", strings.Join(slices.Compact([]string{paths[0], paths[s.count-1]}), " to "), s.opts.Seed)
	}
	return err
}

const maxFiles = 1_000_000
