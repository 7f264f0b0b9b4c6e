package main

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/coordinator"
	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/pkg/graph"
)

func newCoordinatorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "coordinator",
		Short: "Take tests and share them among workers",
		Long: `Take tests over gRPC and share them among the workers that join, until interrupted.

Without a secret it listens on loopback only. A port of 0 takes a free one; the
log and --address-file give the addresses. With --state, jobs survive a restart.`,
		Example: `  graphspace coordinator --state jobs &
  graphspace worker --join ` + cluster.DefaultGossip + ` &
  graphspace test edges.csv --model er --coordinator ` + cluster.DefaultListen,
		Args: flagsOnly,
	}
	cfg := coordinator.Config{StateLimit: coordinator.DefaultStateLimit, MaxJobs: coordinator.DefaultMaxJobs}
	node, flags := addNodeFlags(cmd, "clients call (default "+cluster.DefaultListen+")", "workers join (default "+cluster.DefaultGossip+")"), cmd.Flags()
	flags.StringVar(&cfg.State, "state", "", "keep jobs in this `DIR`, and resume them at the next start")
	flags.Var(&cfg.StateLimit, "state-limit", "the most disk for jobs and uploads")
	flags.Var(&cfg.MaxInput, "max-input", "the largest graph to take, as encoded (default: a sixteenth of the memory)")
	flags.Var(positive{&cfg.MaxJobs}, "max-jobs", "the most unfinished jobs to take")
	flags.DurationVar(&cfg.Keep, "keep", coordinator.DefaultKeep, "delete a job this long after its end")
	flags.BoolVar(&cfg.Once, "once", false, "exit, and have the workers exit, once one job's result has been delivered")
	addressFile := flags.String("address-file", "", "write the addresses to this `FILE`, for --join @FILE and --coordinator @FILE")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if cfg.Keep <= 0 {
			return graph.Invalidf("--keep must be above 0, not %v", cfg.Keep)
		}
		if cfg.Options, err = node.options(); err != nil {
			return err
		}
		c, err := coordinator.Listen(cmd.Context(), cfg)
		if err != nil {
			return err
		}
		ctx, stop := context.WithCancel(cmd.Context())
		defer stop()
		if *addressFile != "" {
			if err = writeFile(*addressFile, func(w io.Writer) error { return json.NewEncoder(w).Encode(c.Addresses()) }); err != nil {
				stop() // Serve then only tidies up
			}
		}
		return cmp.Or(err, c.Serve(ctx))
	}
	return cmd
}

// nodeFlags is the flags that coordinators and workers share.
type nodeFlags struct {
	cmd      *cobra.Command
	opts     cluster.Options
	secret   *secretFlag
	jsonLogs bool
}

func addNodeFlags(cmd *cobra.Command, listen, gossip string) *nodeFlags {
	n, flags := &nodeFlags{cmd: cmd, secret: addSecretFlag(cmd)}, cmd.Flags()
	flags.StringVar(&n.opts.Listen, "listen", "", "the `ADDR` that "+listen)
	flags.StringVar(&n.opts.Gossip, "gossip", "", "the `ADDR` that "+gossip)
	flags.StringVar(&n.opts.Advertise, "advertise", "", "the `HOST` at which others reach this one; --listen and --gossip then default to every interface")
	flags.StringVar(&n.opts.HTTP, "http", "", "serve /healthz, /readyz and /metrics at this `ADDR`")
	flags.Var(word[bool]{&n.jsonLogs, map[string]bool{"text": false, "json": true}}, "log-format", "how to write the log")
	return n
}

func (n *nodeFlags) options() (_ cluster.Options, err error) {
	n.opts.Log = slog.New(slog.NewTextHandler(n.cmd.ErrOrStderr(), nil))
	if n.jsonLogs {
		n.opts.Log = slog.New(slog.NewJSONHandler(n.cmd.ErrOrStderr(), nil))
	}
	n.opts.Secret, err = n.secret.load()
	return n.opts, err
}

// limitHeap tells the collector, which knows nothing of cgroups and would let garbage double the heap.
func limitHeap(memory int64) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(max(memory/10*9, 64<<20))
	}
}

func flagsOnly(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return graph.Invalidf("%s takes only flags, not %q; see `%s --help`", cmd.Name(), args[0], cmd.CommandPath())
	}
	return nil
}
