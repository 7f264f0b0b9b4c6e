package measure

// fourCycles counts the cycles of length 4, with or without chords.
func fourCycles(v *View) float64 {
	if v.nearlyComplete() {
		return float64(v.fourCyclesFromGaps())
	}
	return float64(v.ranked().countFourCycles())
}

// countFourCycles finds each as two paths from its highest node to the opposite one.
// Nodes enter their lower neighbours' rooms from the lowest up, so a row with its
// room holds just the nodes below the current top.
func (s *skeleton) countFourCycles() uint64 {
	s.emptyRooms()
	s.paths = zeroed(s.paths, len(s.starts))
	paths, links := s.paths, s.links
	var cycles uint64
	for top := range s.starts {
		walked := 0
		for _, middle := range s.lower(top) {
			row := s.filledRow(middle.node())
			walked += len(row)
			for _, l := range row {
				cycles += uint64(paths[l.node()])
				paths[l.node()]++
			}
		}
		// Clearing in bulk is many times faster per entry than walking again.
		bulk := top <= 32*walked
		if bulk {
			clear(paths[:top])
		}
		for _, middle := range s.lower(top) {
			if !bulk {
				for _, l := range s.filledRow(middle.node()) {
					paths[l.node()] = 0
				}
			}
			room := &s.rooms[middle.node()]
			links[room.end] = linkTo(uint32(top), 0)
			room.end++
		}
	}
	return cycles
}

func (s *skeleton) filledRow(u uint32) []link { return s.links[s.starts[u]:s.rooms[u].end] }
