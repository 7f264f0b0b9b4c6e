package graphdist

import (
	"context"
	"fmt"
	"math"

	"github.com/graphspace/graphspace/internal/sparse"
)

// resistors is a graph whose every edge is a resistor of one ohm.
type resistors struct {
	circuit    *sparse.Circuit
	components []uint32
	connected  bool
}

func newResistors(a *sparse.Matrix) resistors {
	components, count := a.Components()
	return resistors{&sparse.Circuit{Weights: a.OffDiagonal(), Grounds: make([]float64, a.Rows())}, components, count <= 1}
}

// exact returns the resistance between two nodes, from the circuit's inverse.
func (r resistors) exact(inverse []float64, u, v int) float64 {
	if r.components[u] != r.components[v] {
		return math.Inf(1)
	}
	return max(inverse[sparse.Packed(u, u)]+inverse[sparse.Packed(v, v)]-2*inverse[sparse.Packed(u, v)], 0)
}

// bounded is R/(R+1), which is 1 across components (Wills and Meyer's renormalised resistance).
func bounded(resistance float64) float64 {
	if math.IsInf(resistance, 1) {
		return 1
	}
	return resistance / (resistance + 1)
}

func resistanceEmbedding(s Scale) Embedding {
	if s.Nodes > exactEmbeddingNodes {
		return sketchedResistanceEmbedding(s)
	}
	var inverse []float64
	return Embedding{size: s.Nodes * (s.Nodes - 1) / 2, point: func(dst []float64, a *sparse.Matrix) []float64 {
		r := newResistors(a)
		inverse, _ = r.circuit.Inversion().Inverse(context.Background(), inverse) // only a context can make it fail
		for u := range s.Nodes {
			for v := range u {
				dst = append(dst, math.Sqrt2*bounded(r.exact(inverse, u, v))) // it stands for two ordered pairs
			}
		}
		return dst
	}}
}

func sketchedResistanceEmbedding(s Scale) Embedding {
	const partners = 4
	nodes := shuffledNodes(s.Nodes, s.Seed)
	scale := math.Sqrt(float64(s.Nodes-1) / partners)
	return Embedding{
		size: s.Nodes * partners,
		method: fmt.Sprintf("Resistances are estimated from %d random currents, on %d random pairs; their noise adds to every graph's distance.",
			sparse.Width, s.Nodes*partners),
		point: func(dst []float64, a *sparse.Matrix) []float64 {
			sketch := newSketch(newResistors(a), 1)
			_ = sketch.probe(context.Background(), s.Seed, 0, 1e-4) // a test is valid even if it stops short
			for i, u := range nodes {
				for step := 1; step <= partners; step++ {
					v := nodes[(i+step)%s.Nodes]
					dst = append(dst, scale*bounded(sketch.local(int(u), int(v))+sketch.distant(int(u), int(v), 0)))
				}
			}
			return dst
		},
	}
}

// perturbation is the term that one pair adds to the resistance perturbation
// distance (Monnig and Meyer 2018).
func (c Comparison) perturbation(a, b float64) float64 {
	if c.Bounded {
		a, b = bounded(a), bounded(b)
	}
	switch change := math.Abs(a - b); c.Norm {
	case 1:
		return change
	case 2:
		return change * change
	default:
		return math.Pow(change, c.Norm)
	}
}

func compareResistances(ctx context.Context, both [2]*sparse.Matrix, c Comparison) (measured Measurement, err error) {
	a, b := newResistors(both[0]), newResistors(both[1])
	disconnected := !a.connected || !b.connected
	c.Bounded = c.Bounded || disconnected
	exact, err := inverses(ctx, [2]*sparse.Circuit{a.circuit, b.circuit}, c)
	switch {
	case err != nil:
	case exact[0] == nil:
		measured, err = estimateResistances(ctx, [2]resistors{a, b}, c)
	default:
		var sum float64
		for u := range a.components {
			for v := range u {
				sum += 2 * c.perturbation(a.exact(exact[0], u, v), b.exact(exact[1], u, v))
			}
		}
		measured.Distance = math.Pow(sum, 1/c.Norm)
	}
	measured.Disconnected = disconnected
	return measured, err
}
