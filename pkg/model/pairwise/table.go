package pairwise

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/pkg/graph"
)

// table is both the estimate and its model. It keeps the law of every pair, so that all
// are checked before a test starts, and no sample depends on the caller's function.
type table struct {
	frame        ensemble.Frame
	rows         []row
	rank         []int   // of each node within its side
	edges, pairs float64 // the mean numbers of edges and of distinct pairs
	// degreesFitted says that the fit follows each node's degree, and refitted that the test repeats the fit.
	degreesFitted, refitted bool
}

// row is the pairs of one node, with a run of the nodes of one side.
type row struct {
	targets []uint32
	means   []float64
	poisson []bool
	// hazards has the running sum of −ln P(no edge) over the sparse pairs, and dense lists the others.
	hazards []float64
	dense   []uint32
}

// denseMean is the mean from which a draw for the pair is cheaper than a search for it.
const denseMean = 0.125

func (r *row) law(i int) Law {
	if r.poisson[i] {
		return Poisson(r.means[i])
	}
	return Bernoulli(r.means[i])
}

func tabulate(ctx context.Context, name string, task ensemble.Task, lawOf func(u, v uint32) Law) (ensemble.Estimate, error) {
	net := task.Network
	t := newTable(ensemble.FrameOf(net))
	var edges pairlaw.Sum
	for u := range t.rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		r, hazard := &t.rows[u], 0.0
		for i, v := range r.targets {
			law := Bernoulli(0)
			if v != uint32(u) || t.frame.Space.Loops {
				law = lawOf(uint32(u), v)
			}
			if fault := faultOf(law, t.frame.Space); fault != "" {
				return nil, graph.Invalidf("%s gives the pair of %q and %q %s", name, net.ID(u), net.ID(int(v)), fault)
			}
			mean := law.Mean()
			switch {
			case mean >= denseMean:
				r.dense = append(r.dense, uint32(i))
			case law.IsPoisson():
				hazard += mean
			default:
				hazard -= math.Log1p(-mean)
			}
			r.means[i], r.poisson[i], r.hazards[i] = mean, law.IsPoisson(), hazard
			edges.Add(mean)
			t.pairs += min(mean, 1)
		}
	}
	t.edges = edges.Value
	if most := float64(graph.MaxEdges / 2); t.edges == 0 || t.edges > most {
		return nil, graph.Invalidf("a sample of %s would have %.6g edges on average; its laws must give more than 0, and at most %g", name, t.edges, most)
	}
	t.degreesFitted, t.refitted = t.followsDegrees(net.Graph), task.Refitting
	return t, nil
}

// newTable lays out the rows. A directed row has a place for its loop, even if the space has none.
func newTable(f ensemble.Frame) *table {
	t := &table{frame: f, rows: make([]row, f.Nodes), rank: make([]int, f.Nodes)}
	var members [2][]uint32
	sides, across := f.Sides, uint8(1)
	if sides == nil {
		sides, across = make([]uint8, f.Nodes), 0
	}
	for u, side := range sides {
		t.rank[u], members[side] = len(members[side]), append(members[side], uint32(u))
	}
	for u, side := range sides {
		targets := members[side^across]
		if !f.Space.Directed {
			first, _ := slices.BinarySearch(targets, uint32(u))
			targets = targets[first:]
		}
		n := len(targets)
		t.rows[u] = row{targets: targets, means: make([]float64, n), poisson: make([]bool, n), hazards: make([]float64, n)}
	}
	return t
}

// faultOf says what is wrong with a law, if anything is.
func faultOf(law Law, space graph.Space) string {
	switch parameter := law.Parameter(); {
	case law.IsBernoulli() && !(parameter >= 0 && parameter <= 1):
		return fmt.Sprintf("the probability %g; it must be from 0 to 1", parameter)
	case law.IsBernoulli():
	case !law.IsPoisson():
		return "a law that is not from Bernoulli or Poisson; for no edge, use Bernoulli(0)"
	case !space.Multi:
		return fmt.Sprintf("a Poisson law, and %s has no parallel edges; use Bernoulli, or read the network with `multi`", space.Phrase())
	case !(parameter >= 0 && parameter <= graph.MaxEdges):
		return fmt.Sprintf("the mean %g; it must be from 0 to %g", parameter, float64(graph.MaxEdges))
	}
	return ""
}

func (t *table) Check(f ensemble.Frame) error {
	if f.Space != t.frame.Space || f.Nodes != t.frame.Nodes || !slices.Equal(f.Sides, t.frame.Sides) {
		return graph.Invalidf("a pairwise model holds only for the nodes and the space of its fit; fit it again")
	}
	return nil
}

// MarshalJSON refuses, since no program that lacks the family could read the file.
func (t *table) MarshalJSON() ([]byte, error) {
	return nil, graph.Invalidf("a pairwise model has no model file; fit it again in the program that defines it")
}

func (t *table) Build(ensemble.Frame) (ensemble.Model, error) { return t, nil }

func (t *table) Parameters() []ensemble.Parameter {
	return []ensemble.Parameter{{Name: "mean_edges", Value: t.edges}}
}

func (t *table) Traits(ensemble.Frame) ensemble.Traits {
	traits := ensemble.Traits{Edges: t.edges, EdgesVary: true, Rules: []string{
		"The pairs are independent, with laws from the caller's own fit.",
	}}
	if t.degreesFitted {
		traits.Free, traits.Matched = len(t.rows), []string{"degree-variance", "max-degree", "degree-centralisation"}
	}
	if t.degreesFitted && !t.refitted {
		traits.NoVerdict = "The fit follows each node's degree, noise included, and the samples add noise of their own. " +
			"Even a true model would then be rejected, so there is no verdict. Test the family, not its fitted model, so that the fit is repeated."
	}
	return traits
}

// Correction has no scores to regress out, so the graph stays closer to the model than its samples.
func (t *table) Correction(ensemble.Frame, ensemble.Model, bool) ensemble.Correction {
	return ensemble.Correction{Closer: true}
}

func (t *table) Regressed() []float64 { return nil }
