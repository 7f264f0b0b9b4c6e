// Package wire converts between the library's types and protobuf messages.
// From functions make messages and To functions read them, checking whatever
// came from outside.
package wire

import (
	"math"
	"strings"

	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// MaxMessage bounds the messages that this module sends. It is well under the
// 4 MiB at which gRPC receivers stop by default.
const MaxMessage = 1 << 20

// MaxPayload leaves room in a message for tags and lengths.
const MaxPayload = MaxMessage - 1<<10

var (
	methods = enum[shard.Method, pb.Method]{
		shard.Auto:       pb.Method_METHOD_UNSPECIFIED,
		shard.Exact:      pb.Method_METHOD_EXACT,
		shard.MonteCarlo: pb.Method_METHOD_MONTE_CARLO,
	}
	tails = enum[gof.Tail, pb.Tail]{
		gof.DefaultTail: pb.Tail_TAIL_UNSPECIFIED,
		gof.Both:        pb.Tail_TAIL_BOTH,
		gof.Greater:     pb.Tail_TAIL_GREATER,
		gof.Less:        pb.Tail_TAIL_LESS,
		gof.Far:         pb.Tail_TAIL_FAR,
	}
	verdicts = enum[gof.Verdict, pb.Verdict]{
		gof.Rejected:      pb.Verdict_VERDICT_REJECTED,
		gof.NotRejected:   pb.Verdict_VERDICT_NOT_REJECTED,
		gof.Uninformative: pb.Verdict_VERDICT_UNINFORMATIVE,
	}
)

// enum pairs the library's constants with the schema's.
type enum[G ~int, P ~int32] map[G]P

// from keeps an unknown constant unknown, so that it is refused rather than
// taken for the default.
func (e enum[G, P]) from(value G) P {
	if p, ok := e[value]; ok {
		return p
	}
	return -1
}

func (e enum[G, P]) to(p P) (value G, ok bool) {
	for value, known := range e {
		if known == p {
			return value, true
		}
	}
	return 0, false
}

// Text makes s fit for a message: protobuf refuses invalid UTF-8, which file
// names and node ids may hold.
func Text(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

// fromSentence is Text for a note or warning of the library, whose options it spells as flags.
func fromSentence(s string) string { return Text(option.Flags(s)) }

func fromNumber(x float64) *wrapperspb.DoubleValue {
	if math.IsNaN(x) {
		return nil
	}
	return wrapperspb.Double(x)
}

func toNumber(x *wrapperspb.DoubleValue) float64 {
	if x == nil {
		return math.NaN()
	}
	return x.GetValue()
}

// each converts a list. An empty one becomes nil, as it would on the wire.
func each[A, B any](list []A, convert func(A) B) []B {
	if len(list) == 0 {
		return nil
	}
	converted := make([]B, len(list))
	for i, a := range list {
		converted[i] = convert(a)
	}
	return converted
}
