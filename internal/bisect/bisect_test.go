package bisect

import (
	"testing"

	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

func TestOneMatrixHalvesGraphsOfEachKind(t *testing.T) {
	m, rng := New(100, 100), random.For(1, random.Fitting, 0)
	spectral := func(position []float64) { m.Spectral(position, 1, 10) }
	for _, c := range []struct {
		name  string
		means [][]float64
		place func(position []float64)
	}{
		{"assortative", planted.Means(2, 0.4, 0.05), spectral},
		{"disassortative", planted.Means(2, 0.05, 0.4), spectral},
		{"core and periphery", [][]float64{{0.8, 0.1}, {0.1, 0.1}}, m.ByDegree},
	} {
		g, want := planted.Graph(graph.Space{}, []int{50, 50}, c.means, 1)
		m.Reset()
		for e := range g.All() {
			m.Add(m.Row(int(e.From)), int(e.To), 1)
			m.Add(m.Row(int(e.To)), int(e.From), 1)
		}
		position, halves := make([]float64, 100), make([]uint32, 100)
		for u := range position {
			position[u] = rng.Float64() - 0.5
		}
		c.place(position)
		for u, x := range position {
			if x > 0 {
				halves[u] = 1
			}
		}
		if nmi := planted.NMI(halves, want); nmi < 0.9 {
			t.Errorf("%s: NMI %.3f", c.name, nmi)
		}
	}
}
