package measure

import (
	"math"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

func strongComponents(v *View) float64 {
	if !v.graph.Space.Directed {
		return componentCount(v)
	}
	return float64(v.tarjan.count(v.graph))
}

// tarjan is the memory of Tarjan's algorithm, which keeps its own call stack
// because a path may be as long as the graph.
type tarjan struct {
	places []uint32 // 0 before a node is met, its place in open from 1, then finished
	open   []uint32 // the nodes met whose component is not yet known
	calls  []tarjanCall
}

const finished = math.MaxUint32

type tarjanCall struct {
	node uint32
	next uint32 // the position in Targets of the next arc to follow
	low  uint32 // the earliest place known to be within reach
}

func (t *tarjan) count(g *graph.Graph) int {
	n := g.Nodes()
	t.places, t.open, t.calls = array.Zeroed(t.places, n), array.Resize(t.open, n)[:0], array.Resize(t.calls, n)[:0]
	count := 0
	for root, place := range t.places {
		if place != 0 {
			continue
		}
		for t.enter(g, uint32(root)); len(t.calls) > 0; {
			if w, ok := t.advance(g); ok {
				t.enter(g, w)
			} else if t.leave() {
				count++
			}
		}
	}
	return count
}

func (t *tarjan) enter(g *graph.Graph, u uint32) {
	t.open = append(t.open, u)
	t.places[u] = uint32(len(t.open))
	t.calls = append(t.calls, tarjanCall{u, g.Offsets[u], t.places[u]})
}

// advance follows the current node's arcs as far as a node not yet met.
func (t *tarjan) advance(g *graph.Graph) (node uint32, ok bool) {
	call := &t.calls[len(t.calls)-1]
	places, low := t.places, call.low
	for i, w := range g.Targets[call.next:g.Offsets[call.node+1]] {
		if places[w] == 0 {
			call.next, call.low = call.next+uint32(i)+1, low
			return w, true
		}
		low = min(low, places[w])
	}
	call.low = low
	return 0, false
}

// leave ends the current call, and reports whether that completes a component.
func (t *tarjan) leave() bool {
	depth := len(t.calls) - 1
	call := t.calls[depth]
	t.calls = t.calls[:depth]
	if call.low < t.places[call.node] {
		t.calls[depth-1].low = min(t.calls[depth-1].low, call.low)
		return false
	}
	for _, u := range t.open[call.low-1:] {
		t.places[u] = finished
	}
	t.open = t.open[:call.low-1]
	return true
}
