package blocks

import (
	"slices"
	"testing"

	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/pkg/graph"
)

func TestTestableBlocksAreThoseThatTheDescriptionLengthMisjudges(t *testing.T) {
	cycle := planted.Means(50, 0, 0)
	for r := range cycle {
		cycle[r][(r+1)%len(cycle)] = 0.9
	}
	for _, c := range []struct {
		name      string
		space     graph.Space
		sizes     []int
		means     [][]float64
		corrected bool
	}{
		{"dense", graph.Space{}, []int{40, 40}, planted.Means(2, 0.9, 0.6), false},
		{"dense, with degrees", graph.Space{}, []int{40, 40}, planted.Means(2, 0.9, 0.6), true},
		{"half full", graph.Space{Directed: true}, []int{30, 30}, planted.Means(2, 0.64, 0.34), false},
		{"heavy without loops", graph.Space{Multi: true}, []int{30}, planted.Means(1, 90, 0), false},
		{"heavy without loops, with degrees", graph.Space{Directed: true, Multi: true}, []int{15, 15}, planted.Means(2, 90, 60), true},
		{"a dense pocket", graph.Space{}, []int{30, 30, 300}, [][]float64{{0.98, 0.55, 0.01}, {0.55, 0.98, 0.01}, {0.01, 0.01, 0.01}}, false},
		{"tiny blocks", graph.Space{}, slices.Repeat([]int{6}, 40), planted.Means(40, 0.95, 0.002), false},
		{"tiny blocks, with degrees", graph.Space{}, slices.Repeat([]int{7}, 40), planted.Means(40, 0.95, 0.002), true},
		{"a cycle of tiny blocks", graph.Space{Directed: true}, slices.Repeat([]int{5}, len(cycle)), cycle, false},
	} {
		g, want := planted.Graph(c.space, c.sizes, c.means, 1)
		problem := Problem{Graph: g, DegreeCorrected: c.corrected, Seed: 1, Threads: 1}
		best, _ := methods[0].Infer(t.Context(), problem)
		if count, err := methods[0].TestedCount(t.Context(), problem, best.Blocks); err != nil || count != len(c.sizes) {
			t.Errorf("%s: the tested count is %d (%v), want %d", c.name, count, err, len(c.sizes))
		}
		got, err := methods[0].Testable(t.Context(), problem)
		if err != nil || int(slices.Max(got))+1 != len(c.sizes) || planted.NMI(got, want) < 0.7 {
			t.Errorf("%s: got %v (%v), want %v", c.name, got, err, want)
		}
	}
}

// Modularity finds communities in noise. A test must not take them at their word.
func TestTestableBlocksForgetNoise(t *testing.T) {
	g, _ := planted.Graph(graph.Space{}, []int{200}, planted.Means(1, 0.04, 0), 1)
	method, _ := Lookup("modularity")
	problem := Problem{Graph: g, Seed: 1, Threads: 1}
	found, _ := method.Infer(t.Context(), problem)
	drawn, err := method.Testable(t.Context(), problem)
	if err != nil || planted.NMI(drawn, found.Blocks) > 0.2 {
		t.Errorf("the drawn blocks have an NMI of %.2f with modularity's (%v)", planted.NMI(drawn, found.Blocks), err)
	}
}
