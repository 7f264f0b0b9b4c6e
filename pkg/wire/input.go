package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/shard"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// A part holds one run of each list and of the model's text. An edge takes at
// most 18 bytes, a side 1 and a block 5, so together they fit in MaxMessage.
const (
	listRun = 32 << 10
	textRun = 128 << 10
)

// spareNodes is how many nodes a graph may declare beyond the ends of its
// edges. Without a limit, ten bytes could ask for tens of gigabytes.
const spareNodes = 2_000_000

// FromInput cuts an input into parts of at most MaxMessage bytes, which share
// memory with it.
func FromInput(in shard.Input) ([]*pb.Input, error) {
	g := in.Graph
	if g == nil {
		return nil, graph.Invalidf("the input has no graph")
	}
	if err := g.Check(); err != nil {
		return nil, err
	}
	modelText, err := encodeModel(in.Model)
	if err != nil {
		return nil, err
	}
	sources := make([]uint32, 0, g.Pairs())
	for e := range g.All() {
		sources = append(sources, e.From)
	}
	targets, weights, sides, blocks := g.Targets, g.Weights, in.Sides, in.Blocks
	var parts []*pb.Input
	for parts == nil || len(targets)+len(sides)+len(blocks)+len(modelText) > 0 {
		parts = append(parts, &pb.Input{
			Graph: &pb.Graph{
				Nodes: uint32(g.Nodes()), Directed: g.Space.Directed, Multi: g.Space.Multi, Loops: g.Space.Loops,
				Sources: takeRun(&sources), Targets: takeRun(&targets), Weights: takeRun(&weights),
			},
			Sides:     each(takeRun(&sides), func(side uint8) uint32 { return uint32(side) }),
			Blocks:    takeRun(&blocks),
			ModelJson: takeText(&modelText),
		})
	}
	parts[0].Fitted, parts[0].Timeline = in.Fitted, fromTimeline(in.Timeline)
	// A small input stays one part, which needs no upload.
	for _, part := range covariateParts(in) {
		if last := parts[len(parts)-1]; proto.Size(last)+proto.Size(part) < MaxPayload {
			proto.Merge(last, part)
		} else {
			parts = append(parts, part)
		}
	}
	return parts, nil
}

