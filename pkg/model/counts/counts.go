// Package counts holds the models that fix counts: the edges, the degrees, or the edges
// between blocks.
//
// Such a model lives in the space of the graph it describes. Among simple graphs it is
// uniform. Among multigraphs, edges or stubs are placed independently: a graph has
// probability proportional to 1/∏ X_ij!, and each undirected loop halves that again.
package counts

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/blocks"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// kind says which counts a family fixes besides the number of edges.
type kind struct{ blocks, degrees bool }

var kinds = map[string]kind{"er": {}, "configuration": {degrees: true}, "sbm": {blocks: true}, "dcsbm": {blocks: true, degrees: true}}

// Families are this package's rows of the table of models.
var Families = []ensemble.Family{
	family("er", "Erdős–Rényi: fixed numbers of nodes and edges"),
	family("configuration", "fixed degrees"),
	family("sbm", "stochastic block model: fixed edge counts between blocks"),
	family("dcsbm", "degree-corrected block model: fixed degrees and edge counts between blocks"),
}

func family(name, summary string) ensemble.Family {
	k := kinds[name]
	f := ensemble.Family{Name: name, Summary: summary, Counted: true, Blocks: k.blocks, Fit: k.fit}
	if k.blocks {
		f.Options, f.Needs, f.Partition = []ensemble.Option{ensemble.BlockCount, inferOption()}, needsBlocks, k.partition
		f.OneWay = func(ensemble.Options) bool { return true }
	}
	return f
}

func inferOption() ensemble.Option {
	var names []string
	for _, method := range blocks.Methods() {
		names = append(names, method.Name)
	}
	return ensemble.Option{Name: "infer", Help: "the `method` that infers blocks: " + strings.Join(names, ", ") + " (default " + names[0] + ")"}
}

func needsBlocks(net *graph.Network, opts ensemble.Options) ([]string, error) {
	_, err := blocks.Lookup(opts.Infer)
	return nil, cmp.Or(err, blocks.CheckCount(opts.BlockCount, net.Nodes(), net.Sides != nil))
}

// fit fixes what it measures on the graph. A block that has nodes on both sides is split
// in two. A model with degrees has the graph itself as its Start.
func (k kind) fit(ctx context.Context, task ensemble.Task) (_ ensemble.Estimate, err error) {
	g, s := task.Network.Graph, &fixed{Frame: ensemble.FrameOf(task.Network)}
	if k.blocks {
		method, problem := k.search(task)
		chosen := blocks.Partition{Blocks: task.Blocks}
		if task.Blocks == nil && task.Testing {
			chosen.Blocks, err = method.Testable(ctx, problem)
		} else if task.Blocks == nil {
			chosen, err = method.Infer(ctx, problem)
		}
		if err != nil {
			return nil, err
		}
		s.Blocks = graph.SplitBySide(chosen.Blocks, s.Sides)
		if task.Blocks == nil || task.Inferred {
			s.inference = describeInference(method, task, slices.Max(s.Blocks) > 0)
		}
	}
	s.measure(g, k.degrees)
	if k.degrees {
		s.Start = g
	}
	return &s.Estimate, nil
}

func describeInference(method blocks.Method, task ensemble.Task, several bool) *inference {
	rules := []string{"Blocks were inferred by " + method.Summary + "; `blocks`, `block-count` or `infer` changes that."}
	if task.Testing && several {
		rules = append(rules, "For the test they were drawn once from their posterior, by the seed; `tested-blocks` writes them.")
	}
	return &inference{single: task.Options.BlockCount == 1, rules: rules}
}

// search states the search for blocks. needsBlocks has checked the task's options.
func (k kind) search(task ensemble.Task) (blocks.Method, blocks.Problem) {
	method, _ := blocks.Lookup(task.Options.Infer)
	return method, blocks.Problem{
		Graph: task.Network.Graph, Sides: task.Network.Sides, DegreeCorrected: k.degrees,
		Count: task.Options.BlockCount, Seed: task.Seed, Threads: task.Threads,
	}
}

func (k kind) partition(ctx context.Context, task ensemble.Task) (p ensemble.Partition, err error) {
	if task.Blocks != nil {
		p.Blocks = graph.SplitBySide(task.Blocks, task.Network.Sides)
	} else {
		method, problem := k.search(task)
		best, err := method.Infer(ctx, problem)
		if err != nil {
			return p, err
		}
		p.Blocks, p.Method = best.Blocks, method.Name
		for _, score := range best.Scores {
			p.Scores = append(p.Scores, ensemble.Parameter{Name: score.Name, Value: score.Value})
		}
		if p.TestedCount, err = method.TestedCount(ctx, problem, best.Blocks); err != nil {
			return p, err
		}
	}
	p.DescriptionLength = blocks.DescriptionLength(task.Network.Graph, p.Blocks, k.degrees)
	return p, nil
}
