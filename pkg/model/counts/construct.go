package counts

import (
	"cmp"
	"container/heap"
	"math/bits"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// maxConstructed bounds the work that a short list of degrees can ask for before any sample.
const maxConstructed = 200_000_000

// construct builds one graph of the model, for a chain to start from. It shares
// each node's ends evenly among its block's groups, and then joins each group.
// Joining fails only if it must, so for the configuration model this decides
// whether any graph exists. With blocks, another sharing might have worked.
func (e *ends) construct() (*graph.Graph, error) {
	if m := e.spec.edges(); !e.spec.Space.Multi && m > maxConstructed {
		return nil, graph.Invalidf(`%d edges is over the limit of %d for a simple graph that is built from its degrees; use fewer, or give one as "start"`, m, maxConstructed)
	}
	left := e.lots()
	var list graph.EdgeList
	for _, group := range e.spec.BlockEdges {
		within := group.From == group.To
		var from, to []random.Lot
		if within && !e.spec.Space.Directed {
			from = share(left[group.From], 2*group.Weight)
		} else {
			from, to = share(left[group.From], group.Weight), share(left[e.entering(group.To)], group.Weight)
		}
		if space := e.spec.Space; space.Multi && joinLoopless(&list, from, to) || !space.Multi && joinSimple(&list, from, to, space.Loops) {
			continue
		}
		if e.spec.Blocks == nil {
			return nil, graph.Invalidf("no %v has these degrees", e.spec.Space)
		}
		return nil, graph.Invalidf(`found no %v with these degrees and %d edges between blocks %d and %d; if there is one, give it as "start"`,
			e.spec.Space, group.Weight, group.From, group.To)
	}
	g := new(graph.Graph)
	list.Build(g, e.spec.Nodes, e.spec.Space)
	return g, nil
}

// share takes k ends out of the lots, from each in proportion.
func share(lots []random.Lot, k int64) (taken []random.Lot) {
	var total, passed, given uint64
	for _, lot := range lots {
		total += uint64(lot.Count)
	}
	for i, lot := range lots {
		passed += uint64(lot.Count)
		high, low := bits.Mul64(passed, uint64(k))
		due, _ := bits.Div64(high, low, total)
		taken = append(taken, random.Lot{Label: lot.Label, Count: int64(due - given)})
		lots[i].Count -= int64(due - given)
		given = due
	}
	return slices.DeleteFunc(taken, func(lot random.Lot) bool { return lot.Count == 0 })
}

// joinLoopless lays both sets of ends round a circle in node order, and turns
// one until no node faces itself. If to is nil, from is joined to itself.
func joinLoopless(list *graph.EdgeList, from, to []random.Lot) bool {
	var edges int64
	for _, lot := range from {
		edges += lot.Count
	}
	if to == nil {
		edges /= 2
		from, to = cut(from, edges)
	}
	// A node's first entering end must come after its last leaving one.
	lastLeaving := make(map[uint32]int64)
	var passed, turn int64
	for _, lot := range from {
		passed += lot.Count
		lastLeaving[lot.Label] = passed
	}
	passed = 0
	for _, lot := range to {
		turn = max(turn, lastLeaving[lot.Label]-passed)
		passed += lot.Count
	}
	head, tail := cut(to, edges-turn)
	to = slices.Concat(tail, head)
	for _, source := range from {
		for source.Count > 0 {
			if source.Label == to[0].Label {
				return false
			}
			weight := min(source.Count, to[0].Count)
			list.Add(source.Label, to[0].Label, weight)
			source.Count -= weight
			to[0].Count -= weight
			if to[0].Count == 0 {
				to = to[1:]
			}
		}
	}
	return true
}

// cut returns the first k ends and the rest.
func cut(lots []random.Lot, k int64) (head, tail []random.Lot) {
	for _, lot := range lots {
		first := min(lot.Count, k)
		k -= first
		if first > 0 {
			head = append(head, random.Lot{Label: lot.Label, Count: first})
		}
		if first < lot.Count {
			tail = append(tail, random.Lot{Label: lot.Label, Count: lot.Count - first})
		}
	}
	return head, tail
}

// joinSimple joins each source to the targets that lack the most edges: the
// method of Havel and Hakimi, or of Kleitman and Wang for a directed graph. If
// to is nil, from is joined to itself.
func joinSimple(list *graph.EdgeList, from, to []random.Lot, loops bool) bool {
	undirected := to == nil
	if undirected {
		to = from
	}
	wants := make(map[uint32]*want)
	var queue wantQueue
	for _, lot := range to {
		wants[lot.Label] = &want{node: lot.Label, in: lot.Count}
		heap.Push(&queue, wants[lot.Label])
	}
	send := func(node uint32, out int64) {
		if w := wants[node]; w != nil && !undirected {
			w.out = out
			heap.Fix(&queue, w.index)
		}
	}
	for _, lot := range from {
		send(lot.Label, lot.Count)
	}
	var held []*want
	for _, source := range from {
		if undirected {
			w := heap.Pop(&queue).(*want)
			source = random.Lot{Label: w.node, Count: w.in}
			if loops && w.in >= 2 { // a node of highest degree can always have its loop
				list.Add(w.node, w.node, 1)
				source.Count -= 2
			}
		}
		for held = held[:0]; source.Count > 0; {
			if len(queue) == 0 || queue[0].in == 0 {
				return false
			}
			w := heap.Pop(&queue).(*want)
			held = append(held, w)
			if loops || w.node != source.Label {
				list.Add(source.Label, w.node, 1)
				w.in--
				source.Count--
			}
		}
		for _, w := range held {
			heap.Push(&queue, w)
		}
		send(source.Label, 0)
	}
	return true
}

// want is the edges that a node has yet to receive and to send.
type want struct {
	node    uint32
	in, out int64
	index   int
}

// wantQueue puts first the node with most to receive, and then with most to send.
type wantQueue []*want

func (q wantQueue) Len() int { return len(q) }

func (q wantQueue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[i].in, q[j].in), cmp.Compare(q[i].out, q[j].out)) > 0
}

func (q wantQueue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].index, q[j].index = i, j
}

func (q *wantQueue) Push(x any) {
	w := x.(*want)
	w.index, *q = len(*q), append(*q, w)
}

func (q *wantQueue) Pop() any {
	w := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return w
}
