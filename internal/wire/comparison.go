package wire

import (
	"github.com/graphspace/graphspace/pkg/gof"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// FromComparison returns the message for the outcome of gof.Compare.
func FromComparison(c *gof.Comparison) *pb.CompareResult {
	return &pb.CompareResult{
		Graph:   fromGraphSummary(c.Graph),
		Results: each(c.Entries, func(e gof.Entry) *pb.TestResult { return FromResult(e.Result) }),
		Table: each(c.Entries, func(e gof.Entry) *pb.CompareRow {
			return &pb.CompareRow{
				Name: Text(e.Name), BarycenterDistance: fromNumber(e.BarycenterDistance),
				Entropy: fromNumber(e.Entropy), EntropyStandardError: fromNumber(e.EntropyStandardError),
				WorstStatistic: Text(e.Worst), Memorises: e.Memorises, BlockCount: uint32(e.Result.Model.BlockCount()),
			}
		}),
		LeastBlockCounts: each(c.LeastBlockCounts(), func(l gof.LeastBlockCount) *pb.LeastBlockCount {
			return &pb.LeastBlockCount{Name: Text(l.Name), BlockCount: uint32(l.Least)}
		}),
		Skipped: each(c.Skipped, func(s gof.Skipped) *pb.SkippedModel {
			return &pb.SkippedModel{Name: Text(s.Name), Reason: fromSentence(s.Reason)}
		}),
	}
}
