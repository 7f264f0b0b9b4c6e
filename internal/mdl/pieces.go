package mdl

// A clique or a small component may belong in another block although none of
// its nodes would go there alone. This file moves such pieces whole.

// regroup moves tight pieces, then connected ones, then single nodes.
func (s *searcher) regroup() {
	before := s.length
	s.sweepPieces(2, 2, 1)
	s.sweepPieces(0, 2, 1)
	s.clumpy = s.clumpy || s.gained(before)
	s.anneal(0, 0)
}

// pieceStride thins the pieces of a huge graph until moving them has paid, since each misses the cache.
func (s *searcher) pieceStride() int {
	if s.clumpy {
		return 1
	}
	return max(len(s.nodes)/100_000, 1)
}

// gained reports whether the length has fallen enough to repay a sweep of pieces.
func (s *searcher) gained(before float64) bool {
	return before-s.length > 0.01*float64(len(s.nodes)/s.pieceStride())
}

// sweepPieces lets each piece of several nodes choose a block, the last time greedily.
// The pieces come from rounds of label propagation, or with none are components.
func (s *searcher) sweepPieces(rounds, sweeps int, temperature float64) {
	if len(s.used) == 1 {
		return
	}
	for u := range s.pieceOf {
		s.pieceOf[u] = uint32(u)
	}
	if rounds == 0 {
		s.labelComponents()
	}
	for ; rounds > 0 && !s.stopped(); rounds-- {
		s.propagateLabels()
	}
	// A counting sort leaves piece i at sorted[starts[i]:starts[i+1]].
	starts, sorted := make([]uint32, len(s.nodes)+2), make([]uint32, len(s.nodes))
	for _, label := range s.pieceOf {
		starts[label+2]++
	}
	for i := range len(starts) - 1 {
		starts[i+1] += starts[i]
	}
	for u, label := range s.pieceOf {
		sorted[starts[label+1]] = uint32(u)
		starts[label+1]++
	}
	for ; sweeps > 0 && !s.stopped(); sweeps-- {
		if sweeps == 1 {
			temperature = 0
		}
		for i, stride := 0, s.pieceStride(); i < len(s.order); i += stride {
			label := s.order[i]
			// To move most of a block is the work of a merger.
			if piece := sorted[starts[label]:starts[label+1]]; len(piece) > 1 && 2*len(piece) <= len(s.blocks[s.blockOf[piece[0]]].members) {
				s.visitPiece(piece, temperature)
			}
		}
	}
}

// propagateLabels gives each node the label that most of its neighbours in its block have.
func (s *searcher) propagateLabels() {
	labels, votes := s.pieceOf, s.marks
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
	labels, queue := s.pieceOf, s.members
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

func (s *searcher) visitPiece(piece []uint32, temperature float64) {
	s.gatherPiece(piece)
	s.deposit(s.blockOf[piece[0]], -1)
	candidates := s.used
	if len(s.used)*(len(s.lifted.cells)+10) > 800 { // the work of trying them all
		candidates = s.proposeFor(piece, 2)
	}
	s.place(piece[0], candidates, temperature)
	for _, u := range piece[1:] {
		if r := s.blockOf[piece[0]]; s.blockOf[u] != r {
			s.relabel(u, r)
		}
	}
}
