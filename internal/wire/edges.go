package wire

import (
	"slices"

	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/pkg/graph"
)

// edges gathers the runs of an edge list. For as long as they are in the order of
// a sorted graph, which is how FromInput sends them, it only keeps them to be
// joined. That takes under half the time and memory of a graph.Builder.
type edges struct {
	count, named int // named is one more than the largest node

	runs    []edgeRun
	next    graph.Pair     // the least that is in order
	builder *graph.Builder // has them all, once one is out of order
}

type edgeRun struct {
	rows    []row
	targets []uint32
	weights []int64 // nil for 1 on all
}

// row is the edges up to an end that have the same source.
type row struct{ source, end uint32 }

func (e *edges) add(sources, targets []uint32, weights []int64, directed bool) error {
	run, inOrder := edgeRun{targets: targets}, e.builder == nil
	if slices.ContainsFunc(weights, func(w int64) bool { return w != 1 }) {
		run.weights, inOrder = weights, inOrder && slices.Min(weights) > 0
	}
	for i, from := range sources {
		to := targets[i]
		pair := graph.PairOf(from, to)
		inOrder = inOrder && pair >= e.next && (directed || from <= to)
		e.next, e.named = pair+1, max(e.named, int(max(from, to))+1)
		if i+1 == len(sources) || sources[i+1] != from {
			run.rows = append(run.rows, row{from, uint32(i + 1)})
		}
	}
	e.count, e.runs = e.count+len(sources), append(e.runs, run)
	if inOrder {
		return nil
	}
	return e.build()
}

// build moves the runs to the builder.
func (e *edges) build() error {
	if e.builder == nil {
		e.builder = new(graph.Builder)
	}
	for k, run := range e.runs {
		i := uint32(0)
		for _, row := range run.rows {
			for ; i < row.end; i++ {
				edge := graph.Edge{From: row.source, To: run.targets[i], Weight: 1}
				if run.weights != nil {
					edge.Weight = run.weights[i]
				}
				if err := e.builder.Add(edge); err != nil {
					return err
				}
			}
		}
		e.runs[k] = edgeRun{}
	}
	e.runs = e.runs[:0]
	return nil
}

// graph returns the sorted graph, and checks it.
func (e *edges) graph(nodes int, space graph.Space) (*graph.Graph, error) {
	// The builder also words the errors about nodes.
	if e.builder != nil || e.named > nodes || nodes > graph.MaxNodes {
		if err := e.build(); err != nil {
			return nil, err
		}
		return e.builder.Graph(nodes, space)
	}
	g := &graph.Graph{Space: space, Offsets: array.Make[uint32](nodes + 1), Targets: array.Make[uint32](e.count)}
	if slices.ContainsFunc(e.runs, func(run edgeRun) bool { return run.weights != nil }) {
		g.Weights = array.Make[int64](e.count)
	}
	start := 0
	for _, run := range e.runs {
		for _, row := range run.rows {
			g.Offsets[row.source+1] = uint32(start) + row.end
		}
		end := start + copy(g.Targets[start:], run.targets)
		if g.Weights != nil {
			for i := start + copy(g.Weights[start:], run.weights); i < end; i++ {
				g.Weights[i] = 1
			}
		}
		start = end
	}
	for u := range nodes {
		g.Offsets[u+1] = max(g.Offsets[u+1], g.Offsets[u]) // an empty row ends where it starts
	}
	e.runs = nil
	return g, g.Check()
}
