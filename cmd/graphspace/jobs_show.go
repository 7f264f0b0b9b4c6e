package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/client"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

func newJobsShowCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show ID", Short: "Print a job's result as `test` does, or its state if it has none", Args: cobra.ExactArgs(1)}
	r, out := addAskingFlags(cmd), addOutputFlag(cmd, report.Test, wire.FromResult)
	files, in := addReportFlags(cmd), addInputFlags(cmd).withBlocks()
	tested := cmd.Flags().String("graph", "", "name the report's nodes from this `FILE`, which is read as the test read it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := files.check(append(r.files(), in.files(*tested)...), ""); err != nil {
			return err
		}
		var job *pb.Job
		var diagnosed *pb.DiagnoseJobResponse
		var undiagnosed error
		result, err := ask(r, printNotice, func(c *client.Client) (_ *gof.Result, err error) {
			job, err = c.Job(cmd.Context(), args[0])
			if job.GetState() != pb.JobState_JOB_STATE_SUCCEEDED {
				return nil, err
			}
			// First, since a coordinator may leave once it has given the result.
			if files.page != "" {
				diagnosed, undiagnosed = c.Diagnose(cmd.Context(), args[0])
			}
			return c.Watch(cmd.Context(), args[0], nil)
		})
		if result != nil {
			return files.writeTest(out, result, func() (report.Detail, report.Provenance, error) {
				detail, stored, err := readDiagnosed("job "+args[0], diagnosed)
				if detail.Diagnosis != nil && *tested != "" {
					err = nameNodes(&detail, in, *tested, result, diagnosed)
				}
				return detail, stored.provenance(result), cmp.Or(undiagnosed, err)
			})
		}
		if err = (output[*pb.Job, *pb.Job]{cmd, out.json, writeJob, sameJob}).write(job, err); err == nil && files.wanted() {
			return fmt.Errorf("job %s has no result, so no file was written", args[0])
		}
		return err
	}
	return cmd
}

func readDiagnosed(name string, reply *pb.DiagnoseJobResponse) (detail report.Detail, stored storedJob, err error) {
	detail = report.Detail{Missing: reply.GetReason(), Numbered: true}
	stored = storedJob{name: name, given: reply.GetGiven(), digest: reply.GetInputDigest()}
	if stored.settings, err = wire.ToSettings(reply.GetSettings()); err == nil && reply.GetDiagnosis() != nil {
		detail.Diagnosis, err = wire.ToDiagnosis(reply.GetDiagnosis())
	}
	return detail, stored, err
}

// nameNodes takes the ids from the file that was tested, since a coordinator is sent none.
func nameNodes(detail *report.Detail, in *input, path string, r *gof.Result, reply *pb.DiagnoseJobResponse) error {
	net, err := in.read(path, new(gof.Options))
	switch {
	case err != nil:
		return err
	case reply.GetGiven().GetModel():
		return graph.Invalidf("the job's nodes are numbered as in its model file; leave --graph out")
	case net.Nodes() != r.Graph.Nodes || net.Graph.Digest() != reply.GetGraphDigest():
		return graph.Invalidf("--graph %s is not the job's graph; give the file that the test had, and its flags for reading it", path)
	}
	detail.IDs, detail.Label, detail.Numbered = net.IDs, labelsOf(net), false
	return nil
}
