package wire

import (
	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// FromExpectation returns the message for the outcome of gof.EDEV.
func FromExpectation(e *gof.Expectation) *pb.EdevResult {
	return &pb.EdevResult{
		Graph:                fromGraphSummary(e.Graph),
		Model:                fromModelSummary(e.Model),
		Edev:                 fromNumber(e.EDEV),
		StandardError:        fromNumber(e.StandardError),
		Method:               methods.from(e.Method),
		References:           uint32(e.References),
		Seed:                 float64(e.Seed),
		BarycenterDistance:   fromNumber(e.BarycenterDistance),
		ModelRadius:          fromNumber(e.ModelRadius),
		Entropy:              fromNumber(e.Entropy),
		EntropyStandardError: fromNumber(e.EntropyStandardError),
		Warnings:             each(e.Warnings, fromWarning),
	}
}

// FromDescription returns the message for the outcome of gof.Describe.
func FromDescription(d *gof.Description) *pb.DescribeResult {
	return &pb.DescribeResult{
		Graph:      fromGraphSummary(d.Graph),
		Statistics: each(d.Statistics, fromObservation),
		Snapshots: each(d.Snapshots, func(s gof.Snapshot) *pb.Snapshot {
			return &pb.Snapshot{
				Start: Text(s.Start), Nodes: uint32(s.Nodes), Edges: float64(s.Edges), Pairs: uint32(s.Pairs), Statistics: each(s.Statistics, fromObservation),
			}
		}),
		Central: each(d.Central, func(c gof.CentralNode) *pb.CentralNode {
			return &pb.CentralNode{Centrality: Text(c.Centrality), Node: Text(c.Node), Value: fromNumber(c.Value)}
		}),
	}
}

// FromFitted returns the message for the outcome of gof.Fit, without the whole model.
func FromFitted(f *gof.Fitted) *pb.FitResult {
	return &pb.FitResult{Graph: fromGraphSummary(f.Graph), Model: fromModelSummary(f.Model)}
}

// FromPartition returns the message for the outcome of gof.Blocks.
func FromPartition(p *gof.Partition) *pb.BlocksResult {
	return &pb.BlocksResult{
		Graph: fromGraphSummary(p.Graph), Model: Text(p.Model), Method: Text(p.Method), Seed: float64(p.Seed),
		BlockCount: uint32(p.BlockCount), TestedBlockCount: uint32(p.TestedBlockCount),
		DescriptionLength: fromNumber(p.DescriptionLength), Scores: each(p.Scores, fromParameter),
		Assignments: each(p.Assignments, func(a gof.Assignment) *pb.Assignment {
			return &pb.Assignment{Node: Text(a.Node), Blocks: each(a.Blocks, func(block int) int32 { return int32(block) })}
		}),
	}
}

// FromSeparation returns the message for the outcome of gof.Distance.
func FromSeparation(s *gof.Separation) *pb.DistanceResult {
	return &pb.DistanceResult{
		Graphs:        each(s.Graphs[:], fromGraphSummary),
		Metric:        Text(s.Metric),
		Distance:      fromNumber(s.Distance),
		StandardError: fromNumber(s.StandardError),
		Method:        Text(s.Method),
		Warnings:      each(s.Warnings, fromWarning),
	}
}

func fromGraphSummary(g gof.GraphSummary) *pb.GraphSummary {
	return &pb.GraphSummary{
		Nodes:     uint32(g.Nodes),
		Snapshots: uint32(g.Snapshots),
		Edges:     float64(g.Edges),
		Pairs:     uint32(g.Pairs),
		Directed:  g.Space.Directed,
		Multi:     g.Space.Multi,
		Loops:     g.Space.Loops,
		Bipartite: g.Bipartite,
		Notes:     each(g.Notes, fromSentence),
	}
}

func toGraphSummary(g *pb.GraphSummary) gof.GraphSummary {
	return gof.GraphSummary{
		Nodes:     int(g.GetNodes()),
		Snapshots: int(g.GetSnapshots()),
		Edges:     int64(g.GetEdges()),
		Pairs:     int(g.GetPairs()),
		Space:     graph.Space{Directed: g.GetDirected(), Multi: g.GetMulti(), Loops: g.GetLoops()},
		Bipartite: g.GetBipartite(),
		Notes:     each(g.GetNotes(), option.Names),
	}
}

func fromModelSummary(m gof.ModelSummary) *pb.ModelSummary {
	return &pb.ModelSummary{Name: Text(m.Name), Parameters: each(m.Parameters, fromParameter), FreeParameters: float64(m.Free), Notes: each(m.Notes, fromSentence)}
}

func toModelSummary(m *pb.ModelSummary) gof.ModelSummary {
	return gof.ModelSummary{Name: m.GetName(), Parameters: each(m.GetParameters(), toParameter), Free: int(m.GetFreeParameters()), Notes: each(m.GetNotes(), option.Names)}
}

func fromParameter(p model.Parameter) *pb.Parameter {
	m := &pb.Parameter{Name: Text(p.Name), Value: fromNumber(p.Value)}
	if p.StandardError != 0 {
		m.StandardError = fromNumber(p.StandardError)
	}
	return m
}

func toParameter(p *pb.Parameter) model.Parameter {
	return model.Parameter{Name: p.GetName(), Value: toNumber(p.GetValue()), StandardError: p.GetStandardError().GetValue()}
}

func fromObservation(o gof.Observation) *pb.Observation {
	return &pb.Observation{Name: Text(o.Name), Observed: fromNumber(o.Observed)}
}

func fromWarning(w gof.Warning) *pb.Warning {
	return &pb.Warning{Code: Text(w.Code), Text: fromSentence(w.Text)}
}

func toWarning(w *pb.Warning) gof.Warning {
	return gof.Warning{Code: w.GetCode(), Text: option.Names(w.GetText())}
}
