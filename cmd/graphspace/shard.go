package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/jobdir"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

// indexVariables are where Kubernetes and Slurm tell a task its index.
var indexVariables = []string{"JOB_COMPLETION_INDEX", "SLURM_ARRAY_TASK_ID"}

func newShardCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "shard DIR [--index I]",
		Short: "Compute one shard of a planned test",
		Long: `Compute one shard of the test that 'graphspace plan' stored in DIR. A shard that
is already finished is left alone, and two copies may run at once.`,
		Example: `  graphspace shard job --index 0
  sbatch --array=0-99 --wrap 'graphspace shard job'`,
		Args: cobra.ExactArgs(1),
	}
	var opts gof.Options
	addThreadsFlag(cmd, &opts.Threads)
	index := cmd.Flags().Int("index", 0, "the shard, counted from 0 (default $"+strings.Join(indexVariables, " or $")+")")

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if !cmd.Flags().Changed("index") {
			if *index, err = indexFromEnvironment(); err != nil {
				return err
			}
		}
		var bar progress
		defer bar.clear()
		err = computeShard(cmd.Context(), args[0], *index, shard.Local{Threads: opts.Threads, Progress: bar.callback()}, bar.notice)
		if errors.Is(err, context.Canceled) {
			return fmt.Errorf("shard %d was interrupted; run it again", *index)
		}
		return err
	}
	return cmd
}

func indexFromEnvironment() (index int, err error) {
	found := ""
	for _, name := range indexVariables {
		text := os.Getenv(name)
		if text == "" {
			continue
		}
		value, err := strconv.Atoi(text)
		if err != nil {
			return 0, graph.Invalidf("%s is %q, which is not an index; give --index", name, text)
		}
		if found != "" && value != index {
			return 0, graph.Invalidf("%s is %d, but %s is %d; choose with --index", found, index, name, value)
		}
		found, index = name, value
	}
	if found == "" {
		return 0, graph.Invalidf("give --index, or run as a task that has %s", strings.Join(indexVariables, " or "))
	}
	return index, nil
}

func computeShard(ctx context.Context, path string, index int, local shard.Local, notice func(string)) error {
	dir, err := jobdir.Open(path)
	if err != nil {
		return err
	}
	_, plan, err := loadPlan(dir)
	if err != nil {
		return err
	}
	if index < 0 || index >= len(plan.Shards) {
		return graph.Invalidf("there is no shard %d: those of %s are 0-%d", index, path, len(plan.Shards)-1)
	}
	switch _, err := plan.Load(index); {
	case err == nil:
		notice(fmt.Sprintf("shard %d is already finished", index))
		return nil
	case !jobdir.Lost(err):
		return err
	case !errors.Is(err, os.ErrNotExist):
		notice(fmt.Sprintf("%v; computing it again", err))
	}
	noteAfresh(plan, notice)
	return plan.Compute(ctx, local, []int{index})
}
