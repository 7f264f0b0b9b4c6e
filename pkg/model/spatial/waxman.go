package spatial

import (
	"cmp"
	"math"
	"slices"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// NoDecay is the α of a Waxman model in which distance does not matter.
const NoDecay = 1e12

// Waxman gives a pair at distance d the rate β·exp(−d/(αL)). Among simple graphs
// that is its chance of an edge, or 1 if it is more. Among multigraphs it is the
// mean of its edges.
type Waxman struct {
	Alpha float64 `json:"alpha"`
	Beta  float64 `json:"beta"`
	// Length is L. If it is 0, L is the largest distance of a pair that can hold an edge.
	Length float64 `json:"length,omitempty"`
	// Edges, unless 0, is what every multigraph has. They fall in proportion to the rates.
	Edges      int64   `json:"edges,omitempty"`
	AlphaError float64 `json:"alpha_error,omitempty"`
	BetaError  float64 `json:"beta_error,omitempty"`
	Places
}

// Check implements ensemble.Estimate.
func (w *Waxman) Check(f ensemble.Frame) error {
	switch {
	case !(w.Alpha > 0 && w.Beta > 0) || math.IsInf(max(w.Alpha, w.Beta), 0):
		return graph.Invalidf(`waxman needs "alpha" and "beta" above 0, not %g and %g`, w.Alpha, w.Beta)
	case outside([]float64{w.Length, w.AlphaError, w.BetaError}, 0, math.MaxFloat64) >= 0:
		return graph.Invalidf(`"length" and the standard errors cannot be negative`)
	}
	return cmp.Or(checkEdges(f.Space, w.Edges), w.check(f))
}

// Build implements ensemble.Estimate.
func (w *Waxman) Build(f ensemble.Frame) (ensemble.Model, error) { return w.field(f) }

func (w *Waxman) field(f ensemble.Frame) (*field, error) {
	g := newGeometry(&w.Places, f)
	length, alpha, beta := w.Length, w.Alpha, w.Beta
	if length == 0 {
		length = cmp.Or(g.distance(g.farthest()), 1)
	}
	decay := fading{at: func(d float64) float64 { return beta * math.Exp(-d/length/alpha) }}
	ones := slices.Repeat([]float64{1}, f.Nodes)
	return newField(newRates(g, linkFor(f.Space, w.Edges, capped), decay, ones, ones), w.Edges)
}

// Parameters implements ensemble.Estimate.
func (w *Waxman) Parameters() []ensemble.Parameter {
	parameters := []ensemble.Parameter{
		{Name: "alpha", Value: w.Alpha, StandardError: w.AlphaError}, {Name: "beta", Value: w.Beta, StandardError: w.BetaError},
	}
	if w.Length > 0 {
		parameters = append(parameters, ensemble.Parameter{Name: "length", Value: w.Length})
	}
	return parameters
}

// Traits implements ensemble.Estimate.
func (w *Waxman) Traits(f ensemble.Frame) ensemble.Traits {
	t := edgeTraits(w.Edges, func() (*field, error) { return w.field(f) })
	t.Free, t.Rules = 2, w.rules(f, "Their pairs have the full rate, β.")
	if w.Alpha >= NoDecay {
		t.Rules = append(t.Rules, "Edges do not fade with distance here, so α is at its limit and all pairs are alike.")
	}
	if w.Beta > 1 && !f.Space.Multi {
		t.Rules = append(t.Rules, "β is above 1, so a pair that is near enough for a rate of 1 or more always has an edge.")
	}
	return t
}

// Correction implements ensemble.Correctable. Up to a constant, the gradient in ln β sums a
// weight over the edges, and that in α the weight times the distance. The weight is 1 in a
// multigraph. In a simple graph it is 1 over the chance that the pair has no edge.
func (w *Waxman) Correction(_ ensemble.Frame, built ensemble.Model, _ bool) ensemble.Correction {
	f := built.(*field)
	score := func(dst []float64, g *graph.Graph) []float64 {
		var weights, distances float64
		for e := range g.All() {
			if !f.possible(e.From, e.To) {
				continue
			}
			key, weight := f.key(f.slot[e.From], f.slot[e.To]), float64(e.Weight)
			if f.link.simple() {
				chance := f.curve.at(key)
				if chance >= 1 { // every sample has this edge
					continue
				}
				weight = 1 / (1 - chance)
			}
			weights, distances = weights+weight, distances+weight*f.distance(key)
		}
		return append(dst, weights, distances)
	}
	return ensemble.Correction{Scores: 2, NewScore: func() ensemble.Score { return score }}
}

// Regressed implements ensemble.Correctable.
func (w *Waxman) Regressed() []float64 { return []float64{w.Alpha, w.Beta} }
