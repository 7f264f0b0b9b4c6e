package modelio

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/counts"
)

// version1 is a file as format version 1 is written. Every later release must read it.
const version1 = `{
  "format_version": 1,
  "model": "dcsbm",
  "directed": false,
  "multi": false,
  "loops": false,
  "nodes": ["007","0E0","é\"x"],
  "blocks": [0,0,1],
  "block_edges": [[1,1],[1,0]],
  "degrees": [1,2,1],
  "start": [[0,1,1],[1,2,1]]
}
`

func TestVersion1(t *testing.T) {
	start, _ := graph.New(3, graph.Space{}, []graph.Edge{{From: 0, To: 1, Weight: 1}, {From: 1, To: 2, Weight: 1}})
	want := &model.Spec{
		Name: "dcsbm", Nodes: 3, IDs: []string{"007", "0E0", `é"x`}, Estimate: &counts.Estimate{
			Blocks:     []uint32{0, 0, 1},
			BlockEdges: []graph.Edge{{From: 0, To: 0, Weight: 1}, {From: 0, To: 1, Weight: 1}},
			OutDegrees: []int64{1, 2, 1}, InDegrees: []int64{1, 2, 1}, Start: start,
		},
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(version1)
	for _, text := range []string{version1, "\ufeff" + strings.ReplaceAll(version1, "\n", "\r\n"), wide} {
		if got, err := parse([]byte(text), "m.json"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v (%v), want %+v", got, err, want)
		}
	}
	var written bytes.Buffer
	if err := Write(&written, want); err != nil || written.String() != version1 {
		t.Errorf("wrote %s (%v)", &written, err)
	}
}

func TestNamesAndIDsAsPeopleTypeThem(t *testing.T) {
	spec, err := parse([]byte(undirected+`"model": "ER", "nodes": [7, 10, 1.0], "edges": 1}`), "m.json")
	if err != nil || spec.Name != "er" || !reflect.DeepEqual(spec.IDs, []string{"7", "10", "1.0"}) {
		t.Errorf("got %+v (%v)", spec, err)
	}
}

const (
	undirected = `{"directed": false, "multi": false, "loops": false, `
	directed   = `{"directed": true, "multi": true, "loops": true, `
)

var mistakes = map[string]string{
	"": "not a model file",
	undirected + `"model": "er", "nodes": 3, "edges": 2} {}`: "m.json:1: ",
	"a b\n":                                                                                     "not a model file",
	"{\n\"model\": \"er\",\n}":                                                                  "m.json:3: ",
	"\n{\n\"edges\":\n 2.5}":                                                                    `m.json:4: "edges" cannot hold`,
	`{"model": "er", "nodes": 3}`:                                                               "state its space",
	`{"format_version": 2, "new": true}`:                                                        "upgrade graphspace",
	undirected + `"model": "er", "nodes": 3, "egdes": 2}`:                                       `unknown field "egdes"`,
	undirected + `"model": "er", "nodes": 3}`:                                                   "no edges",
	undirected + `"model": "er", "nodes": 3, "edges": 4}`:                                       "do not fit",
	undirected + `"model": "er", "nodes": 3, "edges": -1}`:                                      "must be positive",
	undirected + `"model": "er", "nodes": 9000000000, "edges": 4}`:                              "from 1 to",
	undirected + `"model": "er", "nodes": ["a", "a"], "edges": 1}`:                              `"a" is listed twice`,
	undirected + `"model": "er", "nodes": [1, "b"], "edges": 1}`:                                "in quotes",
	undirected + `"model": "er", "degrees": [1, 1], "edges": 1}`:                                "er has no degrees",
	undirected + `"model": "er", "sides": [0, 2], "edges": 1}`:                                  "0 or 1",
	directed + `"model": "er", "nodes": 1000000, "edges": 100000000000}`:                        "distinct pairs",
	undirected + `"model": "configuration", "degrees": [1, 1, 1]}`:                              "make the sum even",
	undirected + `"model": "configuration", "degrees": [3, -1]}`:                                "cannot be -1",
	undirected + `"model": "configuration", "degrees": [1, 1], "nodes": 3}`:                     "one for each node",
	undirected + `"model": "configuration", "degrees": [1, 1], "edges": 3}`:                     `"edges" is 3`,
	undirected + `"model": "configuration", "degrees": [1, 1, 0], "start": [[0, 2, 1]]}`:        "start graph lacks",
	directed + `"model": "configuration", "degrees": [1, 1]}`:                                   `"out_degrees" and "in_degrees"`,
	directed + `"model": "configuration", "out_degrees": [1, 1], "in_degrees": [1, 2]}`:         "add up to 3",
	undirected + `"model": "sbm", "blocks": [0, 1]}`:                                            `"block_edges"`,
	undirected + `"model": "sbm", "blocks": [0, 1], "block_edges": [[0, 1], [0, 0]]}`:           "symmetric",
	undirected + `"model": "sbm", "blocks": [0, 1], "block_edges": [[], [0, 1]]}`:               "square",
	undirected + `"model": "sbm", "blocks": [0, 2, 2], "block_pairs": [[0, 2, 1]]}`:             "without gaps",
	undirected + `"model": "sbm", "blocks": [0, 1], "block_pairs": [[0, 5, 1]]}`:                "block 5",
	undirected + `"model": "sbm", "blocks": [0, 1], "block_pairs": [[0, 1, 1], [1, 0, 1]]}`:     "twice",
	undirected + `"model": "sbm", "block_sizes": [4000000000], "block_edges": [[1]]}`:           "over the limit",
	undirected + `"model": "sbm", "blocks": [0, 0, 1, 1], "block_edges": [[1]]}`:                "1 rows, but there are 2 blocks",
	undirected + `"model": "sbm", "blocks": [0, 0], "sides": [0, 1], "block_edges": [[1]]}`:     "both sides",
	undirected + `"model": "dcsbm", "blocks": [0, 0], "degrees": [2, 2], "block_edges": [[2]]}`: `give it as "start"`,
}

func build(text []byte) (model.Model, error) {
	spec, err := parse(text, "m.json")
	if err != nil {
		return nil, err
	}
	return model.New(spec)
}

func TestMistakesAreExplained(t *testing.T) {
	for text, want := range mistakes {
		if _, err := build([]byte(text)); !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want an error about %s, got %v", text, want, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(version1))
	for text := range mistakes {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		spec, err := parse(text, "m.json")
		var m model.Model
		if err == nil && spec.Nodes > 1000 {
			t.Skip("too slow")
		}
		if err == nil {
			m, err = model.New(spec)
		}
		if err != nil {
			if !errors.Is(err, graph.ErrInvalid) {
				t.Fatalf("%v is not marked as the user's to mend", err)
			}
			return
		}
		g, rng := new(graph.Graph), random.For(1, random.Output, 0)
		m.Sampler().Sample(g, &rng)
		if g.Check() != nil || !spec.Contains(g) {
			t.Fatalf("drew %v", g)
		}
	})
}
