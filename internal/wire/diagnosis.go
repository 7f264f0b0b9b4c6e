package wire

import (
	"errors"
	"slices"

	"github.com/graphspace/graphspace/internal/diagnosis"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// FromGiven says what came with an input's graph.
func FromGiven(in shard.Input) *pb.Given {
	given := &pb.Given{
		Model: in.Model != nil && !in.Fitted, Blocks: in.Blocks != nil && (!in.Fitted || in.Model != nil), Attributes: len(in.Attributes) > 0,
	}
	if in.Timeline != nil {
		given.Window = in.Timeline.Window
	}
	return given
}

// FromDiagnosis returns the message for a diagnosis.
func FromDiagnosis(d *gof.Diagnosis) *pb.Diagnosis {
	message := &pb.Diagnosis{
		Samples: uint32(d.Samples), Coverage: d.Coverage, Surplus: fromMisfits(d.Surplus), Deficit: fromMisfits(d.Deficit),
		Envelopes: each(d.Envelopes, func(e diagnosis.Envelope) *pb.Envelope {
			return &pb.Envelope{
				Name: e.Name, From: e.From, Bands: each(e.Bands, fromBand), Cumulative: e.Cumulative, Estimated: e.Estimated, Rest: fromBand(e.Rest),
			}
		}),
	}
	if m := d.Matrix; m != nil {
		message.Matrix = &pb.Matrix{
			Nodes: uint32(m.Nodes), Span: uint32(m.Span), Observed: m.Observed, Sample: m.Sample, Mean: m.Mean,
			Borders: each(m.Borders, func(place int) uint32 { return uint32(place) }), Blocked: m.Blocked,
		}
	}
	if c := d.Decay; c != nil {
		message.Decay = &pb.Decay{
			Unit: Text(c.Unit), Distances: c.Distances, PerPair: each(c.PerPair, fromBand), Shares: each(c.Shares, fromBand),
			Flows: each(c.Flows, func(f diagnosis.Flow) *pb.Flow { return &pb.Flow{Distance: f.Distance, Edges: f.Edges} }),
		}
	}
	if h := d.History; h != nil {
		message.History = &pb.History{Starts: h.Starts, Blocks: h.Blocks}
	}
	return message
}

// ToDiagnosis reads a diagnosis, and checks that its lists agree in length.
func ToDiagnosis(message *pb.Diagnosis) (*gof.Diagnosis, error) {
	d := &gof.Diagnosis{
		Samples: int(message.GetSamples()), Coverage: message.GetCoverage(), Surplus: toMisfits(message.GetSurplus()), Deficit: toMisfits(message.GetDeficit()),
		Envelopes: each(message.GetEnvelopes(), func(e *pb.Envelope) diagnosis.Envelope {
			return diagnosis.Envelope{
				Name: e.GetName(), From: e.GetFrom(), Bands: each(e.GetBands(), toBand),
				Cumulative: e.GetCumulative(), Estimated: e.GetEstimated(), Rest: toBand(e.GetRest()),
			}
		}),
	}
	whole := !slices.ContainsFunc(d.Envelopes, func(e diagnosis.Envelope) bool { return len(e.From) != len(e.Bands) })
	if m := message.GetMatrix(); m != nil {
		d.Matrix = &diagnosis.Matrix{
			Nodes: int(m.GetNodes()), Span: max(int(m.GetSpan()), 1), Observed: m.GetObserved(), Sample: m.GetSample(), Mean: m.GetMean(),
			Borders: each(m.GetBorders(), func(place uint32) int { return int(place) }), Blocked: m.GetBlocked(),
		}
		size := d.Matrix.Cells() * d.Matrix.Cells()
		whole = whole && size > 0 && len(m.GetObserved()) == size && len(m.GetSample()) == size && len(m.GetMean()) == size &&
			d.Surplus != nil && d.Deficit != nil
	}
	if c := message.GetDecay(); c != nil {
		d.Decay = &diagnosis.Decay{
			Unit: c.GetUnit(), Distances: c.GetDistances(), PerPair: each(c.GetPerPair(), toBand), Shares: each(c.GetShares(), toBand),
			Flows: each(c.GetFlows(), func(f *pb.Flow) diagnosis.Flow { return diagnosis.Flow{Distance: f.GetDistance(), Edges: f.GetEdges()} }),
		}
		whole = whole && len(c.GetPerPair()) == len(c.GetDistances()) && len(c.GetShares()) == len(c.GetDistances())
	}
	if h := message.GetHistory(); h != nil {
		d.History = &diagnosis.History{Starts: h.GetStarts(), Blocks: h.GetBlocks()}
		whole = whole && len(h.GetStarts()) > 0 && len(h.GetBlocks()) > 0 && len(h.GetBlocks())%len(h.GetStarts()) == 0
	}
	if !whole {
		return nil, errors.New("the lists of the diagnosis do not agree in length")
	}
	return d, nil
}

func fromBand(b diagnosis.Band) *pb.Band {
	return &pb.Band{Observed: b.Observed, Low: b.Low, Median: b.Median, High: b.High}
}

func toBand(b *pb.Band) diagnosis.Band {
	return diagnosis.Band{Observed: b.GetObserved(), Low: b.GetLow(), Median: b.GetMedian(), High: b.GetHigh()}
}

func fromMisfits(m *diagnosis.Misfits) *pb.Misfits {
	if m == nil {
		return nil
	}
	return &pb.Misfits{Tied: uint32(m.Tied), Exact: m.Exact, Pairs: each(m.Pairs, func(p diagnosis.Misfit) *pb.Misfit {
		return &pb.Misfit{Source: p.From, Target: p.To, Observed: float64(p.Observed), Expected: p.Expected}
	})}
}

func toMisfits(m *pb.Misfits) *diagnosis.Misfits {
	if m == nil {
		return nil
	}
	return &diagnosis.Misfits{Tied: int(m.GetTied()), Exact: m.GetExact(), Pairs: each(m.GetPairs(), func(p *pb.Misfit) diagnosis.Misfit {
		return diagnosis.Misfit{From: p.GetSource(), To: p.GetTarget(), Observed: int64(p.GetObserved()), Expected: p.GetExpected()}
	})}
}
