package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/model"
)

// word is a flag that takes one of a few words.
type word[T comparable] struct {
	value   *T
	options map[string]T
}

func (w word[T]) Type() string { return strings.Join(slices.Sorted(maps.Keys(w.options)), "|") }

func (w word[T]) String() string {
	for name, value := range w.options {
		if value == *w.value {
			return name
		}
	}
	return ""
}

func (w word[T]) Set(name string) error {
	value, ok := w.options[name]
	if !ok {
		return fmt.Errorf("choose from %s", w.Type())
	}
	*w.value = value
	return nil
}

// positive is a flag for a count. To the library, 0 would mean its default.
type positive struct{ value *int }

func (p positive) Type() string   { return "int" }
func (p positive) String() string { return strconv.Itoa(*p.value) }

func (p positive) Set(text string) (err error) {
	if strings.Contains(text, ":") {
		return fmt.Errorf("give one number; only compare takes a range, for --block-count")
	}
	if *p.value, err = strconv.Atoi(text); err != nil || *p.value < 1 {
		return fmt.Errorf("give a whole number, 1 or more")
	}
	return nil
}

// fitFlag is the flag of a family's option.
type fitFlag struct {
	option model.Option
	values *model.Options
}

func (f fitFlag) String() string { return maps.Collect(f.values.All())[f.option.Name] }

func (f fitFlag) Type() string {
	if f.option.Count {
		return "int"
	}
	return "string"
}

func (f fitFlag) Set(text string) error {
	*f.values = f.values.With(f.option.Name, text)
	if f.option.Count {
		return positive{new(int)}.Set(text)
	}
	return nil
}

func addMethodFlags(cmd *cobra.Command, opts *gof.Options) {
	flags := cmd.Flags()
	methods := map[string]shard.Method{"auto": shard.Auto, "exact": shard.Exact, "monte-carlo": shard.MonteCarlo}
	flags.Var(word[shard.Method]{&opts.Method, methods}, "method", "how EDEV is computed")
	flags.Var(positive{&opts.References}, "references", "graphs that Monte-Carlo EDEV averages over (default 200, or fewer for a large graph)")
	flags.Uint64Var(&opts.Seed, "seed", 1, "the same seed gives the same result")
	addThreadsFlag(cmd, &opts.Threads)
}

func addThreadsFlag(cmd *cobra.Command, threads *int) {
	cmd.Flags().Var(positive{threads}, "threads", "the most threads to use (default all cores)")
}

func statisticsHelp() string {
	names := slices.DeleteFunc(shard.StatisticNames(), func(name string) bool { return strings.HasPrefix(name, "triad-") })
	help := "\n\nStatistics:"
	for line := range slices.Chunk(append(names, "triads (or one, such as triad-030T)"), 5) {
		help += "\n  " + strings.Join(line, ", ")
	}
	return help
}

// output writes a command's result as text, or as JSON under --json.
type output[R any, M proto.Message] struct {
	cmd     *cobra.Command
	json    *bool
	text    func(io.Writer, R) error
	message func(R) M
}

func addOutputFlag[R any, M proto.Message](cmd *cobra.Command, text func(io.Writer, R) error, message func(R) M) output[R, M] {
	return output[R, M]{cmd, cmd.Flags().Bool("json", false, "print the result as JSON"), text, message}
}

// write takes what a library call returns.
func (o output[R, M]) write(result R, err error) error {
	switch {
	case err != nil:
		return err
	case *o.json:
		return report.JSON(o.cmd.OutOrStdout(), o.message(result))
	}
	return o.text(o.cmd.OutOrStdout(), result)
}
