package diagnosis

import (
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// distribution counts the nodes or pairs of one graph by a whole number.
type distribution struct {
	name      string
	counts    map[int64]int64
	total     int64 // more than the sum of the counts if some have no value
	estimated bool
}

// grain keeps 12 bits of a value, which bounds a distribution's size whatever the weights.
func grain(value int64) int64 { return 1 << max(bits.Len64(uint64(value))-12, 0) }

func (d *distribution) add(value, count int64) {
	if count > 0 {
		d.counts[value&^(grain(value)-1)] += count
		d.total += count
	}
}

// shaper finds the distributions of one graph after another.
type shaper struct {
	nodes     int // of one snapshot
	bipartite bool
	profile   Profile
}

func (s *shaper) of(g *graph.Graph) (all []distribution) {
	begin := func(name string) *distribution {
		all = append(all, distribution{name: name, counts: make(map[int64]int64)})
		return &all[len(all)-1]
	}
	values := func(name string, values []int64) *distribution {
		d := begin(name)
		for _, value := range values {
			d.add(value, 1)
		}
		return d
	}
	counts := func(name string, c Counts) *distribution {
		d := begin(name)
		for value, pairs := range c.Pairs {
			d.add(int64(value), pairs)
		}
		d.estimated = c.Sources < g.Nodes()
		return d
	}
	if out, in := g.Degrees(); g.Space.Directed {
		values(OutDegree, out)
		values(InDegree, in)
	} else {
		values(Degree, out)
	}
	if g.Space.Multi {
		values(PairWeight, g.Weights).add(1, int64(g.Pairs()-len(g.Weights)))
	}
	s.profile.Reset(g)
	if s.bipartite {
		counts(TwoPaths, s.profile.SharedPartners(false))
	} else {
		counts(SharedPartners, s.profile.SharedPartners(true))
	}
	paths := s.profile.Distances()
	counts(PathLength, paths).total = int64(paths.Sources) * int64(s.nodes-1)
	return all
}

// envelopes takes each graph's distributions, and leaves out a kind that is empty on all.
func envelopes(shapes [][]distribution) (all []Envelope) {
	for kind, observed := range shapes[0] {
		e, pooled := Envelope{Name: observed.name}, make(map[int64]int64)
		for _, shape := range shapes {
			e.Estimated = e.Estimated || shape[kind].estimated
			for value, count := range shape[kind].counts {
				pooled[value] += count
			}
		}
		if len(pooled) == 0 {
			continue
		}
		e.From, e.Cumulative = binsFor(pooled)
		shares := make([][]float64, len(shapes))
		for i, shape := range shapes {
			shares[i] = e.shares(shape[kind])
		}
		bands := bandsOf(shares)
		e.Bands, e.Rest = bands[:len(e.From)], bands[len(e.From)]
		all = append(all, e)
	}
	return all
}

// binsFor returns where each bin starts: at equal steps, or for a long tail at equal ratios.
func binsFor(counts map[int64]int64) (from []float64, longTail bool) {
	const bins = 40
	values := slices.Sorted(maps.Keys(counts))
	var total, below, median int64
	for _, count := range counts {
		total += count
	}
	for _, value := range values {
		median, below = value, below+counts[value]
		if 2*below >= total {
			break
		}
	}
	low, high := values[0], values[len(values)-1]
	if high-low < bins || high < 8*max(median, 1) {
		width := ((high-low)/bins/grain(high) + 1) * grain(high)
		for start := low; start <= high; start += width {
			from = append(from, float64(start))
		}
		return from, false
	}
	first := float64(max(low, 1))
	for i := range bins + 1 {
		from = append(from, math.Round(first*math.Pow(float64(high)/first, float64(i)/bins)))
	}
	return slices.Compact(from), true
}

// shares returns a number for each bin, and then the rest.
func (e *Envelope) shares(d distribution) []float64 {
	counts := make([]int64, len(e.From)+1)
	counts[len(e.From)] = d.total
	for value, count := range d.counts {
		if bin := binOf(e.From, float64(value)); bin >= 0 {
			counts[bin] += count
		}
		counts[len(e.From)] -= count
	}
	for bin := len(e.From) - 2; e.Cumulative && bin >= 0; bin-- {
		counts[bin] += counts[bin+1]
	}
	shares := make([]float64, len(counts))
	for bin, count := range counts {
		shares[bin] = float64(count) / float64(max(d.total, 1))
	}
	return shares
}

// binOf returns the last bin that starts at or before x, or −1.
func binOf(from []float64, x float64) int {
	bin, starts := slices.BinarySearch(from, x)
	if starts {
		return bin
	}
	return bin - 1
}

// outside is how many samples a band leaves out on each side, to cover 95% or as near as it can.
func outside(samples int) int { return max((samples+1)/40-1, 0) }

// bandsOf takes a row of numbers for each graph, and returns a band for each column.
func bandsOf(rows [][]float64) []Band {
	bands, column := make([]Band, len(rows[0])), make([]float64, len(rows)-1)
	for j := range bands {
		for i, row := range rows[1:] {
			column[i] = row[j]
		}
		slices.Sort(column)
		skip := outside(len(column))
		bands[j] = Band{Observed: rows[0][j], Low: column[skip], Median: column[len(column)/2], High: column[len(column)-1-skip]}
	}
	return bands
}
