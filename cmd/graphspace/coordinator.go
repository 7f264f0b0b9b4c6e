package main

import (
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/pkg/cluster"
	"github.com/graphspace/graphspace/pkg/graph"
)

func newCoordinatorCommand() *cobra.Command {
	var cfg coordinator.Config
	cmd := &cobra.Command{
		Use:   "coordinator",
		Short: "Take tests and share them among workers",
		Long: `Take tests over gRPC and share them among the workers that join, until interrupted.

It listens on loopback only. A port of 0 takes a free one; the log gives the
addresses bound. Tests under way do not survive a restart.`,
		Example: `  graphspace coordinator &
  graphspace worker --join ` + cluster.DefaultGossip + ` &
  graphspace test edges.csv --model er --coordinator ` + cluster.DefaultListen,
		Args: flagsOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg.Log = serverLog(cmd)
			c, err := coordinator.Listen(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			return c.Serve(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&cfg.Listen, "listen", cluster.DefaultListen, "the `ADDR` that clients call")
	flags.StringVar(&cfg.Gossip, "gossip", cluster.DefaultGossip, "the `ADDR` that workers join")
	flags.StringVar(&cfg.State, "state", "", "the `DIR` that holds uploaded graphs (default: the temporary directory)")
	return cmd
}

func flagsOnly(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return graph.Invalidf("%s takes only flags, not %q; see `%s --help`", cmd.Name(), args[0], cmd.CommandPath())
	}
	return nil
}

func serverLog(cmd *cobra.Command) *slog.Logger {
	return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
}
