// Package kmeans divides directions into clusters, by spherical k-means.
package kmeans

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/sparse"
)

// Clustering is a partition of points.
type Clustering struct {
	Labels []uint32
	Cost   float64 // the sum of squared distances to the centres
	// Silhouette is the mean of 1 − a/b, with a the distance to the nearest
	// centre and b to the next. It is near 1 if the clusters are far apart.
	Silhouette float64
}

// flatLimit is the most clusters that are sought at once.
const flatLimit = 256

// Cluster divides the points, of which there are k or more, into exactly k clusters,
// none of them empty. If the context ends, the clusters are poor.
func Cluster(ctx context.Context, points []Point, k int, rng *random.Stream) Clustering {
	if k > flatLimit {
		return nested(ctx, points, k, rng)
	}
	sample := points
	if size := max(2000, 50*k); len(points) > size {
		sample = make([]Point, size)
		for i, u := range new(random.Subsets).Draw(rng, size, uint64(len(points))) {
			sample[i] = points[u]
		}
	}
	var best []Point
	least := math.Inf(1)
	for try := range min(max(60/k, 1), 6) {
		// Lloyd's steps cannot move a centre to a cluster that has none. Seeding too
		// many and merging them seldom misses one; seeding k does better on overlaps.
		centres := seedCentres(sample, min(k*(3-try%2*2), len(sample)), rng)
		centres = mergeCentres(centres, lloyd(ctx, sample, centres, 4).Labels, k)
		if cost := lloyd(ctx, sample, centres, 30).Cost; cost < least {
			best, least = centres, cost
		}
	}
	return lloyd(ctx, points, best, 8)
}

// nested finds a few clusters, and shares the k among them by their sizes.
func nested(ctx context.Context, points []Point, k int, rng *random.Stream) Clustering {
	const parts = 16
	c := Clustering{Labels: make([]uint32, len(points))}
	first, spareClusters, sparePoints := 0, k-parts, len(points)-parts
	for _, members := range sparse.Members(Cluster(ctx, points, parts, rng).Labels, parts) {
		own := make([]Point, len(members))
		for i, u := range members {
			own[i] = points[u]
		}
		extra := spareClusters * (len(own) - 1) / max(sparePoints, 1)
		part := Cluster(ctx, own, 1+extra, rng)
		for i, u := range members {
			c.Labels[u] = uint32(first) + part.Labels[i]
		}
		c.Cost += part.Cost
		first, spareClusters, sparePoints = first+1+extra, spareClusters-extra, sparePoints-len(own)+1
	}
	return c
}

// seedCentres is k-means++: each is drawn by its squared distance from those before.
func seedCentres(points []Point, k int, rng *random.Stream) (centres []Point) {
	gaps := slices.Repeat([]float64{math.Inf(1)}, len(points))
	for next := int(rng.Below(uint64(len(points)))); len(centres) < k; {
		centres = append(centres, slices.Clone(points[next]))
		var total float64
		for u, point := range points {
			gaps[u] = min(gaps[u], squaredDistance(point.dot(points[next])))
			total += gaps[u]
		}
		total *= rng.Float64()
		for next = 0; next < len(points)-1 && total > gaps[next]; next++ {
			total -= gaps[next]
		}
	}
	return centres
}

// mergeCentres joins the two clusters whose union costs least (Ward), until k are left.
func mergeCentres(centres []Point, labels []uint32, k int) []Point {
	sizes, costs := make([]float64, len(centres)), make([][]float64, len(centres))
	for _, label := range labels {
		sizes[label]++
	}
	cost := func(r, s int) float64 {
		if sizes[r] == 0 || sizes[s] == 0 {
			return math.Inf(1)
		}
		return squaredDistance(centres[r].dot(centres[s])) * sizes[r] * sizes[s] / (sizes[r] + sizes[s])
	}
	for r := range costs {
		for s := range r {
			costs[r] = append(costs[r], cost(r, s))
		}
	}
	for range len(centres) - k {
		kept, gone := 1, 0
		for r, row := range costs {
			for s, c := range row {
				if c < costs[kept][gone] {
					kept, gone = r, s
				}
			}
		}
		centres[kept].add(centres[gone], float32(sizes[gone]/sizes[kept]))
		centres[kept].normalise()
		sizes[kept] += sizes[gone]
		sizes[gone], centres[gone] = 0, nil
		for s := range centres {
			for _, r := range [2]int{kept, gone} {
				if r != s {
					costs[max(r, s)][min(r, s)] = cost(r, s)
				}
			}
		}
	}
	return slices.DeleteFunc(centres, func(centre Point) bool { return centre == nil })
}

// Step assigns the points to their nearest centres, and turns each centre to the mean of its points.
func Step(points, centres []Point) Clustering {
	c := Clustering{Labels: make([]uint32, len(points))}
	for u, point := range points {
		label, first, second := point.Nearest(centres)
		c.Labels[u], c.Cost = label, c.Cost+squaredDistance(first)
		if second < 1 {
			c.Silhouette += (1 - math.Sqrt(squaredDistance(first)/squaredDistance(second))) / float64(len(points))
		}
	}
	for _, centre := range centres {
		clear(centre)
	}
	for u, point := range points {
		centres[c.Labels[u]].add(point, 1)
	}
	for _, centre := range centres {
		centre.normalise()
	}
	return c
}

// lloyd takes so many steps at most, and leaves no cluster empty.
func lloyd(ctx context.Context, points, centres []Point, steps int) Clustering {
	c := Clustering{Cost: math.Inf(1)}
	for before := c.Cost; steps > 0; steps, before = steps-1, c.Cost {
		c = Step(points, centres)
		fillEmpty(points, centres, c.Labels)
		if c.Cost >= before*(1-1e-4) || ctx.Err() != nil {
			break
		}
	}
	return c
}

// fillEmpty gives each empty cluster the point farthest from its centre that can be spared.
func fillEmpty(points, centres []Point, labels []uint32) {
	sizes := make([]int, len(centres))
	for _, label := range labels {
		sizes[label]++
	}
	for r := range sizes {
		if sizes[r] > 0 {
			continue
		}
		far, least := 0, float32(2)
		for u, label := range labels {
			if cosine := points[u].dot(centres[label]); sizes[label] > 1 && cosine < least {
				far, least = u, cosine
			}
		}
		sizes[labels[far]]--
		labels[far], sizes[r] = uint32(r), 1
		copy(centres[r], points[far])
	}
}
