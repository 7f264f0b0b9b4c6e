package counts

import (
	"iter"
	"math"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/pairlaw"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// ends is what every model with fixed degrees starts from: the ends of the
// edges, sorted into classes by their block and, in a directed graph, by whether
// they leave it or enter it. Exchanging two ends of one class keeps every
// degree and every count of edges between blocks.
type ends struct {
	spec *fixed
	partition
	degrees [][]int64 // by direction: one list if undirected, else out and in
	totals  []int64   // the ends in each class
}

func newEnds(spec *fixed) *ends {
	e := &ends{spec: spec, partition: spec.partition(), degrees: [][]int64{spec.OutDegrees}}
	if spec.Space.Directed {
		e.degrees = append(e.degrees, spec.InDegrees)
	}
	e.totals = make([]int64, len(e.degrees)*e.blocks())
	for _, group := range spec.BlockEdges {
		e.totals[group.From] += group.Weight
		e.totals[e.entering(group.To)] += group.Weight
	}
	return e
}

// entering returns the class of the ends that enter block r. Those that leave it are class r.
func (e *ends) entering(r uint32) int { return (len(e.degrees)-1)*e.blocks() + int(r) }

// members yields the nodes that have ends in the class, and how many.
func (e *ends) members(class int) iter.Seq2[uint32, int64] {
	degrees := e.degrees[class/e.blocks()]
	return func(yield func(uint32, int64) bool) {
		for u := range e.nodes(class % e.blocks()) {
			if degrees[u] != 0 && !yield(u, degrees[u]) {
				return
			}
		}
	}
}

// lots returns the members of every class.
func (e *ends) lots() [][]random.Lot {
	lots := make([][]random.Lot, len(e.totals))
	for class := range lots {
		for u, k := range e.members(class) {
			lots[class] = append(lots[class], random.Lot{Label: u, Count: k})
		}
	}
	return lots
}

// MaxPairs rests on this: a node has no more neighbours than ends, or than there
// are nodes to meet.
func (e *ends) MaxPairs() int64 {
	reach := func(degrees, others []int64) (pairs int64) {
		var active int64
		for _, k := range others {
			active += min(k, 1)
		}
		for _, k := range degrees {
			pairs += min(k, active+int64(2-len(e.degrees))) // an undirected loop takes two ends
		}
		return pairs
	}
	out, in := e.spec.OutDegrees, e.spec.InDegrees
	if !e.spec.Space.Directed {
		return reach(out, in) / 2
	}
	return min(reach(out, in), reach(in, out))
}

// heavy reports whether edges so outnumber pairs that it is cheaper to draw a
// weight for each pair than to handle each edge.
func heavy(edges, pairs int64) bool { return edges/16 > pairs || edges > graph.MaxPairs }

func (e *ends) heavy() bool { return heavy(e.spec.edges(), e.MaxPairs()) }

// expectedLoops is the mean number of loops when ends are matched freely.
func (e *ends) expectedLoops() (loops float64) {
	for _, group := range e.spec.BlockEdges {
		if group.From != group.To {
			continue
		}
		var same float64 // ways to take the two ends from one node
		self := float64(2 - len(e.degrees))
		for u, k := range e.members(int(group.From)) {
			same += float64(k) * (float64(e.spec.InDegrees[u]) - self)
		}
		loops += float64(group.Weight) * same / float64(e.totals[group.From]) / (float64(e.totals[e.entering(group.To)]) - self)
	}
	return loops
}

// Surprise returns the part of −ln P(g) that depends on g, under any model here.
func (*ends) Surprise(g *graph.Graph) float64 {
	var total pairlaw.Sum
	for e := range g.All() {
		total.Add(random.LogFactorial(e.Weight))
		if e.From == e.To && g.Space.Multi && !g.Space.Directed {
			total.Add(float64(e.Weight) * math.Ln2)
		}
	}
	return total.Value
}

// logNormaliser is that of matching ends freely (Peixoto 2017, arXiv:1610.02703).
func (e *ends) logNormaliser() float64 {
	var total pairlaw.Sum
	for class, count := range e.totals {
		total.Add(random.LogFactorial(count))
		for _, k := range e.members(class) {
			total.Add(-random.LogFactorial(k))
		}
	}
	for _, group := range e.spec.BlockEdges {
		total.Add(-random.LogFactorial(group.Weight))
		if group.From == group.To && !e.spec.Space.Directed {
			total.Add(-float64(group.Weight) * math.Ln2)
		}
	}
	return total.Value
}

// newDegreeModel samples directly where that can be done, and else by a Markov chain.
func newDegreeModel(spec *fixed) (ensemble.Model, error) {
	e := newEnds(spec)
	switch space := spec.Space; {
	case e.MaxPairs() > graph.MaxPairs: // model.New refuses it, so build no tables
		return &matching{ends: e}, nil
	case space.Multi && space.Directed && e.blocks() == 1 && (space.Loops || e.expectedLoops() == 0):
		return newConfiguration(e), nil
	case space.Multi && (space.Loops || e.expectedLoops() == 0):
		return newMatching(e), nil
	case e.forced():
		return newChain(e, stationary{})
	case !space.Multi:
		return newChain(e, newCurveball(e))
	case e.blocks() == 1:
		return newChain(e, newLoopless(e, boostFor(e)))
	}
	return newChain(e, newLooplessBlocks(e))
}

// chain is a model with fixed degrees that is sampled by a walk.
type chain struct {
	*ends
	ensemble.Walk
	start *graph.Graph
}

func newChain(e *ends, w ensemble.Walk) (_ ensemble.Model, err error) {
	c := &chain{e, w, e.spec.Start}
	if c.start == nil {
		if c.start, err = e.construct(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *chain) Sampler() ensemble.Sampler { return c.From(c.start) }
func (c *chain) Start() *graph.Graph       { return c.start }
