package mdl

import "math"

// unknown stands for an ln q that has yet to be computed.
const unknown = -1

// cost returns what the group would add to the length in block r, up to a term
// that is the same for all blocks. It may stop short once that is above limit.
func (s *state) cost(r uint32, limit float64) float64 {
	g, b, row := &s.moving, &s.blocks[r], s.countsOf(r)
	s.work += int64(len(g.cells) + 10)
	var nats float64
	if factorials := &s.factorials; max(b.size+g.size, b.ends[0]+g.ends[0], b.ends[1]+g.ends[1]) < tabled {
		for _, c := range g.cells {
			count := row[c.column]
			nats += factorials[uint16(count)] - factorials[uint16(count+c.count)]
		}
	} else {
		for _, c := range g.cells {
			if count := row[c.column]; count+c.count < tabled {
				nats += factorials[uint16(count)] - factorials[uint16(count+c.count)]
			} else {
				nats -= s.logRising(count, c.count)
				s.work += 15
			}
		}
	}
	// The edges between the group and r were counted as a cell, and belong within.
	joined := g.tally[s.column(r)]
	nats += s.logRising(0, joined)
	if s.shift == 0 {
		nats -= float64(joined) * math.Ln2
	} else {
		back := g.tally[s.column(r)+1]
		nats, joined = nats+s.logRising(0, back), joined+back
	}
	nats -= s.logRising(b.inner, joined+g.inner)
	if b.size == 0 {
		nats += s.prior(len(s.used)+1) - s.prior(len(s.used))
	}
	if !s.corrected {
		after := s.log(b.size + g.size)
		return nats + float64(g.ends[0]+g.ends[1])*after + float64(b.ends[0]+b.ends[1])*(after-s.log(b.size)) - s.logRising(b.size, g.size)
	}
	if s.geometric {
		for dir := range 1 + s.shift {
			// The ways to match the ends, and those to share them among the nodes.
			nats += s.logRising(b.ends[dir]+max(b.size-1, 0), g.ends[dir]+g.size-1+min(b.size, 1)) - s.logRising(max(b.size-1, 0), g.size-1+min(b.size, 1))
		}
		return nats - s.logRising(b.size, g.size)
	}
	nats += s.logRising(b.ends[0], g.ends[0])
	if s.shift == 1 {
		nats += s.logRising(b.ends[1], g.ends[1]) + s.logRising(b.size, g.size)
	}
	if nats > limit { // q only grows
		return nats
	}
	if b.partitions == unknown {
		b.partitions = s.partitions(b.ends[0], b.size) + s.partitions(b.ends[1], b.size)
	}
	s.work += 20
	return nats + s.partitions(b.ends[0]+g.ends[0], b.size+g.size) + s.partitions(b.ends[1]+g.ends[1], b.size+g.size) - b.partitions
}

func (s *state) prior(blocks int) float64 {
	if s.priors[blocks] == 0 && blocks > 0 {
		s.priors[blocks] = countLength(int64(len(s.nodes)), s.edges, int64(blocks), s.shift == 1)
	}
	return s.priors[blocks]
}
