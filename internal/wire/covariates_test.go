package wire

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

func TestCovariatesArriveWhole(t *testing.T) {
	for _, nodes := range []int{4, 2*listRun + 6} {
		g, err := graph.New(2*nodes, graph.Space{}, []graph.Edge{{From: 0, To: 1, Weight: 1}})
		if err != nil {
			t.Fatal(err)
		}
		want := shard.Input{
			Blocks: make([]uint32, nodes), Fitted: true,
			Graph: g, Distances: new(graph.Distances), Timeline: &graph.Timeline{Snapshots: 2, Start: -1.5, Window: 60, Dates: true},
			Attributes: []graph.Attribute{{Name: "x"}, {Name: "note"}},
		}
		for u := range uint32(nodes) {
			want.Attributes[0].Values = append(want.Attributes[0].Values, strings.Repeat("9", int(u%40)))
			want.Attributes[1].Values = append(want.Attributes[1].Values, "")
			want.Distances.Pairs, want.Distances.Values = append(want.Distances.Pairs, graph.PairOf(u, 0)), append(want.Distances.Values, float64(u)/3)
		}
		parts, err := FromInput(want)
		if err != nil || (parts.Only() != nil) != (nodes == 4) {
			t.Fatalf("%d nodes took the wrong number of parts (error %v)", nodes, err)
		}
		for part := range parts {
			transmit(t, part)
		}
		var stored bytes.Buffer
		if err := parts.Write(&stored); err != nil {
			t.Fatal(err)
		}
		if got, err := ReadInput(&stored); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%d nodes: the input changed on the way (error %v)", nodes, err)
		}
	}
}

func TestAttributesThatWouldChangeAreRefused(t *testing.T) {
	g := &graph.Graph{Offsets: []uint32{0, 1, 1}, Targets: []uint32{1}}
	shops := graph.Attribute{Name: "shop", Values: []string{"caf\xe9", "caf\xe8"}}
	if _, err := FromInput(shard.Input{Graph: g, Attributes: []graph.Attribute{shops}}); !errors.Is(err, graph.ErrInvalid) {
		t.Errorf("error %v", err)
	}
}

func TestBadCovariatesAreRefused(t *testing.T) {
	for name, part := range map[string]*pb.Input{
		"no snapshots":      {Timeline: new(pb.Timeline)},
		"uneven snapshots":  {Timeline: &pb.Timeline{Snapshots: 3}},
		"across snapshots":  {Timeline: &pb.Timeline{Snapshots: 2}},
		"short attribute":   {Attributes: []*pb.Attribute{{Name: "x", Values: []string{"1"}}}},
		"ragged distances":  {Distances: &pb.Distances{Sources: []uint32{0}, Targets: []uint32{1}}},
		"two distances":     {Distances: &pb.Distances{Sources: []uint32{0, 0}, Targets: []uint32{1, 1}, Values: []float64{1, 2}}},
		"negative distance": {Distances: &pb.Distances{Sources: []uint32{0}, Targets: []uint32{1}, Values: []float64{-1}}},
		"unknown node":      {Distances: &pb.Distances{Sources: []uint32{0}, Targets: []uint32{9}, Values: []float64{1}}},
		"fitted to nothing": {Fitted: true},
	} {
		part.Graph = &pb.Graph{Nodes: 4, Sources: []uint32{1}, Targets: []uint32{2}}
		in, err := join(t, part)
		if err == nil {
			_, err = shard.NewFit(t.Context(), in, shard.Settings{Model: "sbm"}, shard.Testing, 1)
		}
		if !errors.Is(err, graph.ErrInvalid) {
			t.Errorf("%s: error %v", name, err)
		}
	}
}
