package measure

// reciprocity is the share of the simplified graph's arcs that are returned.
func reciprocity(v *View) float64 {
	if !v.graph.Space.Directed {
		return 1
	}
	// The two arcs of a mutual pair have two ends fewer once direction is dropped.
	arcs := v.simple().pairs
	returned := 2 * arcs
	for _, d := range v.neighbourCounts() {
		returned -= uint64(d)
	}
	return ratio(float64(returned), float64(arcs))
}
