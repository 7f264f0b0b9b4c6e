package blocks

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/graphspace/graphspace/internal/kmeans"
	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/internal/sparse"
)

// spectralEmbedding is the leading singular vectors of (D + τ)^−½ A (D + τ)^−½.
//
// With r² the mean excess degree and τ = r² − 1, as many of its values exceed 1/r
// as the Bethe Hessians H(r) and H(−r) have negative eigenvalues, by Sylvester's
// law of inertia. That is the number of detectable blocks (Saade, Krzakala and
// Zdeborová 2014).
type spectralEmbedding struct {
	values      []float64
	left, right []sparse.Block // each vector times its value
	used        int            // the vectors that place the nodes
	signals     int            // the values that stand out from the noise
	noise       float64        // the largest value that noise would give

	bethe   float64      // 1/r
	squares [2][]float64 // the sum of squares of each row, and of each column
}

// spareVectors beyond those wanted speed the iteration, and show where the signals end.
const spareVectors = 4

// embedSpectrally finds count vectors, or if that is 0 all that stand out. It overwrites m.
func embedSpectrally(ctx context.Context, m *sparse.Matrix, symmetric bool, count, threads int, rng *random.Stream) (*spectralEmbedding, error) {
	e := new(spectralEmbedding)
	capWeights(m)
	e.regularise(m)
	transpose := m
	if !symmetric {
		transpose = m.Transpose()
	}
	// The time grows with the square of the width.
	widest := min(max(int(math.Sqrt(1.7e9/float64(max(m.Rows(), m.Columns)))), 32), 256)
	s := sparse.NewSubspace(m, transpose, rng, threads)
	for width := min(max(count+spareVectors, 16), widest); ; width = min(2*width, widest) {
		s.Widen(width)
		for {
			e.values, e.left, e.right = s.Values, s.Left(), s.Right
			e.countSignals()
			e.used = min(e.dimensions(count), len(e.values)-spareVectors)
			level := e.noise
			if count > 0 {
				level = e.values[e.used-1]
			}
			if count == 0 && e.signals > e.used && width < widest {
				break
			}
			if s.Resolved(level) {
				e.scaleRight()
				return e, nil
			}
			if err := s.Refine(ctx); err != nil {
				return nil, err
			}
		}
	}
}

// excessDegree returns the weight on the other pairs at the end of a random edge,
// and on its own pair. Without weights those are r² and 1.
func excessDegree(a *sparse.Matrix) (excess, own float64) {
	var total, rows, columns float64
	for _, w := range a.Values {
		total, own = total+w, own+w*w
	}
	if total == 0 {
		return 0, 1
	}
	for _, d := range a.RowSums() {
		rows += d * d
	}
	for _, d := range columnSums(a) {
		columns += d * d
	}
	return math.Sqrt(max(rows-own, 0)*max(columns-own, 0)) / total, own / total
}

func columnSums(a *sparse.Matrix) []float64 {
	sums := make([]float64, a.Columns)
	for i, w := range a.Values {
		sums[a.Targets[i]] += w
	}
	return sums
}

// capWeights lowers weights that near the edge of the noise's spectrum, since
// each would give a singular vector of its own, and a block of two nodes.
func capWeights(a *sparse.Matrix) {
	if len(a.Values) == 0 || slices.Min(a.Values) == slices.Max(a.Values) {
		return
	}
	median := slices.Sorted(slices.Values(a.Values))[len(a.Values)/2]
	for range 10 {
		excess, own := excessDegree(a)
		most := max(math.Sqrt(excess*own)/2, median)
		if slices.Max(a.Values) < 1.1*most {
			break
		}
		for i, w := range a.Values {
			a.Values[i] = min(w, most)
		}
	}
}

func (e *spectralEmbedding) regularise(a *sparse.Matrix) {
	excess, own := excessDegree(a)
	e.bethe = math.Sqrt(own / max(excess, own))
	tau := max(excess-own, own/2)
	rows, columns := a.RowSums(), columnSums(a)
	e.squares = [2][]float64{make([]float64, len(rows)), make([]float64, len(columns))}
	for u := range rows {
		targets, values := a.Row(u)
		for i, v := range targets {
			w := values[i] / math.Sqrt((rows[u]+tau)*(columns[v]+tau))
			values[i] = w
			e.squares[0][u] += w * w
			e.squares[1][v] += w * w
		}
	}
}

