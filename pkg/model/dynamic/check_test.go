package dynamic

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
)

func TestBadParametersAreExplained(t *testing.T) {
	const good = `{"initial": [0.5, 0.5], "transitions": [[0.9, 0.1], [0.2, 0.8]], "connectivity": [[0.5, 0.1], [0.1, 0.5]]}`
	for change, want := range map[string]string{
		`"connectivity": null`:                     `needs "connectivity"`,
		`"connectivity": []`:                       `needs "connectivity"`,
		`"connectivity": 0.5`:                      "must be a matrix",
		`"connectivity": [[[1]], [[1]], [[1]]]`:    "each of the 2 snapshots",
		`"connectivity": [[0.5, 0.1], [0.1]]`:      "2 rows of 2",
		`"connectivity": [[2, 0.1], [0.1, 0.5]]`:   "a probability",
		`"connectivity": [[0.5, 0.1], [0.2, 0.5]]`: "the same both ways",
		`"connectivity": [[0, 0], [0, 0]]`:         "more than 0",
		`"initial": [0.5]`:                         "2 probabilities",
		`"initial": [0.5, 0.6]`:                    "add up to 1",
		`"transitions": [[1.5, -0.5], [0, 1]]`:     "from block 0",
		`"presence": []`:                           "one probability",
		`"presence": [2]`:                          "one probability",
		`"block_sides": [0, 1]`:                    `"sides"`,
		`"fixed_edges": true`:                      `go with "paths"`,
		`"paths": []`:                              "0 entries for 2 nodes",
		`"paths": [[0, 1], [0]]`:                   "1 blocks for 2 snapshots",
		`"paths": [[0, 1], [0, 2]]`:                "has block 2",
		`"paths": [[0, 1], [0, -2]]`:               "has block -2",
	} {
		e, f := new(Estimate), frame(graph.Space{}, 2, 2)
		err := json.Unmarshal([]byte(strings.TrimSuffix(good, "}")+", "+change+"}"), e)
		if err == nil {
			err = e.Check(f)
		}
		if err == nil {
			_, err = e.Build(f)
		}
		if !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", change, err, want)
		}
	}
}
