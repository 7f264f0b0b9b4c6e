package counts

import (
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// forced reports whether the degrees plainly allow just one graph, as those of a
// star or a complete graph do. A chain would spend its whole leg standing still.
func (e *ends) forced() bool {
	space, m, out, in := e.spec.Space, e.spec.edges(), e.spec.OutDegrees, e.spec.InDegrees
	for u := range out {
		// One node is on every edge.
		if space.Directed && (max(out[u], in[u]) == m || !space.Loops && out[u]+in[u] == m) || !space.Loops && out[u] == m {
			return true
		}
	}
	if !space.Multi && e.openAtMost(m) {
		return true
	}
	if space != (graph.Space{}) {
		return false
	}
	// A threshold graph: a node that is joined to none of the rest, or to all, can
	// be taken away until nothing is left.
	var joinedToAll int64
	for rest := slices.Sorted(slices.Values(out)); len(rest) > 0; {
		switch last := len(rest) - 1; {
		case rest[0] == joinedToAll:
			rest = rest[1:]
		case rest[last] == joinedToAll+int64(last):
			rest, joinedToAll = rest[:last], joinedToAll+1
		default:
			return false
		}
	}
	return true
}

// stationary is the walk of a model that has one graph.
type stationary struct{ start *graph.Graph }

func (stationary) From(g *graph.Graph) ensemble.Sampler { return stationary{g} }

func (s stationary) Sample(dst *graph.Graph, _ *random.Stream) {
	g := s.start
	*dst = graph.Graph{
		Space: g.Space, Offsets: append(dst.Offsets[:0], g.Offsets...),
		Targets: append(dst.Targets[:0], g.Targets...), Weights: append(dst.Weights[:0], g.Weights...),
	}
}
