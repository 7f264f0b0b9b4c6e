package wire

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

func join(t *testing.T, parts ...*pb.Input) (shard.Input, error) {
	t.Helper()
	var stored bytes.Buffer
	for _, part := range parts {
		if err := OnePart(transmit(t, part)).Write(&stored); err != nil {
			t.Fatal(err)
		}
	}
	return ReadInput(&stored)
}

func partsOf(t *testing.T, in shard.Input) []*pb.Input {
	t.Helper()
	parts, err := FromInput(in)
	if err != nil {
		t.Fatal(err)
	}
	return slices.Collect(iter.Seq[*pb.Input](parts))
}

// The lists are nearly sorted, so that each way of falling out of order comes in any part, or in none.
func TestAnyEdgeListGivesWhatGraphNewDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 2000 {
		space, nodes := graph.Spaces()[trial%8], 1+rng.IntN(5)
		var edges []graph.Edge
		for pair := range uint32(nodes * nodes) {
			e := graph.Edge{From: pair / uint32(nodes), To: pair % uint32(nodes), Weight: 1}
			if rng.IntN(2) == 0 && (e.From < e.To || e.From > e.To && space.Directed || e.From == e.To && space.Loops) {
				edges = append(edges, e)
			}
		}
		odd := graph.Edge{From: rng.Uint32N(5), To: rng.Uint32N(5), Weight: rng.Int64N(4)}
		edges = slices.Insert(edges, rng.IntN(len(edges)+1), slices.Repeat([]graph.Edge{odd}, rng.IntN(2))...)
		parts := []*pb.Input{{Graph: &pb.Graph{Nodes: uint32(nodes), Directed: space.Directed, Multi: space.Multi, Loops: space.Loops}}}
		for run := range slices.Chunk(edges, 1+rng.IntN(4)) {
			g := new(pb.Graph)
			for _, e := range run {
				g.Sources, g.Targets, g.Weights = append(g.Sources, e.From), append(g.Targets, e.To), append(g.Weights, e.Weight)
			}
			parts = append(parts, &pb.Input{Graph: g})
		}
		want, refused := graph.New(nodes, space, edges)
		got, err := join(t, parts...)
		if (err == nil) != (refused == nil) || err == nil && fmt.Sprint(got.Graph) != fmt.Sprint(want) {
			t.Fatalf("%v in %v: read %v, %v; want %v, %v", edges, space, got.Graph, err, want, refused)
		}
	}
}

func TestInputsArriveWhole(t *testing.T) {
	const nodes = 2*listRun + 5
	for _, space := range graph.Spaces() {
		want := shard.Input{Sides: make([]uint8, nodes), Blocks: make([]uint32, nodes)}
		var edges []graph.Edge
		for u := range uint32(listRun + 9) {
			edges = append(edges, graph.Edge{From: u + 1, To: u, Weight: 1})
			if space.Multi {
				edges[u].Weight = 1e9 + int64(u)
			}
			want.Sides[2*u%nodes], want.Blocks[2*u%nodes] = 1, u
		}
		var err error
		if want.Graph, err = graph.New(nodes, space, edges); err != nil {
			t.Fatal(err)
		}
		if got, err := join(t, partsOf(t, want)...); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%v: the input changed on the way (error %v)", space, err)
		}
	}
}

func TestTheLargestPartFits(t *testing.T) {
	g := &pb.Graph{Nodes: graph.MaxNodes, Directed: true, Multi: true, Loops: true}
	part := &pb.Input{Graph: g, ModelJson: strings.Repeat(" ", textRun)}
	for range listRun {
		g.Sources, g.Targets = append(g.Sources, graph.MaxNodes), append(g.Targets, graph.MaxNodes)
		g.Weights = append(g.Weights, graph.MaxEdges)
		part.Sides, part.Blocks = append(part.Sides, 1), append(part.Blocks, math.MaxUint32)
	}
	transmit(t, &pb.UploadRequest{Part: part})
}