// FromFit returns the parts that turn an input into the same one, Fitted.
func FromFit(fitted shard.Input) (parts []*pb.Input, err error) {
	modelText, err := encodeModel(fitted.Model)
	blocks := fitted.Blocks
	if fitted.Model != nil {
		blocks = nil // they were given
	}
	for len(blocks)+len(modelText) > 0 {
		parts = append(parts, &pb.Input{Fitted: true, Blocks: takeRun(&blocks), ModelJson: takeText(&modelText)})
	}
	return parts, err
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

func takeRun[T any](list *[]T) (run []T) {
	n := min(len(*list), listRun)
	run, *list = (*list)[:n], (*list)[n:]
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

// WritePart appends a part to the bytes in which an input is stored and sent to
// workers. Equal parts give equal bytes.
func WritePart(w io.Writer, part *pb.Input) error {
	_, err := protodelim.MarshalOptions{MarshalOptions: proto.MarshalOptions{Deterministic: true}}.MarshalTo(w, part)
	return err
}

// ReadInput joins the parts that WritePart wrote, and checks the graph. The
// graph comes out sorted, so the order of its edges cannot change a result.
func ReadInput(r io.Reader) (shard.Input, error) {
	var whole joiner
	buffered := bufio.NewReader(r)
	// A part that arrived at gRPC's limit may be a little longer when encoded again.
	options := protodelim.UnmarshalOptions{MaxSize: 8 * MaxMessage}
	for {
		var part pb.Input
		if err := options.UnmarshalFrom(buffered, &part); errors.Is(err, io.EOF) {
			return whole.input()
		} else if err != nil {
			return shard.Input{}, fmt.Errorf("reading the input: %w", err)
		}
		if err := whole.add(&part); err != nil {
			return shard.Input{}, err
		}
	}
}

// header is what a graph states besides its edges.
type header struct {
	nodes int
	space graph.Space
}

// joiner gathers the parts of an input.
type joiner struct {
	header *header
	edges  graph.Builder
	sides  []uint8
	blocks []uint32
	model  []byte
	fitted bool
	covariates
}

func (j *joiner) add(part *pb.Input) error {
	if g := part.GetGraph(); g != nil {
		if err := j.addEdges(g); err != nil {
			return err
		}
	}
	for _, side := range part.GetSides() {
		if side > 1 {
			return graph.Invalidf("node %d is on side %d; a side is 0 or 1", len(j.sides), side)
		}
		j.sides = append(j.sides, uint8(side))
	}
	if err := j.addCovariates(part); err != nil {
		return err
	}
	j.fitted = j.fitted || part.GetFitted()
	j.blocks = append(j.blocks, part.GetBlocks()...)
	j.model = append(j.model, part.GetModelJson()...)
	if edges, _ := j.edges.Size(); edges > graph.MaxPairs || max(len(j.sides), len(j.blocks)) > graph.MaxNodes {
		return graph.Invalidf("the input lists more than the limit of %d edges or %d nodes", graph.MaxPairs, graph.MaxNodes)
	}
	return nil
}

func (j *joiner) addEdges(g *pb.Graph) error {
	stated := header{int(g.GetNodes()), graph.Space{Directed: g.GetDirected(), Multi: g.GetMulti(), Loops: g.GetLoops()}}
	if j.header == nil {
		j.header = &stated
	} else if stated != *j.header && stated != (header{}) {
		return graph.Invalidf("a later part states %d nodes and the space (%v), but the first stated %d and (%v)",
			stated.nodes, stated.space, j.header.nodes, j.header.space)
	}
	sources, targets, weights := g.GetSources(), g.GetTargets(), g.GetWeights()
	if len(targets) != len(sources) || (len(weights) != 0 && len(weights) != len(sources)) {
		return graph.Invalidf("there are %d sources, %d targets and %d weights; give as many of each, or no weights",
			len(sources), len(targets), len(weights))
	}
	for i, from := range sources {
		e := graph.Edge{From: from, To: targets[i], Weight: 1}
		if len(weights) != 0 {
			e.Weight = weights[i]
		}
		if err := j.edges.Add(e); err != nil {
			return err
		}
	}
	return nil
}

func (j *joiner) input() (shard.Input, error) {
	if j.header == nil {
		return shard.Input{}, graph.Invalidf("the input has no graph")
	}
	nodes := j.header.nodes
	edges, named := j.edges.Size()
	if nodes == 0 && j.timeline != nil {
		return shard.Input{}, graph.Invalidf("a graph with a timeline must state its nodes")
	} else if nodes == 0 {
		nodes = named
	}
	if limit := 2*edges + spareNodes; nodes > limit {
		return shard.Input{}, graph.Invalidf("a stored or remote job takes at most %d nodes with %d edges, not %d; "+
			"number the nodes from 0 without gaps, or run the test locally", limit, edges, nodes)
	}
	g, err := j.edges.Graph(nodes, j.header.space)
	if err != nil {
		return shard.Input{}, err
	}
	in := shard.Input{
		Graph: g, Sides: j.sides, Blocks: j.blocks, Fitted: j.fitted,
		Attributes: j.attributes, Distances: j.sortedDistances(), Timeline: j.timeline,
	}
	if len(j.model) > 0 {
		if in.Model, err = readModel(j.model, nodes); err != nil {
			return shard.Input{}, graph.Invalidf("model_json: %w", err)
		}
	}
	return in, nil
}

// readModel first looks at the sizes that a model file declares, because
// reading it whole takes memory for each of its nodes.
func readModel(text []byte, nodes int) (*model.Spec, error) {
	var declared struct {
		Nodes      json.RawMessage `json:"nodes"`
		BlockSizes []uint32        `json:"block_sizes"`
	}
	// The full reading explains any error here, and a list of ids counts as 0.
	_ = json.Unmarshal(text, &declared)
	count, _ := strconv.ParseUint(string(declared.Nodes), 10, 64)
	var inBlocks uint64
	for _, size := range declared.BlockSizes {
		inBlocks += uint64(size)
	}
	if count = max(count, inBlocks); count > uint64(nodes) {
		return nil, fmt.Errorf("the model has %d nodes, but the graph has %d", count, nodes)
	}
	spec := new(model.Spec)
	return spec, json.Unmarshal(text, spec)
}
