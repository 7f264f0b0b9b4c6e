// Command graphspace tests whether a random-graph model explains a network.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Exit codes. 0 means that the command ran, whatever the verdict.
const (
	exitFailure = 1
	exitUsage   = 2 // bad usage or input
)

func main() { os.Exit(run()) }

func run() int {
	limitHeap(cluster.SystemMemory())
	array.UseHugePages()
	root := &cobra.Command{
		Use:           "graphspace",
		Short:         "Test whether a random-graph model explains a network",
		Example:       "  graphspace test network.csv --model configuration",
		Version:       releaseName(),
		SilenceErrors: true, SilenceUsage: true,
	}
	cobra.EnableCommandSorting = false
	root.AddCommand(
		newTestCommand(), newCompareCommand(), newEDEVCommand(), newDescribeCommand(), newFitCommand(), newSampleCommand(),
		newBlocksCommand(), newDistanceCommand(),
		newPlanCommand(), untilSignalled(newShardCommand()), newMergeCommand(),
		untilSignalled(newCoordinatorCommand()), untilSignalled(newWorkerCommand()), newJobsCommand(), newWorkersCommand(), newSecretCommand(),
	)
	// Whatever fails before a command's own code starts is a matter of usage.
	started := false
	onStart(root.Commands(), func() { started = true })
	command, err := root.ExecuteContextC(context.Background())
	switch {
	case err == nil:
		return 0
	case !started:
		fmt.Fprintf(os.Stderr, "graphspace: %s\nUsage: %s\nSee '%s --help'.\n", option.Flags(err.Error()), command.UseLine(), command.CommandPath())
		return exitUsage
	}
	fmt.Fprintf(os.Stderr, "graphspace: %s\n", option.Flags(err.Error()))
	if errors.Is(err, graph.ErrInvalid) {
		return exitUsage
	}
	return exitFailure
}

func onStart(commands []*cobra.Command, notify func()) {
	for _, command := range commands {
		own := command.RunE
		command.RunE = func(cmd *cobra.Command, args []string) error {
			notify()
			return own(cmd, args)
		}
		onStart(command.Commands(), notify)
	}
}

// untilSignalled lets a server shut down in order. A second signal ends it at
// once, as the first does any other command.
func untilSignalled(command *cobra.Command) *cobra.Command {
	serve := command.RunE
	command.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop)
		cmd.SetContext(ctx)
		return serve(cmd, args)
	}
	return command
}
