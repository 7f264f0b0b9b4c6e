package graphio

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// isRare reports whether part is under 1% of whole, and so more likely a mistake
// in the file than a property of the network.
func isRare(part, whole int) bool { return part*100 < whole }

// spaceInference decides the space of one file, from the options, its declarations and its pairs.
type spaceInference struct {
	*builder
	pairCounts
	sorted *pairs
	order  *numbering
}

// graph settles the space and builds the graph in it.
func (b *builder) graph(order *numbering) (*graph.Graph, error) {
	declared := b.settleDeclaredDirection()
	if b.opts.Loops == No {
		dropped := b.rows.keep(func(i int) bool {
			from, to := unpack(b.rows.keys[i])
			return from != to
		})
		if dropped > 0 {
			b.notef("Dropped %s with a loop, as `no-loops` asks.", count(dropped, "row"))
		}
	}
	noteAt := len(b.notes)
	if err := b.settleWeights(); err != nil {
		return nil, err
	}
	sorted := sortPairs(b.rows, len(order.nodes)*b.timeline.Len(), cmp.Or(b.opts.Directed, declared) == Yes, &b.scratch)
	b.rows = rows{}
	s := spaceInference{b, sorted.count(), sorted, order}
	if b.check != nil {
		if err := b.check(s.pairCounts); err != nil {
			return nil, err
		}
	}
	directed, err := s.direction(declared)
	if err != nil {
		return nil, err
	}
	sum, mirrored := 0.0, s.mirrored
	if b.weights.nonCounts > 0 {
		for _, w := range sorted.weights {
			sum += valueOf(w)
		}
		sorted.weights = nil
		s.pairCounts = sorted.count()
	}
	multi, once, err := s.multiplicity(directed)
	if err != nil {
		return nil, err
	}
	if once {
		sum -= mirrored
	}
	if b.weights.nonCounts > 0 {
		b.notes = slices.Insert(b.notes, noteAt, fmt.Sprintf("The weights are not counts, so they are ignored; their sum is %.10g.", sum))
	}
	return sorted.build(graph.Space{Directed: directed, Multi: multi, Loops: s.hasLoops()}, once, s.pairCounts), nil
}

// settleDeclaredDirection returns the direction that the file declares, and
// doubles the rows that stand for an arc each way.
func (b *builder) settleDeclaredDirection() Choice {
	runs, end := b.directions, b.rows.len()
	if last := len(runs) - 1; last > 0 && runs[last].start == end {
		runs = runs[:last]
	}
	switch {
	case len(runs) == 0:
		return Auto
	case b.halfMatrix && b.opts.Directed == Yes:
		b.rows.mirror(0, end)
		fallthrough
	case len(runs) == 1:
		return choose(runs[0].directed)
	case b.opts.Directed == No:
		return Yes
	}
	undirected := 0
	for i := len(runs) - 1; i >= 0; i-- {
		if !runs[i].directed {
			b.rows.mirror(runs[i].start, end)
			undirected += end - runs[i].start
		}
		end = runs[i].start
	}
	b.notef("The file mixes arcs with %s; each of those counts as an arc each way.", count(undirected, "undirected edge"))
	return Yes
}

// show names the pair of a key.
func (s *spaceInference) show(key int64) string {
	from, to := arcOf(key, s.sorted.shift)
	n := uint32(len(s.order.nodes))
	pair := quote(s.ids.text(s.order.nodes[from%n])) + " " + quote(s.ids.text(s.order.nodes[to%n]))
	if s.sorted.nodes > int(n) {
		pair += " in the snapshot from " + s.timeline.Label(int(from/n))
	}
	return pair
}

// strayRepeats reports whether a few rows of an unweighted list are there twice.
func (s *spaceInference) strayRepeats() bool {
	return s.sorted.weights == nil && s.arcs < s.pairCounts.rows && isRare(s.pairCounts.rows-s.arcs, s.pairCounts.rows)
}

func (s *spaceInference) direction(declared Choice) (directed bool, err error) {
	switch flag := s.opts.Directed; {
	case flag == Yes && s.halfMatrix:
		s.notef("Directed, as `directed` asks: each entry of the symmetric matrix is an arc each way.")
	case flag == Yes && declared == No:
		s.notef("Directed, as `directed` asks, although the file says undirected: each edge is one arc, from its source to its target as written.")
	case flag == Yes:
		s.notef("Directed, as `directed` asks.")
	case flag == No && declared == Yes:
		s.notef("Undirected, as `undirected` asks, although the file says directed: the directions are dropped.")
	case flag == No:
		s.notef("Undirected, as `undirected` asks.")
	case declared == Yes:
		s.notef("Directed, as the file says; `undirected` changes that.")
		return true, nil
	case declared == No:
		s.notef("Undirected, as the file says; `directed` changes that.")
	case s.timeline != nil && s.opts.Expected == nil && isRare(s.bothWays, s.pairs):
		return s.directionOverTime()
	default:
		return s.directionOfData()
	}
	return s.opts.Directed == Yes, nil
}

