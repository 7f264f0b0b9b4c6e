package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/cluster"
	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/client"
	"github.com/graphspace/graphspace/pkg/gof"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

func newJobsCommand() *cobra.Command {
	return group("jobs", "List, show, watch, cancel or delete a coordinator's jobs",
		newJobsListCommand(), newJobsShowCommand(), newJobsWatchCommand(), newJobsCancelCommand(), newJobsDeleteCommand())
}

// group returns a command that holds others. It runs, so that an unknown one is bad usage.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	parent := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	parent.AddCommand(commands...)
	return parent
}

func newJobsListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the jobs, newest first", Args: flagsOnly}
	r, out := addAskingFlags(cmd), addOutputFlag(cmd, writeJobs, func(jobs []*pb.Job) *pb.ListJobsResponse { return &pb.ListJobsResponse{Jobs: jobs} })
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return out.write(ask(r, printNotice, func(c *client.Client) ([]*pb.Job, error) { return c.Jobs(cmd.Context()) }))
	}
	return cmd
}

func newJobsWatchCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "watch ID", Short: "Wait for a job to end, and print its result", Args: cobra.ExactArgs(1)}
	r, out := addAskingFlags(cmd), addOutputFlag(cmd, report.Test, wire.FromResult)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var bar progress
		result, err := r.follow(cmd.Context(), bar.callback(), bar.notice, func(ctx context.Context, c *client.Client, observe func(*pb.Job)) (*gof.Result, error) {
			return c.Watch(ctx, args[0], observe)
		})
		bar.clear()
		return out.write(result, err)
	}
	return cmd
}

func newJobsCancelCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "cancel ID", Short: "Stop a job unless it has ended, and print its state", Args: cobra.ExactArgs(1)}
	r, out := addAskingFlags(cmd), addOutputFlag(cmd, writeJob, sameJob)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return out.write(ask(r, printNotice, func(c *client.Client) (*pb.Job, error) { return c.Cancel(cmd.Context(), args[0]) }))
	}
	return cmd
}

func newJobsDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "delete ID", Short: "Remove a job that has ended, with its result", Args: cobra.ExactArgs(1)}
	r := addAskingFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		_, err := ask(r, printNotice, func(c *client.Client) (struct{}, error) { return struct{}{}, c.Delete(cmd.Context(), args[0]) })
		return err
	}
	return cmd
}

func newWorkersCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "workers", Short: "List a coordinator's workers", Args: flagsOnly}
	message := func(workers []*pb.Worker) *pb.ListWorkersResponse { return &pb.ListWorkersResponse{Workers: workers} }
	r, out := addAskingFlags(cmd), addOutputFlag(cmd, writeWorkers, message)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return out.write(ask(r, printNotice, func(c *client.Client) ([]*pb.Worker, error) { return c.Workers(cmd.Context()) }))
	}
	return cmd
}

func printNotice(text string) { new(progress).notice(text) }

func sameJob(job *pb.Job) *pb.Job { return job }

func writeJob(w io.Writer, job *pb.Job) error { return writeJobs(w, []*pb.Job{job}) }

func writeJobs(w io.Writer, jobs []*pb.Job) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tSUBMITTED\tMODEL\tNODES\tEDGES\tSAMPLES\tSTATE")
	for _, j := range jobs {
		state := inWords(j.GetState(), "JOB_STATE_")
		if j.GetEndTime() == nil {
			state += fmt.Sprintf(" at %d%%", int(100*j.GetProgress()))
		}
		if j.GetReason() != "" {
			state += ": " + j.GetReason()
		} else if j.GetPValue() != nil {
			state += fmt.Sprintf(": %s, p = %.3g", inWords(j.GetVerdict(), "VERDICT_"), j.GetPValue().GetValue())
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%.0f\t%d\t%s\n", j.GetId(), j.GetCreateTime().AsTime().Local().Format(time.DateTime),
			j.GetModel(), j.GetNodes(), j.GetEdges(), j.GetSamples(), state)
	}
	return table.Flush()
}

func writeWorkers(w io.Writer, workers []*pb.Worker) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tADDRESS\tTHREADS\tBUSY\tMEMORY\tVERSION\tSTATE")
	for _, m := range workers {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%v\t%d\t%s\n", m.GetName(), m.GetAddress(), m.GetThreads(), m.GetShards(),
			cluster.Size(m.GetMemory()), m.GetVersion(), inWords(m.GetState(), "WORKER_STATE_"))
	}
	return table.Flush()
}

func inWords(constant fmt.Stringer, prefix string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(constant.String(), prefix), "_", " "))
}
