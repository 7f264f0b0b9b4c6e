package diagnosis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

const listedMisfits = 10

// Misfits is the pairs that the model fits worst in one direction, the worst first.
type Misfits struct {
	Pairs []Misfit
	// Tied counts further pairs that fit just as badly as the last. Of those, the
	// pairs with the lowest degrees are listed for a surplus, and the highest for a deficit.
	Tied  int
	Exact bool // Expected comes from the law of the pair, and not from the samples
}

// Misfit is a pair of nodes of the stacked graph, with its edges and the model's mean.
type Misfit struct {
	From, To uint32
	Observed int64
	Expected float64
}

// ranked is a pair with what it is ranked by: the higher, the worse.
type ranked struct {
	Misfit
	deviance, tie float64
}

// shortlist keeps the worst pairs that it is offered, in whatever order they come.
type shortlist struct {
	worst []ranked
	tied  int
}

func (s *shortlist) offer(r ranked) {
	if len(s.worst) == listedMisfits && r.deviance < s.worst[listedMisfits-1].deviance {
		return
	}
	at, _ := slices.BinarySearchFunc(s.worst, r, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.deviance, a.deviance), cmp.Compare(b.tie, a.tie), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	s.worst = slices.Insert(s.worst, at, r)
	if len(s.worst) > listedMisfits {
		s.tied++
		if s.worst[listedMisfits].deviance < s.worst[listedMisfits-1].deviance {
			s.tied = 0
		}
		s.worst = s.worst[:listedMisfits]
	}
}

func (s *shortlist) misfits(exact bool) *Misfits {
	m := &Misfits{Tied: s.tied, Exact: exact}
	for _, r := range s.worst {
		m.Pairs = append(m.Pairs, r.Misfit)
	}
	return m
}

// deviance is the log-likelihood that a pair loses by having this mean rather than
// its own count: under Poisson's law in a multigraph, and Bernoulli's otherwise.
func deviance(edges, mean float64, multi bool) float64 {
	switch {
	case !multi:
		return -math.Log(1 - math.Abs(edges-min(mean, 1)))
	case edges == 0:
		return mean
	}
	return edges*math.Log(edges/mean) - edges + mean
}

// misfits looks at the pairs that the graph has, and at those that its samples keep
// drawing. A deficit counts only where the model expects half an edge or more, so the
// samples are all but sure to show it.
func misfits(ctx context.Context, m model.Model, graphs []*graph.Graph) (surplus, deficit *Misfits, err error) {
	g, samples := graphs[0], float64(len(graphs)-1)
	solved, exact := m.(model.Solved)
	out, in := g.Degrees()
	var over, under shortlist
	judge := func(u, v uint32, edges, drawn int64) {
		// Where no sample has the pair, more edges must still rank as worse.
		mean, guess := float64(drawn)/samples, (float64(drawn)+0.5)/(samples+1)
		if exact {
			mean = solved.PairLaw(u, v).Mean()
			guess = mean
		}
		r := ranked{Misfit{u, v, edges, mean}, deviance(float64(edges), guess, g.Space.Multi), float64(out[u]) * float64(in[v])}
		if gap := float64(edges) - mean; gap >= 0.5 {
			r.tie = -r.tie
			over.offer(r)
		} else if gap <= -0.5 {
			under.offer(r)
		}
	}
	drawn := make([]int64, g.Nodes())
	for u := range uint32(g.Nodes()) {
		if u%256 == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		for _, h := range graphs[1:] {
			for i := h.Offsets[u]; i < h.Offsets[u+1]; i++ {
				drawn[h.Targets[i]] += h.Weight(i)
			}
		}
		for i := g.Offsets[u]; i < g.Offsets[u+1]; i++ {
			v := g.Targets[i]
			judge(u, v, g.Weight(i), drawn[v])
			drawn[v] = 0
		}
		for _, h := range graphs[1:] {
			for _, v := range h.Row(int(u)) {
				if float64(drawn[v]) > samples/10 {
					judge(u, v, 0, drawn[v])
				}
				drawn[v] = 0
			}
		}
	}
	return over.misfits(exact), under.misfits(exact), nil
}
