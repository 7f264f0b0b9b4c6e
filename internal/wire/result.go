package wire

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/pkg/gof"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// FromResult returns the message for the outcome of a test. It shares the
// samples' values with r.
func FromResult(r *gof.Result) *pb.TestResult {
	m := &pb.TestResult{
		Graph:       fromGraphSummary(r.Graph),
		Model:       fromModelSummary(r.Model),
		Samples:     uint32(r.Samples),
		Seed:        float64(r.Seed),
		Alpha:       r.Alpha,
		PValue:      fromNumber(r.PValue),
		Verdict:     verdicts.from(r.Verdict),
		Tail:        tails.from(r.Tail),
		Exact:       r.Exact,
		Refit:       r.Refit,
		Scores:      uint32(r.Scores),
		GivenBlocks: r.GivenBlocks,
		Statistics:  each(r.Statistics, fromStatistic),
		Shared: &pb.Shared{
			Observed:      fromNumber(r.Shared.Observed),
			NullMean:      fromNumber(r.Shared.Null),
			Method:        methods.from(r.Shared.Method),
			References:    uint32(r.Shared.References),
			StandardError: fromNumber(r.Shared.StandardError),
		},
		Warnings: each(r.Warnings, fromWarning),
	}
	if r.Mixing != nil {
		m.Mixing = &pb.Mixing{Surviving: fromNumber(r.Mixing.Surviving), Expected: fromNumber(r.Mixing.Expected)}
	}
	return m
}

// ResultEvents returns the messages that end a WatchJob call: the samples' values,
// if they do not fit beside the rest, and then the result.
func ResultEvents(r *gof.Result) []*pb.WatchJobResponse {
	var events []*pb.WatchJobResponse
	m := FromResult(r)
	if proto.Size(m) > MaxPayload {
		for i, s := range m.GetStatistics() {
			for run := range slices.Chunk(s.GetValues(), MaxPayload/8) {
				values := &pb.SampleValues{Statistic: uint32(i), Values: run}
				events = append(events, &pb.WatchJobResponse{Event: &pb.WatchJobResponse_Values{Values: values}})
			}
			s.Values = nil
		}
	}
	return append(events, &pb.WatchJobResponse{Event: &pb.WatchJobResponse_Result{Result: m}})
}

// ToResult reads a result, with the runs of values that came before it.
func ToResult(m *pb.TestResult, runs []*pb.SampleValues) (*gof.Result, error) {
	shared := m.GetShared()
	verdict, knownVerdict := verdicts.to(m.GetVerdict())
	tail, knownTail := tails.to(m.GetTail())
	method, knownMethod := methods.to(shared.GetMethod())
	if !knownVerdict || !knownTail || !knownMethod {
		return nil, fmt.Errorf("the result's verdict, tail or method (%v, %v, %v) is unknown to this version",
			m.GetVerdict(), m.GetTail(), shared.GetMethod())
	}
	r := &gof.Result{
		Graph:       toGraphSummary(m.GetGraph()),
		Model:       toModelSummary(m.GetModel()),
		Samples:     int(m.GetSamples()),
		Seed:        uint64(m.GetSeed()),
		Alpha:       m.GetAlpha(),
		Tail:        tail,
		PValue:      toNumber(m.GetPValue()),
		Exact:       m.GetExact(),
		Refit:       m.GetRefit(),
		Scores:      int(m.GetScores()),
		GivenBlocks: m.GetGivenBlocks(),
		Verdict:     verdict,
		Statistics:  each(m.GetStatistics(), toStatistic),
		Shared: gof.Shared{
			Observed:      toNumber(shared.GetObserved()),
			Null:          toNumber(shared.GetNullMean()),
			Method:        method,
			References:    int(shared.GetReferences()),
			StandardError: toNumber(shared.GetStandardError()),
		},
		Warnings: each(m.GetWarnings(), toWarning),
	}
	if mixing := m.GetMixing(); mixing != nil {
		r.Mixing = &gof.Mixing{Surviving: toNumber(mixing.GetSurviving()), Expected: toNumber(mixing.GetExpected())}
	}
	if err := joinValues(r, runs); err != nil {
		return nil, err
	}
	return r, nil
}

func joinValues(r *gof.Result, runs []*pb.SampleValues) error {
	for _, run := range runs {
		if int(run.GetStatistic()) >= len(r.Statistics) {
			return fmt.Errorf("values came for statistic %d, but the result has %d", run.GetStatistic(), len(r.Statistics))
		}
		s := &r.Statistics[run.GetStatistic()]
		s.Values = append(s.Values, run.GetValues()...)
	}
	for _, s := range r.Statistics {
		if len(s.Values) != 0 && len(s.Values) != r.Samples {
			return fmt.Errorf("%d values of %s came for %d samples", len(s.Values), s.Name, r.Samples)
		}
	}
	return nil
}

func fromStatistic(s gof.Statistic) *pb.Statistic {
	return &pb.Statistic{
		Name:           Text(s.Name),
		Observed:       fromNumber(s.Observed),
		NullMean:       fromNumber(s.NullMean),
		NullSd:         fromNumber(s.NullSD),
		Theta:          fromNumber(s.Theta),
		Z:              fromNumber(s.Z),
		PValue:         fromNumber(s.PValue),
		AdjustedPValue: fromNumber(s.AdjustedPValue),
		Below:          uint32(s.Below),
		Above:          uint32(s.Above),
		Constant:       s.Constant,
		LeftOut:        Text(s.LeftOut),
		Undefined:      uint32(s.Undefined),
		Values:         s.Values,
	}
}

func toStatistic(s *pb.Statistic) gof.Statistic {
	return gof.Statistic{
		Name:           s.GetName(),
		Observed:       toNumber(s.GetObserved()),
		NullMean:       toNumber(s.GetNullMean()),
		NullSD:         toNumber(s.GetNullSd()),
		Theta:          toNumber(s.GetTheta()),
		Z:              toNumber(s.GetZ()),
		PValue:         toNumber(s.GetPValue()),
		AdjustedPValue: toNumber(s.GetAdjustedPValue()),
		Below:          int(s.GetBelow()),
		Above:          int(s.GetAbove()),
		Constant:       s.GetConstant(),
		LeftOut:        s.GetLeftOut(),
		Undefined:      int(s.GetUndefined()),
		Values:         s.GetValues(),
	}
}
