package wire

import (
	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// defaultSeed is the one default that the library cannot fill in, since it
// takes 0 as a seed.
const defaultSeed = 1

// FromRequest returns the message for a request, without its input.
func FromRequest(r *gof.Request) *pb.SubmitJobRequest {
	return &pb.SubmitJobRequest{Settings: FromSettings(r.Settings), Alpha: r.Alpha, Tail: tails.from(r.Tail), Notes: each(r.Notes, fromSentence)}
}

// ToRequest reads a request, without its input. Its Prepare method checks the
// names and the ranges of the numbers.
func ToRequest(m *pb.SubmitJobRequest) (*gof.Request, error) {
	settings, err := ToSettings(m.GetSettings())
	if err != nil {
		return nil, err
	}
	tail, ok := tails.to(m.GetTail())
	if !ok {
		return nil, graph.Invalidf("unknown tail %v", m.GetTail())
	}
	return &gof.Request{Settings: settings, Alpha: m.GetAlpha(), Tail: tail, Notes: each(m.GetNotes(), option.Names)}, nil
}

// FromSettings returns the message for a job's settings.
func FromSettings(s shard.Settings) *pb.Settings {
	m := &pb.Settings{
		Model:      Text(s.Model),
		Statistics: each(s.Statistics, Text),
		Method:     methods.from(s.Method),
		Samples:    int64(s.Samples),
		References: int64(s.References),
		Seed:       &s.Seed,
		Panel:      int64(s.Panel),
		Refit:      s.Refit,
		BlockCount: int64(s.Fitting.BlockCount),
		Infer:      Text(s.Fitting.Infer),
		Deterrence: Text(s.Fitting.Deterrence),
		Mass:       Text(s.Fitting.Mass),
		Arrival:    Text(s.Fitting.Arrival),
		Terms:      Text(s.Fitting.Terms),
		Options:    make(map[string]string),
	}
	for name, value := range s.Fitting.Other {
		m.Options[Text(name)] = Text(value)
	}
	return m
}

// ToSettings reads a job's settings, which may be nil.
func ToSettings(m *pb.Settings) (shard.Settings, error) {
	method, ok := methods.to(m.GetMethod())
	if !ok {
		return shard.Settings{}, graph.Invalidf("unknown method %v", m.GetMethod())
	}
	s := shard.Settings{
		Model:      m.GetModel(),
		Statistics: m.GetStatistics(),
		Method:     method,
		Samples:    int(m.GetSamples()),
		References: int(m.GetReferences()),
		Seed:       defaultSeed,
		Panel:      int(m.GetPanel()),
		Refit:      m.GetRefit(),
		Fitting: model.Options{
			BlockCount: int(m.GetBlockCount()), Infer: m.GetInfer(),
			Deterrence: m.GetDeterrence(), Mass: m.GetMass(), Arrival: m.GetArrival(), Terms: m.GetTerms(),
		},
	}
	for name, value := range m.GetOptions() {
		s.Fitting = s.Fitting.With(name, value)
	}
	if m != nil && m.Seed != nil {
		s.Seed = m.GetSeed()
	}
	return s, nil
}

// FromShard returns the task of computing one shard of the work.
func FromShard(work *pb.Work, s shard.Shard) *pb.Task {
	return &pb.Task{Work: work, Graphs: fromRange(s.Graphs), References: fromRange(s.References)}
}

// ToShard reads a task's shard. Computing it checks that it is part of the job.
func ToShard(m *pb.Task) shard.Shard {
	return shard.Shard{Graphs: toRange(m.GetGraphs()), References: toRange(m.GetReferences())}
}

func fromRange(r shard.Range) *pb.Range { return &pb.Range{First: int64(r.First), End: int64(r.End)} }

func toRange(m *pb.Range) shard.Range {
	return shard.Range{First: int(m.GetFirst()), End: int(m.GetEnd())}
}

// FromPartial returns the message for what a shard computed.
func FromPartial(p shard.Partial) *pb.Partial {
	return &pb.Partial{Values: p.Values, Overlaps: p.Overlaps}
}

// ToPartial reads what a shard computed. Adding it to a tally checks its shape.
func ToPartial(m *pb.Partial) shard.Partial {
	return shard.Partial{Values: m.GetValues(), Overlaps: m.GetOverlaps()}
}
