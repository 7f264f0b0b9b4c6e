package growth

import (
	"github.com/graphspace/graphspace/internal/array"
	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/graph"
)

// process is the law of a BarabasiAlbert model.
type process struct {
	schedule
	total      int64 // edges
	attachment Attachment
	order      []uint32 // nil if nodes arrive in their own
	ties       [][2]int
}

func newProcess(ba BarabasiAlbert, f ensemble.Frame) *process {
	p := &process{schedule: newSchedule(ba, f), total: ba.Edges, attachment: ba.Attachment}
	p.order, p.ties = arrivalOrder(ba.Arrival)
	return p
}

func (p *process) MaxPairs() int64 { return min(p.total, p.pairs()) }

func (p *process) Sampler() ensemble.Sampler { return &sampler{process: p, byPair: p.heavy(p.total)} }

// sampler keeps the weights in one of two ways. Usually it has a Pólya urn with a
// ball for each unit of weight. Under heavy weights it goes by pair.
type sampler struct {
	*process
	byPair bool

	list     graph.EdgeList
	urn      []uint32
	weights  []int64  // if byPair
	weight   int64    // their sum
	takenBy  []uint32 // the last newcomer to attach to each node
	batch    [32]uint32
	shuffled []uint32
}

// Sample draws exactly. A newcomer sees the weights as they were when it came.
// In a multigraph its targets are independent; in a simple graph they are drawn
// one after another from those not yet taken. It takes time in proportion to the
// nodes and the edges, or the pairs if they are fewer.
func (s *sampler) Sample(dst *graph.Graph, rng *random.Stream) {
	s.reset()
	s.addSeedGraph()
	unlimited, extra := s.firstWithOver(s.each), s.extra
	for t := s.seedNodes; t < s.nodes; t++ {
		k := s.each
		if t < unlimited {
			k = s.candidates(t)
		} else if extra > 0 && int64(rng.Below(uint64(s.nodes-t))) < extra {
			k, extra = k+1, extra-1
		}
		s.arrive(uint32(t), k, rng)
	}
	if s.order != nil {
		s.shuffled = append(s.shuffled[:0], s.order...)
		for _, tie := range s.ties {
			rng.Shuffle(s.shuffled[tie[0]:tie[1]])
		}
		s.list.Relabel(s.shuffled)
	}
	s.list.Place(dst, int(s.nodes), s.space)
	if s.space.Multi {
		s.list.Merge(dst)
	}
}

func (s *sampler) reset() {
	s.list.Reset()
	if s.byPair {
		s.weights, s.weight = array.Zeroed(s.weights, int(s.nodes)), 0
		return
	}
	s.list.Singles = array.Resize(s.list.Singles, int(s.total))[:0]
	s.urn = array.Resize(s.urn, int(2*s.total+s.nodes))[:0]
	if !s.space.Multi {
		s.takenBy = array.Zeroed(s.takenBy, int(s.nodes))
	}
}

func (s *sampler) addSeedGraph() {
	for t := range uint32(s.seedNodes) {
		k := t
		if s.seed == starSeed {
			k = min(t, 1)
		}
		for v := range k {
			s.list.Add(t, v, 1)
			s.addWeight(v, 1)
		}
		s.addWeight(t, s.attachment.initial(int64(k)))
	}
}

// addWeight adds to a node's weight.
func (s *sampler) addWeight(v uint32, by int64) {
	if s.byPair {
		s.weights[v], s.weight = s.weights[v]+by, s.weight+by
		return
	}
	for range by {
		s.urn = append(s.urn, v)
	}
}

// arrive attaches node t by k edges.
func (s *sampler) arrive(t uint32, k int64, rng *random.Stream) {
	// With loops the newcomer is a candidate, with the weight of the ends that it brings.
	if s.space.Loops {
		s.addWeight(t, s.attachment.initial(k))
	}
	switch balls := uint64(len(s.urn)); {
	case k == 0:
	case balls == 0 && s.weight == 0: // the first edges have no weight to go by
		v := uint32(rng.Below(uint64(t)))
		s.list.Add(t, v, k)
		s.addWeight(v, k)
	case s.byPair:
		s.drawMultinomial(t, k, rng)
	case s.space.Multi:
		for range k {
			s.link(t, s.urn[rng.Below(balls)])
		}
	case k == s.candidates(int64(t)):
		for v := range uint32(k) {
			s.link(t, v)
		}
	default:
		s.drawDistinct(t, k, rng)
	}
	if !s.space.Loops {
		s.addWeight(t, s.attachment.initial(k))
	}
}

func (s *sampler) link(t, v uint32) {
	s.list.Singles, s.urn = append(s.list.Singles, graph.PairOf(t, v)), append(s.urn, v)
}

// drawMultinomial draws one binomial for each candidate.
func (s *sampler) drawMultinomial(t uint32, k int64, rng *random.Stream) {
	for v, rest := uint32(0), s.weight; k > 0; v++ {
		weight := s.weights[v]
		edges := rng.Binomial(k, float64(weight)/float64(rest))
		s.list.Add(t, v, edges)
		s.addWeight(v, edges)
		k, rest = k-edges, rest-weight
	}
}

// drawDistinct draws again on meeting a node that is taken. That stays cheap in
// dense graphs, because there every node soon has a large weight: by degree, at
// least half the mean, so all but one of t nodes take under 2t·ln t tries.
func (s *sampler) drawDistinct(t uint32, k int64, rng *random.Stream) {
	for urn := s.urn; k > 0; {
		// Reading a batch of balls before looking at any lets their cache misses overlap.
		batch := s.batch[:min(k, int64(len(s.batch)))]
		for i := range batch {
			batch[i] = urn[rng.Below(uint64(len(urn)))]
		}
		for _, v := range batch {
			if s.takenBy[v] != t {
				s.takenBy[v] = t
				s.link(t, v)
				k--
			}
		}
	}
}
