package main

import (
	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/pkg/graphio"
)

func addTimeFlags(cmd *cobra.Command, options *graphio.Options) {
	cmd.Flags().Float64Var(&options.Window, "window", 0, "cut time-stamped edges into snapshots of so many `seconds`")
}
