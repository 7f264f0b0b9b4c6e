package main

import (
	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/report"
	"github.com/graphspace/graphspace/pkg/wire"
)

func newDistanceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "distance A B",
		Short: "Give the distance between two graphs",
		Long: `Give the distance between two graphs, whose nodes are matched by id. The edit
distance is the number of edges that only one graph has, over the edges of both.`,
		Args: cobra.ExactArgs(2),
	}
	in, out := addInputFlags(cmd), addOutputFlag(cmd, report.Separation, wire.FromSeparation)
	metric := cmd.Flags().String("metric", gof.EditMetric, "the distance to give")
	cmd.RunE = func(_ *cobra.Command, args []string) (err error) {
		var nets [2]*graph.Network
		for i, path := range args {
			if nets[i], err = in.read(path, new(gof.Options)); err != nil {
				return err
			}
		}
		return out.write(gof.Distance(nets[0], nets[1], *metric))
	}
	return cmd
}
