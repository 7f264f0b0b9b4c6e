package spatial

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

// ring is the pairs at one distance, as a share of the largest, and the edges on them.
type ring struct{ x, pairs, edges float64 }

// rings sorts the pairs by distance. Among many nodes, keys that agree to a
// thousandth are taken at their mean, which moves an estimate by about 10^-7 of itself.
func rings(ctx context.Context, g *geometry, observed *graph.Graph, threads int) ([]ring, error) {
	const shift = 52 - 10
	var all []ring // x is the sum of the keys, until the end
	var index func(key float64) int
	ways, top := 1.0, g.farthest()
	if g.mirrored() {
		ways = 2
	}
	var err error
	if g.pairs < 1<<15 {
		var keys []float64
		err = g.sweep(ctx, 1, nil, func(int) visitor { return func(_, _ uint32, strip []float64) { keys = append(keys, strip...) } })
		slices.Sort(keys)
		all = make([]ring, len(keys))
		index = func(key float64) int { at, _ := slices.BinarySearch(keys, key); return at }
		for i, at := 0, 0; i < len(keys); i++ {
			if keys[i] != keys[at] {
				at = i
			}
			all[at].x, all[at].pairs = all[at].x+keys[i], all[at].pairs+1
		}
	} else {
		// They reach down to the closest pair, since one remote node can be any way off.
		octaves := int(min(math.Log2(top/g.closest())+2, 200))
		all = make([]ring, octaves<<(52-shift))
		last, topBits := uint64(len(all)-1), math.Float64bits(top)
		index = func(key float64) int { return int(min((topBits-math.Float64bits(key))>>shift, last)) }
		parts := make([][][2]float64, g.parts())
		err = g.sweep(ctx, threads, nil, func(part int) visitor {
			sums := make([][2]float64, len(all))
			parts[part] = sums
			return func(_, _ uint32, keys []float64) {
				for _, key := range keys {
					s := &sums[min((topBits-math.Float64bits(key))>>shift, last)]
					s[0], s[1] = s[0]+key, s[1]+1
				}
			}
		})
		for _, sums := range parts {
			for i, s := range sums {
				all[i].x, all[i].pairs = all[i].x+s[0], all[i].pairs+s[1]
			}
		}
	}
	if err != nil {
		return nil, err
	}
	for e := range observed.All() {
		all[index(g.key(g.slot[e.From], g.slot[e.To]))].edges += float64(e.Weight)
	}
	all = slices.DeleteFunc(all, func(r ring) bool { return r.pairs == 0 })
	for i, r := range all {
		all[i].x, all[i].pairs = g.distance(r.x/r.pairs)/g.distance(top), r.pairs*ways
	}
	if all[0].x > all[len(all)-1].x {
		slices.Reverse(all)
	}
	return all, nil
}
