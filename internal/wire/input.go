package wire

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// A part holds one run of each list and of the model's text. An edge takes at
// most 18 bytes, a side 1 and a block 5, so together they fit in MaxMessage.
const (
	listRun = 32 << 10
	textRun = 128 << 10
)

// Parts is an input as a series of messages of at most MaxMessage bytes. They are
// made as they are needed, and share memory with the input. It can be used again.
// Stored jobs are known by the digest of their parts, so the cuts must stay where they are.
type Parts iter.Seq[*pb.Input]

// FromInput cuts an input into parts.
func FromInput(in shard.Input) (Parts, error) {
	if err := in.Network().Check(); err != nil {
		return nil, err
	}
	if err := checkAttributes(in.Attributes); err != nil {
		return nil, err
	}
	modelText, err := encodeModel(in.Model)
	if err != nil {
		return nil, err
	}
	return func(yield func(*pb.Input) bool) {
		var last *pb.Input
		for part := range graphParts(in, modelText) {
			if last == nil {
				part.Fitted, part.Bare, part.Timeline = in.Fitted, in.Bare, fromTimeline(in.Timeline)
			} else if !yield(last) {
				return
			}
			last = part
		}
		// A small input stays one part, which needs no upload.
		size := proto.Size(last)
		for part := range covariateParts(in) {
			more := proto.Size(part)
			size += more
			if size < MaxPayload {
				proto.Merge(last, part)
				continue
			}
			if !yield(last) {
				return
			}
			last, size = part, more
		}
		yield(last)
	}, nil
}

// graphParts yields at least one part.
func graphParts(in shard.Input, modelText string) Parts {
	return func(yield func(*pb.Input) bool) {
		g, text := in.Graph, modelText
		targets, weights, sides, blocks := g.Targets, g.Weights, in.Sides, in.Blocks
		var node, place uint32
		for {
			run := &pb.Graph{
				Nodes: uint32(g.Nodes()), Directed: g.Space.Directed, Multi: g.Space.Multi, Loops: g.Space.Loops,
				Targets: takeRun(&targets), Weights: takeRun(&weights),
			}
			run.Sources = make([]uint32, len(run.GetTargets()))
			for i := range run.Sources {
				for g.Offsets[node+1] <= place {
					node++
				}
				run.Sources[i], place = node, place+1
			}
			part := &pb.Input{
				Graph: run, Sides: each(takeRun(&sides), func(side uint8) uint32 { return uint32(side) }),
				Blocks: takeRun(&blocks), ModelJson: takeText(&text),
			}
			if !yield(part) || len(targets)+len(sides)+len(blocks)+len(text) == 0 {
				return
			}
		}
	}
}

func encodeModel(spec *model.Spec) (string, error) {
	if spec == nil {
		return "", nil
	}
	encoded, err := json.Marshal(spec)
	if err != nil {
		return "", graph.Invalidf("cannot encode the model: %w", err)
	}
	return Text(string(encoded)), nil
}

// takeRun leaves the run no room, so that appending to it cannot write to the list.
func takeRun[T any](list *[]T) (run []T) {
	n := min(len(*list), listRun)
	run, *list = (*list)[:n:n], (*list)[n:]
	return run
}

// takeText cuts between characters, since each part must be valid UTF-8.
func takeText(text *string) (run string) {
	n := min(len(*text), textRun)
	for n < len(*text) && !utf8.RuneStart((*text)[n]) {
		n--
	}
	run, *text = (*text)[:n], (*text)[n:]
	return run
}

// OnePart is an input that is a single message already.
func OnePart(part *pb.Input) Parts { return Parts(slices.Values([]*pb.Input{part})) }

// Write writes the bytes in which an input is stored and sent to workers. Equal
// parts give equal bytes.
func (parts Parts) Write(w io.Writer) (err error) {
	var encoded []byte
	for part := range parts {
		if encoded, err = (proto.MarshalOptions{Deterministic: true}).MarshalAppend(encoded[:0], part); err == nil {
			err = WriteEncoded(w, encoded)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// WriteEncoded is Write for one part that has been encoded.
func WriteEncoded(w io.Writer, part []byte) error {
	_, err := w.Write(binary.AppendUvarint(nil, uint64(len(part))))
	if err == nil {
		_, err = w.Write(part)
	}
	return err
}

// Only returns the part if there is just one, and else nil.
func (parts Parts) Only() (only *pb.Input) {
	for part := range parts {
		if only != nil {
			return nil
		}
		only = part
	}
	return only
}

// Digest returns the SHA-256 of an input as it is stored, in hexadecimal.
func Digest(in shard.Input) (string, error) {
	parts, err := FromInput(in)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	err = parts.Write(sum)
	return hex.EncodeToString(sum.Sum(nil)), err
}
