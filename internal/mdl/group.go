package mdl

import "slices"

// group is a node, a cluster of a block or a whole block, on its way from one block to another.
type group struct {
	size, inner int64
	ends        [2]int64
	side        uint8
	cells       []cell  // what it adds to a row of counts
	tally       []int64 // the same, by column
}

type cell struct {
	column int
	count  int64
}

func (g *group) reset() {
	for _, c := range g.cells {
		g.tally[c.column] = 0
	}
	g.cells = g.cells[:0]
}

func (g *group) add(column int, count int64) {
	if g.tally[column] == 0 {
		g.cells = append(g.cells, cell{column: column})
	}
	g.tally[column] += count
}

// total copies the tally into the cells.
func (g *group) total() {
	for i := range g.cells {
		g.cells[i].count = g.tally[g.cells[i].column]
	}
}

// blocksAround returns the block at the end of each of node u's arcs, until the
// next call. A loop that only fetches lets the cache misses overlap.
func (s *state) blocksAround(u uint32) []uint32 {
	arcs, blockOf, shift := s.row(u), s.blockOf, s.shift&1
	if len(s.around) < len(arcs) {
		s.around = make([]uint32, 2*len(arcs))
	}
	around := s.around[:len(arcs)]
	for i, arc := range arcs {
		around[i] = blockOf[arc>>shift]
	}
	return around
}

// removeNode takes node u out of the counts, and makes it the moving group.
func (s *state) removeNode(u uint32) {
	g, own := &s.moving, &s.nodes[u]
	g.reset()
	g.size, g.inner, g.ends, g.side = 1, own.loops, own.ends, s.side(u)
	arcs, tally, shift := s.row(u), g.tally, s.shift&1
	cells, n := slices.Grow(g.cells, len(arcs)+3)[:len(arcs)+3], 0
	for _, class := range own.class {
		if class != noClass {
			cells[n].column, tally[class] = int(class), 1
			n++
		}
	}
	var weights []int64
	if s.weights != nil {
		weights = s.weights[s.offsets[u]:]
	}
	for i, t := range s.blocksAround(u) {
		column, weight := s.classes+int(t<<shift|arcs[i]&shift), int64(1)
		if i < len(weights) {
			weight = weights[i]
		}
		before := tally[column]
		tally[column], cells[n].column = before+weight, column
		n += int(uint64(before-1) >> 63) // a column's first edge; a branch would be mispredicted
	}
	g.cells = cells[:n]
	g.total()
	s.addGroup(s.blockOf[u], -1)
	s.work += int64(len(arcs) + 8*n + 40)
}

// gatherCluster makes the group the nodes of one cluster, and leaves the counts as they are.
func (s *state) gatherCluster(cluster []uint32) {
	g, label := &s.moving, s.clusterOf[cluster[0]]
	g.reset()
	g.size, g.inner, g.ends, g.side = int64(len(cluster)), 0, [2]int64{}, s.side(cluster[0])
	for _, u := range cluster {
		own := &s.nodes[u]
		g.inner, g.ends = g.inner+own.loops, [2]int64{g.ends[0] + own.ends[0], g.ends[1] + own.ends[1]}
		for _, class := range own.class {
			if class != noClass {
				g.add(int(class), 1)
			}
		}
		for i, t := range s.blocksAround(u) {
			if arc := s.row(u)[i]; t != s.blockOf[u] || s.clusterOf[arc>>s.shift] != label {
				g.add(s.column(t)+int(arc&s.shift), s.weight(u, i))
			} else if arc>>s.shift < u {
				g.inner += s.weight(u, i)
			}
		}
		s.work += int64(3*len(s.row(u)) + 10)
	}
	g.total()
}

// removeBlock takes all of block r out of the counts, and makes it the group.
func (s *state) removeBlock(r uint32) {
	g, b := &s.moving, &s.blocks[r]
	g.reset()
	g.size, g.inner, g.ends, g.side = b.size, b.inner, b.ends, b.side
	for column, count := range s.countsOf(r) {
		if count > 0 {
			g.cells, g.tally[column] = append(g.cells, cell{column, count}), count
		}
	}
	s.addGroup(r, -1)
	s.work += int64(s.stride + 8*len(g.cells) + 40)
}

// addGroup adds the group to the counts of block r, or with a sign of −1 takes it out.
func (s *state) addGroup(r uint32, sign int64) {
	g, b := &s.moving, &s.blocks[r]
	if b.size == 0 {
		s.used = append(s.used, r)
	}
	if sign > 0 { // while a checkpoint is restored, a block may hold both sides
		b.side = g.side
	}
	counts, row, own, shift := s.counts, s.countsOf(r), s.column(r), s.shift&1
	for _, c := range g.cells {
		row[c.column] += sign * c.count
		if other := c.column - s.classes; other >= 0 {
			counts[other>>shift*s.stride+own+(^other&int(shift))] += sign * c.count
		}
	}
	row[own], row[own+int(shift)] = 0, 0
	b.inner += sign * (g.inner + g.tally[own] + int64(shift)*g.tally[own+int(shift)])
	b.ends[0] += sign * g.ends[0]
	b.ends[1] += sign * g.ends[1]
	b.size += sign * g.size
	if b.size == 0 {
		at := slices.Index(s.used, r)
		s.used[at] = s.used[len(s.used)-1]
		s.used = s.used[:len(s.used)-1]
	}
	b.partitions = unknown
}
