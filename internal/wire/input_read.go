package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// spareNodes is how many nodes a graph may declare beyond the ends of its
// edges. Without a limit, ten bytes could ask for tens of gigabytes.
const spareNodes = 2_000_000

// ReadInput joins the parts that Parts.Write wrote, and checks the graph. The
// graph comes out sorted, so the order of its edges cannot change a result.
func ReadInput(r io.Reader) (shard.Input, error) {
	in, _, err := ReadUpload(r)
	return in, err
}

// ReadUpload is ReadInput, and also reports whether the edges were sorted and
// distinct already. Others take longer to read, and memory for every one listed.
func ReadUpload(r io.Reader) (in shard.Input, sorted bool, err error) {
	var whole joiner
	buffered := bufio.NewReader(r)
	// An inline input that came at gRPC's limit may be a little longer when encoded again.
	options := protodelim.UnmarshalOptions{MaxSize: 8 * MaxMessage}
	for err == nil {
		var part pb.Input
		err = options.UnmarshalFrom(buffered, &part)
		switch {
		case err == nil:
			err = whole.add(&part)
		case errors.Is(err, io.EOF):
			in, err = whole.input()
			return in, whole.edges.builder == nil, err
		case errors.Is(err, proto.Error):
			err = graph.Invalidf("a part of the input is not an Input message: %w", err)
		default:
			err = fmt.Errorf("reading the input: %w", err)
		}
	}
	return in, false, err
}

// CheckNodes refuses a graph that ReadInput would, for having so many nodes.
func CheckNodes(nodes, edges int) error {
	if limit := 2*edges + spareNodes; nodes > limit {
		return graph.Invalidf("a stored or remote job takes at most %d nodes with %d edges, not %d; "+
			"number the nodes from 0 without gaps, or run the test locally", limit, edges, nodes)
	}
	return nil
}

// header is what a graph states besides its edges.
type header struct {
	nodes int
	space graph.Space
}

// joiner gathers the parts of an input.
type joiner struct {
	header *header
	edges  edges
	sides  []uint8
	blocks []uint32
	model  []byte
	fitted bool
	bare   bool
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
	j.fitted, j.bare = j.fitted || part.GetFitted(), j.bare || part.GetBare()
	j.blocks = append(j.blocks, part.GetBlocks()...)
	j.model = append(j.model, part.GetModelJson()...)
	if j.edges.count > graph.MaxPairs || max(len(j.sides), len(j.blocks)) > graph.MaxNodes {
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
	return j.edges.add(sources, targets, weights, j.header.space.Directed)
}

func (j *joiner) input() (shard.Input, error) {
	if j.header == nil {
		return shard.Input{}, graph.Invalidf("the input has no graph")
	}
	nodes := j.header.nodes
	edges, named := j.edges.count, j.edges.named
	if nodes == 0 && j.timeline != nil {
		return shard.Input{}, graph.Invalidf("a graph with a timeline must state its nodes")
	} else if nodes == 0 {
		nodes = named
	}
	if err := CheckNodes(nodes, edges); err != nil {
		return shard.Input{}, err
	}
	g, err := j.edges.graph(nodes, j.header.space)
	if err != nil {
		return shard.Input{}, err
	}
	in := shard.Input{
		Graph: g, Sides: j.sides, Blocks: j.blocks, Fitted: j.fitted, Bare: j.bare || j.header.nodes == 0,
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
	count = max(count, inBlocks)
	if count > uint64(nodes) {
		return nil, fmt.Errorf("the model has %d nodes, but the graph has %d", count, nodes)
	}
	spec := new(model.Spec)
	return spec, spec.UnmarshalJSON(text) // json.Unmarshal would scan it twice more
}
