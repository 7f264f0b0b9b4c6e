package main

import (
	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

func newDistanceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "distance A B",
		Short: "Give the distance between two graphs",
		Long: `Give the distance between two graphs, whose nodes are matched by id. The edit
distance is the number of edges that only one graph has, over the edges of both.

The other metrics see topology, and count an arc as an edge:

  spectral            between the sorted eigenvalues of the adjacency matrices
  spectral-laplacian  between those of the Laplacians; both ignore the nodes' ids
  deltacon            between the affinities of all pairs of nodes
  resistance          between the effective resistances of all pairs of nodes

They are exact up to a few thousand nodes. Beyond that they are estimated, and
the result gives the standard error.`,
		Example: "  graphspace distance before.csv after.csv --metric resistance --norm 1",
		Args:    cobra.ExactArgs(2),
	}
	in, out := addInputFlags(cmd), addOutputFlag(cmd, report.Separation, wire.FromSeparation)
	var opts gof.DistanceOptions
	flags := cmd.Flags()
	flags.StringVar(&opts.Metric, "metric", gof.EditMetric, "the distance to give")
	flags.Float64Var(&opts.Norm, "norm", 0, "use the `P`-norm of the changes in resistance (default 2)")
	flags.BoolVar(&opts.Bounded, "bounded", false, "use R/(R+1) for each resistance R, even if both graphs are connected")
	flags.Uint64Var(&opts.Seed, "seed", 1, "the same seed gives the same estimate")
	addThreadsFlag(cmd, &opts.Threads)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if flags.Changed("norm") && opts.Norm == 0 {
			return graph.Invalidf("--norm must be 1 or more, not 0")
		}
		var nets [2]*graph.Network
		for i, path := range args {
			if nets[i], err = in.read(path, new(gof.Options)); err != nil {
				return err
			}
		}
		return out.write(gof.DistanceWith(cmd.Context(), nets[0], nets[1], opts))
	}
	return cmd
}
