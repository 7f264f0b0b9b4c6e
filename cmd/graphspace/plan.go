package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/jobdir"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

// maxShards is as many as an Indexed Job can run at once.
const maxShards = 100_000

func newPlanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan GRAPH --model M --shards N -o DIR",
		Short: "Cut a test into shards, for a batch system to run",
		Long: `Store a test in a directory, cut into the shards 0 to N-1. Compute each with
'graphspace shard', anywhere that sees the directory; 'graphspace merge' then
prints what 'graphspace test' would have. Planning the same test again keeps
its finished shards.` + statisticsHelp(),
		Example: "  graphspace plan network.csv --model configuration --shards 100 -o job",
		Args:    cobra.ExactArgs(1),
	}
	stated, flags := addTestFlags(cmd), cmd.Flags()
	flags.Lookup("threads").Hidden = true // accepted, so that one list of flags serves test and plan
	var shards int
	flags.Var(positive{&shards}, "shards", "how many tasks will share the work")
	path := flags.StringP("output", "o", "", "a new or empty `directory` for the job")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if shards == 0 || shards > maxShards || *path == "" {
			return graph.Invalidf("plan needs -o DIR, and --shards from 1 to %d", maxShards)
		}
		net, err := stated.read(args[0])
		if err != nil {
			return err
		}
		request, err := fittedRequest(cmd.Context(), net, stated.opts)
		if err != nil {
			return err
		}
		if err := planShards(*path, request, shards); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "graphspace: next, run 'graphspace shard %s --index I' for I from 0 to %d, and then 'graphspace merge %[1]s'\n", *path, shards-1)
		return nil
	}
	return cmd
}

func planShards(path string, request *gof.Request, shards int) error {
	// Refused now and once, not by every task.
	if err := wire.CheckNodes(request.Input.Graph.Nodes(), request.Input.Graph.Pairs()); err != nil {
		return err
	}
	dir, experiment, err := jobdir.Ensure(path, request)
	if err != nil {
		return err
	}
	if err := dir.CheckVersion(); err != nil {
		return unfinishable(err)
	}
	plan, err := dir.Plan(experiment.Job)
	if jobdir.Lost(err) {
		_, err = dir.SetPlan(experiment.Job, experiment.Job.ForBatch(shards))
	} else if err == nil && len(plan.Shards) != shards {
		return graph.Invalidf("%s already has this job in %d shards, not %d; keep that number, or name a new directory", dir.Path(), len(plan.Shards), shards)
	}
	return err
}

func unfinishable(err error) error {
	return fmt.Errorf("%w; finish it with the release that began it, or start again in a new directory", err)
}

// loadPlan reads what the plan command stored.
func loadPlan(dir *jobdir.Dir) (experiment *gof.Experiment, plan *jobdir.Plan, err error) {
	if err := dir.CheckVersion(); err != nil {
		return nil, nil, unfinishable(err)
	}
	if experiment, err = dir.Prepare(); err == nil {
		plan, err = dir.Plan(experiment.Job)
	}
	if jobdir.Lost(err) {
		err = graph.Invalidf("%w; repeat the command that made %s, which keeps its finished shards", err, dir.Path())
	}
	return experiment, plan, err
}
