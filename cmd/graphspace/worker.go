package main

import (
	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/worker"
)

func newWorkerCommand() *cobra.Command {
	var cfg worker.Config
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Compute parts of tests for a coordinator",
		Long: `Join a cluster and compute parts of its tests, until interrupted.

A worker may start before its coordinator, and may join or stop in the middle of
a test. It listens on loopback only.`,
		Example: "  graphspace worker --join " + cluster.DefaultGossip + " --threads 4",
		Args:    flagsOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg.Log = serverLog(cmd)
			w, err := worker.Listen(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			return w.Serve(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&cfg.Join, "join", cluster.DefaultGossip, "the gossip `ADDR` of the coordinator or of any worker")
	flags.StringVar(&cfg.Listen, "listen", "", "the `ADDR` that the coordinator calls (default: a free port)")
	flags.StringVar(&cfg.Gossip, "gossip", "", "the `ADDR` to gossip on (default: a free port)")
	flags.IntVar(&cfg.Threads, "threads", 0, "compute on `N` threads (default: one for each core)")
	return cmd
}
