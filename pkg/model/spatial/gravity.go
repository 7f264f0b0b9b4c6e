package spatial

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// The ways in which a gravity model's flows fade with the distance d.
const (
	Power       = "power"       // d^−β
	Exponential = "exponential" // exp(−βd)
	Binned      = "binned"      // a level for each range of distances
)

// maxBins bounds the bins of a model file.
const maxBins = 1000

// Gravity gives the pair (u, v) the rate exp(Intercept)·out(u)·in(v)·deterrence(d).
// Among multigraphs that is the mean of its edges, and among simple graphs the odds
// of an edge. Out and in are factors of their own, or powers of the masses.
type Gravity struct {
	Deterrence string  `json:"deterrence"` // Power if empty
	Beta       float64 `json:"beta,omitempty"`
	// MinDistance is what shorter distances count as under Power. If it is 0, that
	// is half the least distance above 0.
	MinDistance float64 `json:"min_distance,omitempty"`
	// Bin k has level BinLevels[k], and ends at BinEdges[k]. The last has no end.
	BinEdges  []float64 `json:"bin_edges,omitempty"`
	BinLevels []float64 `json:"bin_levels,omitempty"`

	Intercept float64 `json:"intercept,omitempty"`
	// Exponents are those of the origin's mass and the destination's, or 1 if nil. An
	// undirected model has one, or one for each side.
	Exponents []float64 `json:"exponents,omitempty"`
	// Edges, unless 0, is what every multigraph has. They fall in proportion to the rates.
	Edges int64 `json:"edges,omitempty"`
	// Fit is nil unless the model was fitted. It does not change the law.
	Fit *GravityFit `json:"fit,omitempty"`

	Masses     []float64 `json:"masses,omitempty"`
	Factors    []float64 `json:"factors,omitempty"` // if undirected
	OutFactors []float64 `json:"out_factors,omitempty"`
	InFactors  []float64 `json:"in_factors,omitempty"`
	Places
}

// GravityFit is how well a gravity model fitted its graph.
type GravityFit struct {
	Deviance float64 `json:"deviance"`
	// SharedFlow is the common part of commuters: Σ min(observed, expected) / Σ observed.
	SharedFlow float64 `json:"shared_flow"`
	Free       int     `json:"free"`
	BetaError  float64 `json:"beta_error,omitempty"`
	// BetaBias is β less its estimate given the strengths, and ConditionalLevels are the bins' levels given them.
	BetaBias          float64   `json:"beta_bias,omitempty"`
	ConditionalLevels []float64 `json:"conditional_levels,omitempty"`
	InterceptError    float64   `json:"intercept_error,omitempty"`
	ExponentErrors    []float64 `json:"exponent_errors,omitempty"`
	// Pull is found in model files of an earlier release, and is not used.
	Pull float64 `json:"pull,omitempty"`
}

func deterrenceNamed(name string) (string, error) {
	name = cmp.Or(strings.ToLower(name), Power)
	if name != Power && name != Exponential && name != Binned {
		return "", graph.Invalidf("unknown deterrence %q; choose from %s, %s, %s", name, Power, Exponential, Binned)
	}
	return name, nil
}

// exponentsIn is how many exponents the masses have.
func exponentsIn(f ensemble.Frame) int {
	if f.Space.Directed || f.Sides != nil {
		return 2
	}
	return 1
}

// Check implements ensemble.Estimate.
func (m *Gravity) Check(f ensemble.Frame) error {
	numbers := slices.Concat([]float64{m.Beta, m.Intercept, m.MinDistance}, m.Exponents)
	if outside(numbers, -math.MaxFloat64, math.MaxFloat64) >= 0 || m.MinDistance < 0 {
		return graph.Invalidf(`"beta", "intercept", "exponents" and "min_distance" must be finite, and the last 0 or more`)
	}
	if m.Fit != nil && m.Fit.ExponentErrors != nil && len(m.Fit.ExponentErrors) != len(m.Exponents) {
		return graph.Invalidf(`"fit" has %d "exponent_errors" for %d exponents; leave "fit" out`, len(m.Fit.ExponentErrors), len(m.Exponents))
	}
	if m.Fit != nil && m.Fit.ConditionalLevels != nil {
		if err := checkList("conditional_levels", m.Fit.ConditionalLevels, len(m.BinLevels), 0, math.MaxFloat64); err != nil {
			return err
		}
	}
	return cmp.Or(m.checkDeterrence(), m.checkSizes(f), checkEdges(f.Space, m.Edges), m.check(f))
}

