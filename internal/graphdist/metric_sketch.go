package graphdist

import (
	"context"
	"fmt"
	"math"

	"github.com/graphspace/graphspace/internal/parallel"
	"github.com/graphspace/graphspace/internal/sparse"
)

// sketch estimates resistances. If each edge drives a current of random sign, the
// resistance between two nodes is the mean square of the voltage between them
// (Spielman and Srivastava 2008). A node's potential is its neighbours' mean plus
// a part of known variance, 1/degree, so only the mean is left to chance. In a
// well-connected graph that removes nearly all of the noise.
type sketch struct {
	resistors
	degrees []float64
	groups  int
	means   sparse.Block // of the neighbours' potentials, by node and then by group of probes
}

func newSketch(r resistors, groups int) *sketch {
	return &sketch{r, r.circuit.Weights.RowSums(), groups, sparse.NewBlock(len(r.components) * groups)}
}

// probe fills in one group.
func (s *sketch) probe(ctx context.Context, seed uint64, group int, tolerance float64) error {
	wires, currents := s.circuit.Weights, sparse.NewBlock(len(s.degrees))
	for u := range currents {
		targets, weights := wires.Row(u)
		for i := 0; i < len(targets) && int(targets[i]) < u; i++ {
			v, size := int(targets[i]), math.Sqrt(weights[i])
			signs := sparse.Signs(probeStream(seed, sparse.Packed(u, v)).Uint64() >> (group * sparse.Width))
			for l, sign := range &signs {
				currents[u][l] += sign * size
				currents[v][l] -= sign * size
			}
		}
	}
	potentials, err := s.circuit.Solve(ctx, currents, tolerance)
	sums := currents
	wires.Mul(sums, potentials)
	for u, degree := range s.degrees {
		for l, sum := range &sums[u] {
			s.means[u*s.groups+group][l] = sum / max(degree, 1)
		}
	}
	return err
}

// local is the known part of a resistance.
func (s *sketch) local(u, v int) float64 {
	if s.components[u] != s.components[v] {
		return math.Inf(1)
	}
	return (s.degrees[u] + s.degrees[v] - 2*s.circuit.Weights.At(u, v)) / (s.degrees[u] * s.degrees[v])
}

// distant is one group's estimate of the rest.
func (s *sketch) distant(u, v, group int) float64 {
	return sparse.SquaredDistance(s.means[u*s.groups+group][:], s.means[v*s.groups+group][:]) / sparse.Width
}

func (s *sketch) resistance(u, v int) (r replicates) {
	var total float64
	for group := range probeGroups {
		r[group] = s.distant(u, v, group)
		total += r[group]
	}
	local := s.local(u, v)
	for group, own := range r[:probeGroups] {
		r[group] = local + (total-own)/(probeGroups-1)
	}
	r[probeGroups] = local + total/probeGroups
	return r
}

// estimateResistances sums over every pair that holds an edge, so that no change
// is missed, and over a sample of the others in which all nodes occur equally often.
func estimateResistances(ctx context.Context, both [2]resistors, c Comparison) (Measurement, error) {
	sketches := [2]*sketch{newSketch(both[0], probeGroups), newSketch(both[1], probeGroups)}
	err := parallel.Try(ctx, c.Threads, 2*probeGroups, func(ctx context.Context, _, i int) error {
		return sketches[i%2].probe(ctx, c.Seed, i/2, 1e-7)
	})
	if err != nil {
		return Measurement{}, err
	}
	add := func(sums *replicates, u, v int) {
		a, b := sketches[0].resistance(u, v), sketches[1].resistance(u, v)
		for i := range sums {
			sums[i] += c.perturbation(a[i], b[i])
		}
	}
	n, joined := len(both[0].components), both[0].circuit.Weights.Plus(both[1].circuit.Weights)
	partners := min(max(100_000/n, 1), n-1) // in each group
	var adjacent, sampled [probeGroups]replicates
	err = parallel.Try(ctx, c.Threads, probeGroups, func(ctx context.Context, _, group int) error {
		nodes := shuffledNodes(n, c.Seed+uint64(group))
		for u := group; u < n && ctx.Err() == nil; u += probeGroups {
			targets, _ := joined.Row(u)
			for i := 0; i < len(targets) && int(targets[i]) < u; i++ {
				add(&adjacent[group], u, int(targets[i]))
			}
		}
		for i := range n * partners {
			if u, v := int(nodes[i%n]), int(nodes[(i+1+i/n)%n]); joined.At(u, v) == 0 {
				add(&sampled[group], u, v)
			}
		}
		return ctx.Err()
	})
	// A replicate leaves out a group's pairs with its probes, so the error covers both.
	var sums replicates
	for without := range sums {
		kept := probeGroups - 1 + without/probeGroups
		for group := range probeGroups {
			sums[without] += 2 * adjacent[group][without]
			if group != without {
				sums[without] += sampled[group][without] * float64(n-1) / float64(partners*kept)
			}
		}
	}
	return sums.root(c.Norm, fmt.Sprintf("Resistances are estimated from %d random currents, on every edge and on %d random pairs.",
		probeGroups*sparse.Width, probeGroups*partners*n)), err
}
