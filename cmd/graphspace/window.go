package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/pkg/graphio"
)

// window is the value of --window.
type window struct{ options *graphio.Options }

func (w window) Type() string { return "length" }

func (w window) String() string { return strconv.FormatFloat(w.options.Window, 'g', -1, 64) }

func (w window) Set(text string) (err error) {
	w.options.Window, w.options.WindowInSeconds, err = graphio.ParseWindow(text)
	return err
}

func addTimeFlags(cmd *cobra.Command, options *graphio.Options) {
	cmd.Flags().Var(window{options}, "window",
		"cut time-stamped edges into snapshots of this `length`: a number in the times' units (seconds for dates), or 20s, 15m, 1h, 1d, 1w")
}
