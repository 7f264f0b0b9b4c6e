package ergm

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// tuning is what a fit has learnt about sampling from its model.
type tuning struct {
	// Edges is the mean number of ties of a sample.
	Edges float64 `json:"edges"`
	// The settings are those of the chain, if there is one, or of the one in which ties form.
	chainSettings
	Persistence chainSettings `json:"persistence,omitzero"`
	// Drawn is one draw of the coefficients from their posterior: those of formation, then
	// those of persistence. A test of the graph that was fitted takes its samples there.
	Drawn []float64 `json:"drawn_coefficients,omitempty"`
	// Listed, unless nil, says that the draw is given that no node is isolated, and holds the settings of that chain.
	Listed *chainSettings `json:"listed,omitempty"`
	// For is a checksum of the model. If that is edited, the tuning is ignored.
	For string `json:"for"`
}

// chainSettings say how to run a chain.
type chainSettings struct {
	// Sweeps is its autocorrelation time.
	Sweeps float64 `json:"sweeps,omitempty"`
	mix
}

// Bounds on an autocorrelation time. However soon the statistics forget, the ties take over two sweeps.
const (
	minSweeps = 3
	maxSweeps = 1e5
)

func (p chainSettings) valid() bool {
	return p.Sweeps >= 0 && p.Sweeps <= maxSweeps && p.Closing >= 0 && p.Returning >= 0 && p.Closing+p.Returning <= 0.99
}

// checksum ties a tuning to all that it depends on.
func checksum(f *formula, frame ensemble.Frame, rest ...any) string {
	h := fnv.New64a()
	_ = json.NewEncoder(h).Encode([]any{f.Terms, f.Attributes, frame.Space.Directed, frame.Nodes, frame.Sides, frame.Timeline.Len(), rest})
	return fmt.Sprintf("%016x", h.Sum64())
}

func (t *tuning) check(d *design, snapshots int) error {
	if t == nil {
		return nil
	}
	n := float64(d.nodes * snapshots)
	feasible := d.reach == dyadic || 4*t.Edges*t.Edges/n <= maxTwoPaths && t.valid() && t.Persistence.valid()
	drawn := t.Drawn == nil || len(t.Drawn) == min(snapshots, 2)*len(d.statistics) && !slices.ContainsFunc(t.Drawn, unbounded)
	if !feasible || !drawn || t.Listed != nil && !t.Listed.valid() || !(t.Edges >= 0 && t.Edges <= d.pairs()*float64(snapshots)) {
		return graph.Invalidf(`the "tuning" is not one that a fit could give; leave it out`)
	}
	return nil
}

// of returns the tuning if it is for the model with this checksum, or else nil.
func (t *tuning) of(checksum string) *tuning {
	if t == nil || t.For != checksum {
		return nil
	}
	return t
}

// steps is the length of a leg on a graph with so many ties. Correlations fall by e²
// in one autocorrelation time, and a larger graph shows fainter ones.
func (p chainSettings) steps(ties float64) int {
	ties = max(ties, smallestSweep)
	return int(max(2*ties*max(p.Sweeps, minSweeps)*max(2, math.Log(ties)/2.7), 1000))
}

// tooDense refuses a model whose graphs would take too long to draw.
func (d *design) tooDense(ties float64) error {
	if ties > 1e7 || d.reach != dyadic && 4*ties*ties/float64(d.nodes) > maxTwoPaths/10 {
		return graph.Invalidf("this model's graphs grow past %.0f ties on %d nodes, which is too dense to simulate; "+
			"it may be degenerate, so lower its coefficients", ties, d.nodes)
	}
	return nil
}

// pilot tunes a model that no fit has tuned, by a run that depends on the model alone, if it needs a chain.
func pilot(nodes *classes, theta []float64) (tuning, error) {
	if nodes.reach == dyadic {
		return tuning{Edges: newIndependent(nodes, theta, 0).meanEdges()}, nil
	}
	rng := random.For(0, random.Fitting, 0)
	c := newChain(newProposal(nodes, theta, nodes.evenMix()), theta)
	c.deviation = make([]float64, len(theta))
	t := tuning{chainSettings: chainSettings{mix: c.proposal.mix}}
	for interval, spent := 1.0, 0.0; ; {
		size := max(float64(c.free()), smallestSweep)
		draws := int(min(max(2e5/size, 64), 512))
		run := trace{series: make([][][]float64, 1), interval: interval}
		for len(run.series[0]) < draws && float64(c.free()) < 3*size+50 {
			for steps := int(2 * size * interval); steps > 0; steps -= 1 << 16 {
				c.run(min(steps, 1<<16), &rng)
				if err := nodes.tooDense(float64(c.free())); err != nil {
					return t, err
				}
			}
			run.series[0] = append(run.series[0], append(slices.Clone(c.deviation), float64(c.free())))
			spent += 2 * size * interval * (1 + size/float64(nodes.nodes)/8)
		}
		if len(run.series[0]) < draws {
			continue // it is still growing
		}
		s := run.summarise()
		t.Edges = s.mean[len(theta)]
		// Half of the even mix may go to waste, and leave the ties twice as long.
		t.Sweeps = min(max(s.sweeps*size/max(t.Edges, smallestSweep), 2*minSweeps), maxSweeps)
		if s.effective >= float64(draws)/6 || s.effective >= 12 && spent > 1e7 || spent > 1e8 {
			return t, nil
		}
		interval *= 2
	}
}
