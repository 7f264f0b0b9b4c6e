package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/worker"
)

func newWorkerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Compute parts of tests for a coordinator",
		Long: `Join a cluster and compute parts of its tests, until interrupted.

A worker may start before its coordinator, and may join or stop in the middle of
a test. Without a secret it listens on loopback only.`,
		Example: "  graphspace worker --join " + cluster.DefaultGossip + " --threads 4",
		Args:    flagsOnly,
	}
	var cfg worker.Config
	node, flags := addNodeFlags(cmd, "the coordinator calls (default: a free port)", "it gossips on (default: a free port)"), cmd.Flags()
	flags.StringVar(&cfg.Join, "join", cluster.DefaultGossip, "the gossip `ADDR` of the coordinator or of any worker, or @FILE for an address file")
	flags.IntVar(&cfg.Threads, "threads", 0, "compute on `N` threads (default: one for each core)")
	flags.Var(&cfg.Memory, "memory", "the memory that its jobs may take (default: the limit of its cgroup, or the machine's)")
	flags.DurationVar(&cfg.Wait, "wait", 0, "fail after this long without a coordinator (default: never)")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if cfg.Options, err = node.options(); err != nil {
			return err
		}
		if cfg.Memory == 0 {
			cfg.Memory = cluster.Size(cluster.SystemMemory())
		}
		limitHeap(int64(cfg.Memory))
		w, err := worker.Listen(cmd.Context(), cfg)
		if errors.Is(err, context.Canceled) {
			return nil
		} else if err != nil {
			return err
		}
		return w.Serve(cmd.Context())
	}
	return cmd
}
