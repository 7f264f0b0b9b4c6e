package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/jobdir"
	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

func newMergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge DIR",
		Short: "Give the verdict of a planned test from its shards",
		Long: `Check the shards in DIR, and print exactly what 'graphspace test' would have.
If any is missing, damaged or another job's, say which and exit with status 2.`,
		Example: "  graphspace merge job --json",
		Args:    cobra.ExactArgs(1),
	}
	out, files := addOutputFlag(cmd, report.Test, wire.FromResult), addReportFlags(cmd)
	blocksPath := addTestedBlocksFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir, err := jobdir.Open(args[0])
		if err = cmp.Or(err, files.check(nil, args[0]), checkOutput(*blocksPath, nil)); err != nil {
			return err
		}
		ids, unknown := dir.IDs()
		if err := writeTestedBlocks(*blocksPath, dir.Prepare, ids); err != nil {
			return err
		}
		result, experiment, err := merge(dir, printNotice)
		if err != nil {
			return err
		}
		return files.writeTest(out, result, func() (report.Detail, report.Provenance, error) {
			stored := storedJob{name: args[0], settings: dir.Job.Settings, digest: dir.Job.InputDigest}
			if experiment == nil {
				return report.Detail{Missing: "the job was run by a release whose algorithms differ"}, stored.provenance(result), nil
			}
			stored.given = wire.FromGiven(experiment.Job.Input)
			detail, err := diagnose(cmd.Context(), func() (*gof.Experiment, error) { return experiment, nil }, 0)
			detail.IDs, detail.Numbered = ids, unknown != nil
			return detail, stored.provenance(result), err
		})
	}
	return cmd
}

// merge returns no experiment if the result is a later release's.
func merge(dir *jobdir.Dir, notice func(string)) (*gof.Result, *gof.Experiment, error) {
	if result, err := storedResult(dir, notice); result != nil || err != nil {
		if err != nil || !dir.Earlier() {
			return result, nil, err
		}
		experiment, _ := dir.Prepare() // only a report needs it, and it can do without
		return result, experiment, nil
	}
	experiment, plan, err := loadPlan(dir)
	if err != nil {
		return nil, nil, err
	}
	result, err := conclude(dir, experiment, plan, notice)
	if err == nil && dir.Earlier() {
		notice("an earlier release planned this job, so the verdict has its statistics, tail and fit, " +
			"and does not allow for isolated nodes that the file could not list; plan the test again for a verdict that is wholly this release's")
	}
	return result, experiment, err
}

// conclude also stores the result, which unlike the shards any later release can use.
func conclude(dir *jobdir.Dir, experiment *gof.Experiment, plan *jobdir.Plan, notice func(string)) (*gof.Result, error) {
	tally, gaps, err := plan.Tally()
	if err != nil {
		return nil, err
	}
	if len(gaps.All) > 0 {
		noteAfresh(plan, notice)
		return nil, graph.Invalidf("%s is missing %d of its %d shards%s; run 'graphspace shard' for each of --array=%s",
			dir.Path(), len(gaps.All), len(plan.Shards), faults(gaps), indexList(gaps.All))
	}
	table, err := tally.Table()
	if err != nil {
		return nil, err
	}
	result := experiment.Conclude(table)
	if err := dir.SaveResult(result); err != nil {
		notice(fmt.Sprintf("the result is complete, but no copy of it was kept: %v", err))
	}
	return result, nil
}

// storedResult returns the result of a job that another version planned. It returns
// nil if this version planned it, or is to finish it.
func storedResult(dir *jobdir.Dir, notice func(string)) (*gof.Result, error) {
	later := dir.CheckVersion()
	if later == nil && !dir.Earlier() {
		return nil, nil
	}
	result, err := dir.Result()
	switch {
	case err == nil:
		notice(dir.Path() + " was planned with another version of the algorithms; this is the result that is stored there")
	case jobdir.Lost(err) && later != nil:
		return nil, unfinishable(later)
	case jobdir.Lost(err):
		return nil, nil
	}
	return result, err
}

func noteAfresh(plan *jobdir.Plan, notice func(string)) {
	if plan.Afresh {
		notice("an earlier release planned this job, and its shards lack what now allows for the fit; they are kept, and each is computed afresh")
	}
}

// faults names, in brackets, the shards whose files cannot be used.
func faults(gaps jobdir.Gaps) string {
	var kinds []string
	if len(gaps.Damaged) > 0 {
		kinds = append(kinds, "damaged: "+indexList(gaps.Damaged))
	}
	if len(gaps.Foreign) > 0 {
		kinds = append(kinds, "from another job: "+indexList(gaps.Foreign))
	}
	if kinds == nil {
		return ""
	}
	return " (" + strings.Join(kinds, "; ") + ")"
}

// indexList writes ascending indices as sbatch --array takes them: 1,4-6.
func indexList(indices []int) string {
	var runs []string
	for len(indices) > 0 {
		n := 1
		for n < len(indices) && indices[n] == indices[0]+n {
			n++
		}
		run := strconv.Itoa(indices[0])
		if n > 1 {
			run += "-" + strconv.Itoa(indices[n-1])
		}
		runs, indices = append(runs, run), indices[n:]
	}
	return strings.Join(runs, ",")
}