func (m *Gravity) checkDeterrence() error {
	switch name, err := deterrenceNamed(m.Deterrence); {
	case err != nil:
		return err
	case name != Power && m.MinDistance != 0:
		return graph.Invalidf(`"min_distance" is only for the deterrence %s`, Power)
	case name != Binned && m.BinEdges == nil && m.BinLevels == nil:
		return nil
	case name != Binned || m.Beta != 0:
		return graph.Invalidf(`the deterrence %s has "bin_edges" and "bin_levels", and the others have "beta"`, Binned)
	case len(m.BinEdges) >= maxBins || !slices.IsSorted(m.BinEdges) || outside(m.BinEdges, 0, math.MaxFloat64) >= 0:
		return graph.Invalidf(`"bin_edges" must be distances in rising order, and fewer than %d`, maxBins)
	}
	return checkList("bin_levels", m.BinLevels, len(m.BinEdges)+1, 0, math.MaxFloat64)
}

func (m *Gravity) checkSizes(f ensemble.Frame) error {
	factors := func(key string, values []float64) error { return checkList(key, values, f.Nodes, 0, math.MaxFloat64) }
	byMass, byFactor, byEnd := m.Masses != nil || m.Exponents != nil, m.Factors != nil, m.OutFactors != nil || m.InFactors != nil
	switch {
	case byMass && m.Exponents != nil && len(m.Exponents) != exponentsIn(f):
		return graph.Invalidf(`"exponents" has %d entries, and in this space needs %d`, len(m.Exponents), exponentsIn(f))
	case byMass && !byFactor && !byEnd:
		return checkMasses(m.Masses, f.Nodes)
	case byFactor && !byMass && !byEnd && !f.Space.Directed:
		return factors("factors", m.Factors)
	case byEnd && !byMass && !byFactor && f.Space.Directed:
		return cmp.Or(factors("out_factors", m.OutFactors), factors("in_factors", m.InFactors))
	}
	return graph.Invalidf(`gravity needs either "masses", or else "out_factors" and "in_factors" if it is directed and "factors" if not`)
}

// Build implements ensemble.Estimate.
func (m *Gravity) Build(f ensemble.Frame) (ensemble.Model, error) { return m.field(f) }

func (m *Gravity) field(f ensemble.Frame) (*field, error) {
	g := newGeometry(&m.Places, f)
	return newField(m.rates(g), m.Edges)
}

func (m *Gravity) rates(g *geometry) *rates {
	f, out, in := g.frame, m.OutFactors, m.InFactors
	if m.Masses != nil {
		out, in = m.powers(f, 0), m.powers(f, 1)
	} else if !f.Space.Directed {
		out, in = m.Factors, m.Factors
	}
	return newRates(g, linkFor(f.Space, m.Edges, logistic), m.fading(g), g.bySlot(out), g.bySlot(in))
}

// exponentOf says which exponent a node has at the origin (end 0) or the destination.
func exponentOf(f ensemble.Frame, node uint32, end int) int {
	switch {
	case f.Space.Directed:
		return end
	case f.Sides != nil:
		return int(f.Sides[node])
	}
	return 0
}

func (m *Gravity) powers(f ensemble.Frame, end int) []float64 {
	powers := slices.Clone(m.Masses)
	for u, mass := range powers {
		if mass > 0 && m.Exponents != nil {
			powers[u] = math.Pow(mass, m.Exponents[exponentOf(f, uint32(u), end)])
		}
	}
	return powers
}