func TestTextIsCutBetweenCharacters(t *testing.T) {
	whole := strings.Repeat("€", textRun)
	var joined string
	for rest := whole; rest != ""; {
		run := takeText(&rest)
		joined += run
		if !utf8.ValidString(run) {
			t.Fatal("a character was cut in two")
		}
	}
	if joined != whole {
		t.Error("the text changed")
	}
}

func TestPlainEdgeList(t *testing.T) {
	got, err := join(t,
		&pb.Input{Graph: &pb.Graph{Multi: true, Sources: []uint32{3, 0}, Targets: []uint32{0, 1}}},
		&pb.Input{Graph: &pb.Graph{Sources: []uint32{0, 1}, Targets: []uint32{3, 2}, Weights: []int64{4, 0}}},
	)
	want := &graph.Graph{
		Space: graph.Space{Multi: true}, Offsets: []uint32{0, 2, 2, 2, 2}, Targets: []uint32{1, 3}, Weights: []int64{1, 5},
	}
	if err != nil || !reflect.DeepEqual(got.Graph, want) {
		t.Errorf("read %+v, %v; want %+v", got.Graph, err, want)
	}
}

func TestBadInputsAreRefused(t *testing.T) {
	zero, one := []uint32{0}, []uint32{1}
	for want, parts := range map[string][]*pb.Input{
		"no graph":                 {{Blocks: one}},
		"1 sources, 0 targets":     {{Graph: &pb.Graph{Sources: one}}},
		"and 2 weights":            {{Graph: &pb.Graph{Sources: one, Targets: zero, Weights: []int64{1, 1}}}},
		"weight -1":                {{Graph: &pb.Graph{Sources: one, Targets: zero, Weights: []int64{-1}}}},
		"only 1 nodes":             {{Graph: &pb.Graph{Nodes: 1, Sources: one, Targets: zero}}},
		"has a loop":               {{Graph: &pb.Graph{Sources: one, Targets: one}}},
		"has 2 edges":              {{Graph: &pb.Graph{Sources: []uint32{0, 1}, Targets: []uint32{1, 0}}}},
		"0 edges, not 400000000":   {{Graph: &pb.Graph{Nodes: 400_000_000}}},
		"1 edges, not 4294967296":  {{Graph: &pb.Graph{Sources: zero, Targets: []uint32{math.MaxUint32}}}},
		"a later part states":      {{Graph: &pb.Graph{Nodes: 2}}, {Graph: &pb.Graph{Nodes: 2, Directed: true}}},
		"side 256; a side is 0 or": {{Graph: &pb.Graph{Nodes: 1}, Sides: []uint32{256}}},
		"model_json":               {{Graph: &pb.Graph{Nodes: 1}, ModelJson: "{"}},
		"model has 400000000":      {{Graph: &pb.Graph{Nodes: 1}, ModelJson: `{"nodes": 400000000}`}},
		"model has 400000001":      {{Graph: &pb.Graph{Nodes: 1}, ModelJson: `{"block_sizes": [1, 400000000]}`}},
	} {
		if _, err := join(t, parts...); !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}

func TestMalformedPartIsRefused(t *testing.T) {
	if _, err := ReadInput(strings.NewReader("\x02\x0a\x05")); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("error %v", err)
	}
}

func TestRequestsArriveWhole(t *testing.T) {
	// Filling all but the input, which travels apart, catches a forgotten field.
	want := new(gof.Request)
	f := plain
	for field, value := range reflect.ValueOf(want).Elem().Fields() {
		if field.Name != "Input" && field.IsExported() {
			f.fill(value)
		}
	}
	for _, want := range []*gof.Request{want, new(gof.Request)} {
		if got, err := ToRequest(transmit(t, FromRequest(want))); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("read %+v, %v; want %+v", got, err, want)
		}
	}
	if got, err := ToRequest(new(pb.SubmitJobRequest)); err != nil || got.Settings.Seed != 1 {
		t.Errorf("an empty request reads as %+v, %v; want seed 1", got, err)
	}
	for _, unknown := range []*gof.Request{{Tail: 99}, {Settings: shard.Settings{Method: 99}}} {
		if _, err := ToRequest(FromRequest(unknown)); !errors.Is(err, graph.ErrInvalid) {
			t.Errorf("%+v: error %v", unknown, err)
		}
	}
}
