package blocks

import (
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/kmeans"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/sparse"
)

// inferSpectral is regularised spectral clustering (Qin and Rohe 2013): k-means on
// the directions of the nodes in the leading singular vectors. Values count by
// magnitude, so blocks that avoid themselves are found too. Directions ignore
// degrees, so the blocks are the same with and without degree correction.
func inferSpectral(ctx context.Context, p Problem) (Partition, error) {
	rng := random.For(p.Seed, random.Fitting, 0)
	undirected := sparse.Undirected(p.Graph)
	if p.Graph.Space.Loops {
		undirected = undirected.OffDiagonal()
	}
	if p.Sides != nil {
		return spectralSides(ctx, p, undirected, &rng)
	}
	e, err := embedSpectrally(ctx, undirected, true, p.Count, p.Threads, &rng)
	if err != nil {
		return Partition{}, err
	}
	points := e.points(e.right)
	if p.Graph.Space.Directed {
		// Ignoring direction halves the noise, but hides blocks that differ only in it.
		directed, err := embedSpectrally(ctx, sparse.Arcs(p.Graph).OffDiagonal(), false, p.Count, p.Threads, &rng)
		if err != nil {
			return Partition{}, err
		}
		if directed.clearerThan(e, p.Count) {
			e, points = directed, directed.points(directed.left, directed.right)
		}
	}
	return Partition{clusterDirections(ctx, points, e.dimensions(p.Count), &rng).Labels, e.scores()}, ctx.Err()
}

// spectralSides clusters each side of a bipartite graph by its own singular vectors.
func spectralSides(ctx context.Context, p Problem, undirected *sparse.Matrix, rng *random.Stream) (Partition, error) {
	sides := sparse.Members(p.Sides, 2)
	e, err := embedSpectrally(ctx, undirected.Sub(sides[0], sides[1]), false, p.Count/2, p.Threads, rng)
	if err != nil {
		return Partition{}, err
	}
	points := [2][]kmeans.Point{e.points(e.left), e.points(e.right)}
	var found [2]kmeans.Clustering
	if p.Count > 0 {
		found = shareClusters(ctx, points, p.Count, rng)
	} else {
		for side := range found {
			found[side] = clusterAtLeast(ctx, points[side], e.dimensions(0), rng)
		}
	}
	blocks := make([]uint32, len(p.Sides))
	for side, members := range sides {
		for i, u := range members {
			blocks[u] = 2*found[side].Labels[i] + uint32(side)
		}
	}
	return Partition{blocks, e.scores()}, ctx.Err()
}

// unevenSides is how far from equal numbers of blocks on the two sides the search goes.
const unevenSides = 4

// clusterAtLeast finds as many clusters as the rank, or more if they are plainly
// apart: the rank is only the smaller of the two sides' numbers of blocks.
func clusterAtLeast(ctx context.Context, points []kmeans.Point, rank int, rng *random.Stream) kmeans.Clustering {
	best := clusterDirections(ctx, points, rank, rng)
	for k := rank + 1; rank > 1 && k <= min(rank+unevenSides, len(points)/4); k++ {
		if c := clusterDirections(ctx, points, k, rng); c.Silhouette > max(best.Silhouette+0.02, 0.75) {
			best = c
		}
	}
	return best
}

// shareClusters divides count clusters between the sides at the least cost.
func shareClusters(ctx context.Context, points [2][]kmeans.Point, count int, rng *random.Stream) (best [2]kmeans.Clustering) {
	fewest, most := max(1, count-len(points[1])), min(count-1, len(points[0]))
	even := min(max(count/2, fewest), most)
	least := math.Inf(1)
	for k := max(even-unevenSides/2, fewest); k <= min(even+(unevenSides+count%2*2)/2, most); k++ {
		first, second := clusterDirections(ctx, points[0], k, rng), clusterDirections(ctx, points[1], count-k, rng)
		// The likelihood of round Gaussian clusters, with a spread for each side.
		cost := math.Log(first.Cost/float64(len(points[0]))+1e-9) + math.Log(second.Cost/float64(len(points[1]))+1e-9)
		if cost < least {
			best, least = [2]kmeans.Clustering{first, second}, cost
		}
	}
	return best
}

// clusterDirections is k-means on unit vectors. A node at the origin, such as an
// isolated one, has no direction, and joins the largest cluster if it can be spared.
func clusterDirections(ctx context.Context, points []kmeans.Point, k int, rng *random.Stream) kmeans.Clustering {
	atOrigin := func(point kmeans.Point) bool {
		return !slices.ContainsFunc(point, func(x kmeans.Vector) bool { return x != kmeans.Vector{} })
	}
	placed := slices.DeleteFunc(slices.Clone(points), atOrigin)
	if len(placed) < k || len(placed) == len(points) {
		return kmeans.Cluster(ctx, points, k, rng)
	}
	c := kmeans.Cluster(ctx, placed, k, rng)
	sizes := make([]int, k)
	for _, label := range c.Labels {
		sizes[label]++
	}
	rest := c.Labels
	c.Labels = slices.Repeat([]uint32{uint32(slices.Index(sizes, slices.Max(sizes)))}, len(points))
	for u, point := range points {
		if !atOrigin(point) {
			c.Labels[u], rest = rest[0], rest[1:]
		}
	}
	return c
}