func (m *Gravity) fading(g *geometry) fading {
	intercept, beta, floor := m.Intercept, m.Beta, m.MinDistance
	switch name, _ := deterrenceNamed(m.Deterrence); name {
	case Exponential:
		return fading{at: func(d float64) float64 { return math.Exp(intercept - beta*d) }}
	case Binned:
		edges, levels, scale := m.BinEdges, m.BinLevels, math.Exp(intercept)
		return fading{func(d float64) float64 { return scale * levels[binOf(edges, d)] }, edges}
	}
	if floor == 0 {
		floor = minDistance(g)
	}
	return fading{at: func(d float64) float64 { return math.Exp(intercept - beta*math.Log(max(d, floor))) }}
}

func binOf(edges []float64, d float64) int {
	bin, _ := slices.BinarySearch(edges, d)
	return bin
}

func minDistance(g *geometry) float64 {
	if key := g.closest(); key < math.Inf(1) {
		return g.distance(key) / 2
	}
	return 1
}

// Parameters implements ensemble.Estimate.
func (m *Gravity) Parameters() (parameters []ensemble.Parameter) {
	add := func(name string, value, standardError float64) {
		parameters = append(parameters, ensemble.Parameter{Name: name, Value: value, StandardError: standardError})
	}
	fit := cmp.Or(m.Fit, new(GravityFit))
	if m.BinLevels == nil {
		add("beta", m.Beta, fit.BetaError)
	} else {
		add("bins", float64(len(m.BinLevels)), 0)
	}
	if fit.BetaBias != 0 {
		add("beta_corrected", m.Beta-fit.BetaBias, fit.BetaError)
	}
	if m.Masses != nil {
		add("intercept", m.Intercept, fit.InterceptError)
	}
	names, errors := []string{"origin_exponent", "destination_exponent"}, append(slices.Clone(fit.ExponentErrors), 0, 0)
	if len(m.Exponents) == 1 {
		names[0] = "mass_exponent"
	}
	for i, exponent := range m.Exponents {
		add(names[i], exponent, errors[i])
	}
	if m.Fit != nil {
		add("deviance", fit.Deviance, 0)
		add("shared_flow", fit.SharedFlow, 0)
	}
	return parameters
}

// Traits implements ensemble.Estimate.
func (m *Gravity) Traits(f ensemble.Frame) ensemble.Traits {
	t := edgeTraits(m.Edges, func() (*field, error) { return m.field(f) })
	name, _ := deterrenceNamed(m.Deterrence)
	law, coincident := "Flows fade as a power of distance, d^−β", "That counts as half the least distance above 0."
	switch {
	case name == Exponential:
		law, coincident = "Flows fade as exp(−βd)", "Their flows do not fade."
	case name == Binned:
		law, coincident = "Flows fade in steps, with a level for each range of distances", "Their pairs are in the first range."
	case m.MinDistance > 0:
		coincident = fmt.Sprintf("That counts as %.4g.", m.MinDistance)
	}
	sizes := "a factor for each node"
	if m.Masses != nil {
		sizes = "powers of the masses"
	} else if m.Fit != nil {
		sizes = "factors that keep each node's strength on average"
	}
	t.Rules = slices.Concat([]string{fmt.Sprintf("%s, and grow with %s; `deterrence` and `mass` change that in a fit.", law, sizes)},
		m.rules(f, coincident),
		masslessRule(m.Masses, "The model gives those no flow: any that they have is left out of a fit, and counts against the model."))
	if !f.Space.Multi {
		t.Rules = append(t.Rules, "The graph is simple, so a pair's flow is taken as the odds of its one edge.")
	}
	if m.Fit != nil {
		t.Free = m.Fit.Free
	}
	if m.Fit != nil && math.Abs(m.Fit.BetaBias) > m.Fit.BetaError {
		t.Rules = append(t.Rules, "With so few edges to a node, the factors bias beta by more than its standard error; beta_corrected is free of that.")
	}
	if m.Fit != nil && m.Masses == nil {
		t.Matched = []string{"degree-variance", "max-degree", "degree-centralisation"}
	}
	return t
}
