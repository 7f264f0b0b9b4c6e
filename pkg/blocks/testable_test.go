package blocks

import (
	"slices"
	"testing"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/internal/planted"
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
		got, err := methods[0].Testable(t.Context(), Problem{Graph: g, DegreeCorrected: c.corrected, Seed: 1, Threads: 1}, misfitOf(0))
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
	drawn, err := method.Testable(t.Context(), problem, misfitOf(0))
	if err != nil || planted.NMI(drawn, found.Blocks) > 0.2 {
		t.Errorf("the drawn blocks have an NMI of %.2f with modularity's (%v)", planted.NMI(drawn, found.Blocks), err)
	}
}

func misfitOf(z float64) func([]uint32) (float64, error) {
	return func([]uint32) (float64, error) { return z, nil }
}

func TestFinerBlocksAreKeptOnlyIfTheyHelp(t *testing.T) {
	g, _ := planted.Graph(graph.Space{}, []int{60}, planted.Means(1, 0.1, 0), 1)
	for _, c := range []struct {
		coarse, finer float64
		kept          bool
	}{{1.5, 0, false}, {2.5, 1.9, false}, {9, 6, false}, {9, 3, true}, {40, 1, true}} {
		got, err := methods[0].Testable(t.Context(), Problem{Graph: g, Seed: 1, Threads: 1}, func(blocks []uint32) (float64, error) {
			if slices.Max(blocks) == 0 {
				return c.coarse, nil
			}
			return c.finer, nil
		})
		if err != nil || (slices.Max(got) > 0) != c.kept {
			t.Errorf("with misfits of %g and then %g there are %d blocks (%v)", c.coarse, c.finer, slices.Max(got)+1, err)
		}
	}
}
