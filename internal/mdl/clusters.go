package mdl

import "github.com/graphspace/graphspace/internal/array"

// A clique or a small component may belong in another block although none of
// its nodes would go there alone. This file moves such clusters of a block whole.

// moveClusters moves tight clusters, then connected ones, then single nodes.
func (s *searcher) moveClusters() {
	before := s.length
	s.sweepClusters(2, 2, 1)
	s.sweepClusters(0, 2, 1)
	s.clustered = s.clustered || s.gained(before)
	s.anneal(0, 0)
}

// clusterStride thins the clusters of a huge graph until moving them has paid, since each misses the cache.
func (s *searcher) clusterStride() int {
	if s.clustered {
		return 1
	}
	return max(len(s.nodes)/100_000, 1)
}

// gained reports whether the length has fallen enough to repay a sweep of clusters.
func (s *searcher) gained(before float64) bool {
	return before-s.length > 0.01*float64(len(s.nodes)/s.clusterStride())
}

// sweepClusters lets each cluster of several nodes choose a block, the last time greedily.
// The clusters come from rounds of label propagation, or with none are components.
func (s *searcher) sweepClusters(rounds, sweeps int, temperature float64) {
	if len(s.used) == 1 {
		return
	}
	for u := range s.clusterOf {
		s.clusterOf[u] = uint32(u)
	}
	if rounds == 0 {
		s.labelComponents()
	}
	for ; rounds > 0 && !s.stopped(); rounds-- {
		s.propagateLabels()
	}
	starts, sorted := array.Group(s.clusterOf, len(s.nodes))
	for ; sweeps > 0 && !s.stopped(); sweeps-- {
		if sweeps == 1 {
			temperature = 0
		}
		for i, stride := 0, s.clusterStride(); i < len(s.order); i += stride {
			label := s.order[i]
			// To move most of a block is the work of a merger.
			if cluster := sorted[starts[label]:starts[label+1]]; len(cluster) > 1 && 2*len(cluster) <= len(s.blocks[s.blockOf[cluster[0]]].members) {
				s.visitCluster(cluster, temperature)
			}
		}
	}
}

// propagateLabels gives each node the label that most of its neighbours in its block have.
func (s *searcher) propagateLabels() {
	labels, votes := s.clusterOf, s.marks
	for _, u := range s.order {
		r, most, voted := s.blockOf[u], float32(0), s.members[:0]
		for i, t := range s.blocksAround(u) {
			if t == r {
				label, jitter := labels[s.row(u)[i]>>s.shift], 1+float32(s.rng.Uint64()>>56)/1024 // breaks ties
				votes[label] += jitter * float32(s.weight(u, i))
				if votes[label] > most {
					labels[u], most = label, votes[label]
				}
				voted = append(voted, label)
			}
		}
		for _, label := range voted {
			votes[label] = 0
		}
		s.members = voted
	}
	s.work += int64(5*len(s.arcs) + 10*len(labels))
}

// labelComponents labels each connected part of a block by its first node.
func (s *searcher) labelComponents() {
	labels, queue := s.clusterOf, s.members
	for first := range uint32(len(labels)) {
		if labels[first] != first {
			continue
		}
		queue = append(queue[:0], first)
		for i := 0; i < len(queue); i++ {
			for _, arc := range s.row(queue[i]) {
				if v := arc >> s.shift; s.blockOf[v] == s.blockOf[first] && labels[v] != first {
					labels[v], queue = first, append(queue, v)
				}
			}
		}
	}
	s.members = queue
	s.work += int64(3*len(s.arcs) + 10*len(labels))
}

func (s *searcher) visitCluster(cluster []uint32, temperature float64) {
	s.gatherCluster(cluster)
	s.addGroup(s.blockOf[cluster[0]], -1)
	candidates := s.used
	if len(s.used)*(len(s.moving.cells)+10) > 800 { // the work of trying them all
		candidates = s.proposeFor(cluster, 2)
	}
	s.place(cluster[0], candidates, temperature)
	for _, u := range cluster[1:] {
		if r := s.blockOf[cluster[0]]; s.blockOf[u] != r {
			s.relabel(u, r)
		}
	}
}