// countSignals finds the last value that exceeds the noise. The Bethe bound takes
// every entry for noise, which is far too much in a dense graph; so the noise is
// also measured, from what the vectors so far leave of each row and column.
func (e *spectralEmbedding) countSignals() {
	rests := [2][]float64{slices.Clone(e.squares[0]), slices.Clone(e.squares[1])}
	var sizes [2]float64
	for side, squares := range e.squares {
		for _, square := range squares {
			if square > 0 {
				sizes[side]++
			}
		}
	}
	// The largest value of the noise varies on the scale n^−⅔ (Tracy and Widom).
	margin := 1 + 1/math.Cbrt(max(sizes[0]*sizes[1], 1))
	e.signals, e.noise = 0, margin*e.bethe
	for i, value := range e.values[:min(len(e.values), int(min(sizes[0], sizes[1])/2))] {
		k := float64(i + 1)
		measured := remainingSpread(rests[0], e.left, i, 1) + remainingSpread(rests[1], e.right, i, value)
		measured *= 1.15 / math.Sqrt((1-k/sizes[0])*(1-k/sizes[1]))
		// Among hubs, the longest rows set the edge.
		measured = max(measured, 0.8*(math.Sqrt(slices.Max(rests[0]))+math.Sqrt(slices.Max(rests[1]))))
		noise := max(margin*min(e.bethe, measured), 1e-5*e.values[0])
		if value > noise {
			e.signals = i + 1
		}
		if i <= e.signals {
			e.noise = noise
		}
	}
}

// remainingSpread takes vector i, scaled, from the sums of squares. It returns the root
// of their mean, each weighted by itself because the noisiest rows set the edge.
func remainingSpread(rest []float64, vectors []sparse.Block, i int, scale float64) float64 {
	var sum, squares float64
	block := vectors[i/sparse.Width]
	for u := range rest {
		x := scale * block[u][i%sparse.Width]
		rest[u] = max(rest[u]-x*x, 0)
		sum, squares = sum+rest[u], squares+rest[u]*rest[u]
	}
	return math.Sqrt(squares / cmp.Or(sum, 1))
}

func (e *spectralEmbedding) scaleRight() {
	for i, block := range e.right {
		for u := range block {
			for l := range sparse.Width {
				block[u][l] *= e.values[i*sparse.Width+l]
			}
			if e.squares[1][u] == 0 {
				clear(block[u][:])
			}
		}
	}
}

// dimensions is the number of blocks: count, or if that is 0 one for each signal.
func (e *spectralEmbedding) dimensions(count int) int { return cmp.Or(count, e.signals, 1) }

// clearerThan reports whether e shows more of the blocks, or as many more plainly.
func (e *spectralEmbedding) clearerThan(other *spectralEmbedding, count int) bool {
	most := cmp.Or(count, math.MaxInt)
	k, rival := min(e.signals, most), min(other.signals, most)
	return k > rival || k == rival && k > 1 && e.values[k-1]/e.noise > other.values[k-1]/other.noise
}

// points returns each node's place in the given vectors, at length 1 or 0.
func (e *spectralEmbedding) points(vectors ...[]sparse.Block) []kmeans.Point {
	const lanes = len(kmeans.Vector{})
	points, coordinates := make([]kmeans.Point, len(vectors[0][0])), make([]float64, e.used*len(vectors))
	// In a component that the vectors miss, all that is left is the iteration's error.
	faint := 1e-4 * e.values[e.used-1] / math.Sqrt(float64(len(points)))
	for u := range points {
		for i := range coordinates {
			coordinates[i] = vectors[i/e.used][i%e.used/sparse.Width][u][i%e.used%sparse.Width]
		}
		points[u] = make(kmeans.Point, (len(coordinates)+lanes-1)/lanes)
		if length := floats.Norm(coordinates, 2); length > faint {
			for i, x := range coordinates {
				points[u][i/lanes][i%lanes] = float32(x / length)
			}
		}
	}
	return points
}

// scores are the last value used and the next, beside the most that noise would give.
func (e *spectralEmbedding) scores() []Score {
	return []Score{{"last-singular-value", e.values[e.used-1]}, {"next-singular-value", e.values[e.used]}, {"noise-edge", e.noise}}
}
