package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/modelio"
)

// input is the flags that say how to read a network, and its blocks and model.
type input struct {
	cmd                               *cobra.Command
	options                           graphio.Options
	directed, multi, loops, bipartite choice
	blocks, model                     string
	fitting                           model.Options
}

// choice is a pair of opposite flags.
type choice struct{ yes, no bool }

func (c *choice) register(cmd *cobra.Command, yes, yesUsage, no, noUsage string) {
	cmd.Flags().BoolVar(&c.yes, yes, false, yesUsage)
	cmd.Flags().BoolVar(&c.no, no, false, noUsage)
	cmd.MarkFlagsMutuallyExclusive(yes, no)
}

func (c choice) value() graphio.Choice {
	switch {
	case c.yes:
		return graphio.Yes
	case c.no:
		return graphio.No
	}
	return graphio.Auto
}

func addInputFlags(cmd *cobra.Command) *input {
	in, flags := &input{cmd: cmd}, cmd.Flags()
	in.directed.register(cmd, "directed", "edges have a direction", "undirected", "edges have no direction")
	in.multi.register(cmd, "multi", "pairs may hold parallel edges; every row adds", "simple", "merge repeated pairs and ignore weights")
	in.loops.register(cmd, "loops", "loops are possible", "no-loops", "drop loops")
	in.bipartite.register(cmd, "bipartite", "sources and targets are two sides", "no-bipartite", "ignore the sides that the file declares")
	flags.StringVar(&in.options.Nodes, "nodes", "", "a `file` with a row of attributes for each node")
	flags.StringSliceVar(&in.options.Columns, "columns", nil, "the `roles` of the columns: source, target, weight, time, distance or -")
	flags.StringVar(&in.options.Relation, "relation", "", "the `name` or number of the relation or sheet to read, or all")
	flags.StringVar(&in.options.Coordinates, "coordinates", "", "the `kind` of the nodes' x and y, if the file leaves doubt: plane or degrees")
	flags.BoolVar(&in.options.NoIsolates, "no-isolates", false, "drop the nodes that have no edge")
	flags.StringSliceVar(&in.options.Margins, "margins", nil, "the `parts` around a table's cells: header, labels, totals, diagonal or none")
	addTimeFlags(cmd, &in.options)
	flags.StringVar(&in.options.Format, "format", "", "the file's `format`, if it is not found by itself: "+strings.Join(graphio.Formats(), ", "))
	return in
}

func (in *input) withBlocks() *input {
	in.cmd.Flags().StringVar(&in.blocks, "blocks", "", "each node's block: a node attribute's name, or a file of ids and blocks")
	return in
}

// withModel adds --model. If files is false, it must name a family.
func (in *input) withModel(files bool) *input {
	usage := "the `model` to fit: " + modelNames()
	if files {
		usage += "; or a model file"
	}
	in.cmd.Flags().StringVar(&in.model, "model", "", usage)
	in.cmd.PreRunE = func(*cobra.Command, []string) error {
		if in.model == "" {
			return fmt.Errorf("--model is needed; choose from %s", modelNames())
		}
		if _, err := model.Lookup(in.model); err != nil && (!files || !looksLikeFile(in.model)) {
			return err
		}
		return nil
	}
	in.cmd.Long += modelsHelp()
	return in.withFitting(model.Families())
}

func modelsHelp() string {
	help := "\n\nModels:"
	for _, family := range model.Families() {
		help += fmt.Sprintf("\n  %-14s %s", family.Name, option.Flags(family.Summary))
	}
	return help
}

// withFitting adds --blocks, and a flag for each option of these families.
func (in *input) withFitting(families []model.Family) *input {
	for _, family := range families {
		for _, o := range family.Options {
			if in.cmd.Flags().Lookup(o.Name) == nil {
				in.cmd.Flags().Var(fitFlag{o, &in.fitting}, o.Name, o.Help)
			}
		}
	}
	return in.withBlocks()
}

func modelNames() string {
	var names []string
	for _, family := range model.Families() {
		names = append(names, family.Name)
	}
	return strings.Join(names, ", ")
}

// read reads the network, and puts the model and the blocks in opts.
func (in *input) read(path string, opts *gof.Options) (*graph.Network, error) {
	options := in.options
	opts.Fitting = in.fitting
	options.Stdin = in.cmd.InOrStdin()
	options.Directed, options.Multi = in.directed.value(), in.multi.value()
	options.Loops, options.Bipartite = in.loops.value(), in.bipartite.value()
	if family, err := model.Lookup(in.model); err == nil || in.model == "" {
		opts.Model, options.Spatial = in.model, family.Spatial
	} else if opts.Given, err = modelio.ReadFile(in.model); err != nil {
		return nil, err
	} else {
		options.Expected, options.Timeline = &opts.Given.Space, opts.Given.Timeline
	}
	attribute := in.blocks
	if isFile(in.blocks) {
		options.Blocks, attribute = in.blocks, graphio.BlocksAttribute
	}
	net, err := graphio.ReadFile(path, options)
	if err != nil || attribute == "" {
		return net, err
	}
	if opts.Blocks, err = net.Blocks(attribute); err != nil {
		if options.Blocks == "" && looksLikeFile(in.blocks) {
			return nil, fmt.Errorf("--blocks %s: there is no such file, and %w", in.blocks, err)
		}
		return nil, fmt.Errorf("%s: %w", cmp.Or(options.Blocks, options.Nodes, path), err)
	}
	return net, nil
}

// files lists what is read for the graph at this path, the graph first.
func (in *input) files(path string) []string {
	files := []string{path}
	for _, other := range []string{in.options.Nodes, in.blocks, in.model} {
		if isFile(other) && !slices.Contains(files, other) {
			files = append(files, other)
		}
	}
	return files
}
