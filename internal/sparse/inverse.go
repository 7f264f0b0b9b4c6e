package sparse

import (
	"context"
	"math/bits"

	"github.com/graphspace/graphspace/internal/array"
)

// Inversion is a plan to invert a circuit exactly. It takes n² bits of memory.
type Inversion struct {
	Cost float64 // about how many multiplications

	circuit *Circuit
	order   []uint32
	entries []int // in each node's row of the factor's earlier
}

// Inversion always eliminates the node with the fewest neighbours, which keeps
// the factor of a sparse circuit sparse for as long as may be.
func (c *Circuit) Inversion() Inversion {
	n := c.Weights.Rows()
	words := (n + 63) / 64
	sets, degrees := make([]uint64, n*words), make([]int, n)
	set := func(u int) []uint64 { return sets[u*words:][:words] } // u and its neighbours
	for u := range n {
		targets, _ := c.Weights.Row(u)
		set(u)[u/64], degrees[u] = 1<<(u%64), len(targets)
		for _, v := range targets {
			set(u)[v/64] |= 1 << (v % 64)
		}
	}
	plan := Inversion{circuit: c, entries: make([]int, n)}
	for step := range n {
		u := 0
		for v, degree := range degrees {
			if degree < degrees[u] {
				u = v
			}
		}
		plan.order, plan.Cost = append(plan.order, uint32(u)), plan.Cost+3*float64(degrees[u])*float64(step+1)
		star, clique := set(u), degrees[u] == n-step-1
		star[u/64] &^= 1 << (u % 64)
		for i, word := range star {
			for ; word != 0; word &= word - 1 {
				v := i*64 + bits.TrailingZeros64(word)
				plan.entries[v]++
				if clique {
					set(v)[u/64] &^= 1 << (u % 64)
					degrees[v]--
					continue
				}
				own, degree := set(v), -1
				own[u/64] &^= 1 << (u % 64)
				for j := range own {
					own[j] |= star[j]
					degree += bits.OnesCount64(own[j])
				}
				degrees[v] = degree
			}
		}
		degrees[u] = n
	}
	return plan
}

// Packed is the place of entry (u, v) of a symmetric matrix whose lower triangle is stored row by row.
func Packed(u, v int) int { return max(u, v)*(max(u, v)+1)/2 + min(u, v) }

// Inverse returns the packed inverse, in the memory of dst. One node of each
// component that has no ground is grounded. Nothing is ever subtracted (Grassmann,
// Taksar and Heyman 1985), so the smallest entries are as accurate as the largest.
func (p Inversion) Inverse(ctx context.Context, dst []float64) ([]float64, error) {
	n := len(p.order)
	f, err := p.factor(ctx)
	dst, x := array.Resize(dst, Packed(n, 0)), NewBlock(n)
	for first := 0; first < n && err == nil; first, err = first+Width, ctx.Err() {
		nodes := p.order[first:min(first+Width, n)]
		clear(x[first:])
		for l := range nodes {
			x[first+l][l] = 1
		}
		f.substitute(x, first)
		for step := first; step < n; step++ {
			for l, u := range nodes {
				dst[Packed(int(u), int(p.order[step]))] = x[step][l]
			}
		}
	}
	return dst, err
}

// factor eliminates a block of nodes at a time.
func (p Inversion) factor(ctx context.Context) (*factor, error) {
	n, steps := len(p.order), inverted(p.order)
	f := &factor{order: p.order, resistances: make([]float64, n)}
	total, grounds := 0, make([]float64, n)
	for step, u := range p.order {
		total, grounds[step] = total+p.entries[u], p.circuit.Grounds[u]
	}
	// Each row grows in the memory that the plan sets aside for it.
	targets, shares := make([][]uint32, n), make([][]float64, n)
	f.earlier = empty(n, n, total)
	for step, first := 0, 0; step < n; step++ {
		targets[step], shares[step] = f.earlier.Targets[first:first], f.earlier.Values[first:first]
		first += p.entries[p.order[step]]
	}
	// Before the block, weights are those of its edges when the other end went; from it on, those that it has now.
	weights, conductances := NewBlock(n), make([]float64, n)
	for first := 0; first < n; first += Width {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		end := min(first+Width, n)
		clear(weights[:first])
		for step := first; step < end; step++ {
			for i, k := range targets[step] {
				weights[k][step-first] = shares[step][i] * conductances[k]
			}
		}
		for step := first; step < n; step++ {
			combine(&weights[step], targets[step], shares[step], weights)
		}
		for l, u := range p.order[first:end] {
			neighbours, values := p.circuit.Weights.Row(int(u))
			for i, v := range neighbours {
				weights[steps[v]][l] += values[i]
			}
		}
		for k := first; k < end; k++ {
			l := k - first
			conductances[k] = grounds[k]
			for step := k + 1; step < n; step++ {
				conductances[k] += weights[step][l]
			}
			f.resistances[k] = reciprocal(conductances[k])
			for step := k + 1; step < n; step++ {
				share := weights[step][l] * f.resistances[k]
				if share == 0 {
					continue
				}
				targets[step], shares[step] = append(targets[step], uint32(k)), append(shares[step], share)
				grounds[step] += share * grounds[k]
				for next := k + 1; next < end; next++ {
					weights[step][next-first] += share * weights[next][l]
				}
			}
		}
	}
	for step := range n { // shares that underflow leave gaps to close
		f.earlier.Targets, f.earlier.Values = append(f.earlier.Targets, targets[step]...), append(f.earlier.Values, shares[step]...)
		f.earlier.endRow()
	}
	f.later = f.earlier.Transpose()
	return f, nil
}