func (s *spaceInference) directionOfData() (directed bool, err error) {
	even := s.equal
	if s.strayRepeats() {
		even = s.bothWays
	}
	switch expected := s.opts.Expected; {
	case expected != nil && expected.Directed:
		s.notef("Taken as directed, as the model is.")
		return true, nil
	case expected != nil && (isRare(s.pairs-even, s.pairs) || !s.matrix && isRare(s.bothWays, s.pairs)):
		s.notef("Taken as undirected, as the model is.")
		return false, nil
	case s.bothWays == 0 && (!s.matrix || s.pairs == 0):
		s.notef("Taken as undirected, since no pair is listed both ways; `directed` changes that.")
		return false, nil
	case even == s.pairs:
		s.notef("Taken as undirected, since every pair is listed both ways alike; `directed` changes that.")
		return false, nil
	case isRare(s.pairs-even, s.pairs):
		return false, s.in.fileErrorf("all but %d of %d pairs are listed both ways with equal weight (not %s), so the direction is unclear; pass `directed` or `undirected`",
			s.pairs-even, s.pairs, s.show(s.anUneven))
	case s.matrix:
		s.notef("Taken as directed, from row to column, since the matrix is not symmetric; `undirected` changes that.")
	case isRare(s.bothWays, s.pairs):
		return false, s.in.fileErrorf("only %d of %d pairs are listed both ways (such as %s), so the direction is unclear; pass `directed` or `undirected`",
			s.bothWays, s.pairs, s.show(s.aBothWays))
	case s.bothWays == s.pairs:
		s.notef("Taken as directed, since weights differ between the two ways; `undirected` changes that.")
	default:
		s.notef("Taken as directed, since %d of %d pairs are listed both ways; `undirected` changes that.", s.bothWays, s.pairs)
	}
	return true, nil
}

// multiplicity says whether the space has parallel edges, and whether a pair
// that is listed both ways counts once.
func (s *spaceInference) multiplicity(directed bool) (multi, once bool, err error) {
	rows, weighted := s.pairCounts.rows, s.sorted.weights != nil
	adds := s.opts.Multi == Yes || s.opts.Multi == Auto && s.multi
	symmetric := s.equal == s.pairs || s.bothWays == s.pairs && s.strayRepeats()
	once = !directed && s.bothWays > 0 && (symmetric || s.arcs == rows && s.equal == s.bothWays)
	once = once && (!adds || s.matrix && symmetric)
	if once {
		s.notef("Counted once each: %s listed both ways.", count(s.bothWays, "pair"))
	}
	repeats, most, aRepeat := rows-s.arcs, s.mostOnArc, s.aRepeat
	if !directed && !once && s.bothWays > 0 {
		repeats, most, aRepeat = repeats+s.bothWays, s.mostOnPair, s.aBothWays
	}
	repeated := count(repeats, "repeated row")

	switch {
	case s.opts.Multi == No:
		s.notef("A simple graph, as `simple` asks.")
		s.noteIf(weighted, "The weights are ignored.")
		s.noteIf(repeats > 0, "Merged "+repeated+".")
		return false, once, nil
	case s.opts.Multi == Yes:
		s.notef("A multigraph, as `multi` asks.")
	case s.multi:
		s.notef("A multigraph, as the file says; `simple` changes that.")
	case weighted && !directed && !once && isRare(s.bothWays-s.equal, s.bothWays):
		return false, false, s.in.fileErrorf("%d pairs are listed both ways with equal weight, but a few rows break that pattern (see %s); mend them, or pass `multi` to add up all rows or `simple` to ignore weights",
			s.equal, s.show(s.asymmetricPair()))
	case weighted:
		s.notef("A multigraph, since weights count parallel edges; `simple` ignores them.")
	case s.opts.Expected != nil && s.opts.Expected.Multi && !once:
		s.notef("A multigraph, as the model is.")
	case repeats == 0 && s.timeline != nil:
		s.notef("Binary snapshots, since no pair has more than one edge within a window; `multi` changes that.")
		return false, once, nil
	case repeats == 0:
		s.notef("A simple graph, since no pair has more than one edge; `multi` changes that.")
		return false, once, nil
	case isRare(repeats, rows):
		s.notef("A simple graph: merged %s as stray duplicates; `multi` keeps them.", repeated)
		return false, once, nil
	case s.times.recur:
		s.notef("Counted snapshots, since pairs recur within a window, up to %d times; `simple` makes them binary.", most)
	case most <= 2 || !once && s.strayRepeats():
		return false, false, s.in.fileErrorf("%d of %d rows repeat a pair (such as %s), and may be duplicates or parallel edges; pass `simple` to merge them or `multi` to count them",
			repeats, rows, s.show(aRepeat))
	default:
		s.notef("A multigraph, since pairs are listed up to %d times; `simple` merges them.", most)
	}
	s.noteIf(repeats > 0, "Added up "+repeated+".")
	return true, once, nil
}

// asymmetricPair returns a pair that keeps a list from being symmetric.
func (s *spaceInference) asymmetricPair() int64 {
	if s.mostOnArc > 1 {
		return s.aRepeat
	}
	return s.anUneven
}

func (s *spaceInference) hasLoops() bool {
	switch {
	case s.opts.Loops == No:
		return false
	case s.opts.Loops == Yes:
		s.notef("Loops are allowed, as `loops` asks.")
	case s.builder.loops:
		s.notef("Loops are allowed, as the file says; `no-loops` drops them.")
	case s.loopRows > 0 && s.timeline != nil:
		s.notef("Loops are allowed, since there are loops in %s; `no-loops` drops them.", count(s.loopRows, "row"))
	case s.loopRows > 0:
		s.notef("Loops are allowed, since there are loops on %s; `no-loops` drops them.", count(s.pairCounts.loops, "node"))
	default:
		s.notef("Loops are not allowed, since there are none; `loops` changes that.")
		return false
	}
	return true
}
