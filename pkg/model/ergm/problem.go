package ergm

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/optimise"
	"github.com/graphspace/graphspace/pkg/graph"
)

// panel is one observed graph, with what is taken as given about it.
type panel struct {
	ties   []graph.Pair // those that the model is to explain
	fixed  []graph.Pair // further ties, which could not be absent
	within []graph.Pair // nil, or the only ties that there could be
}

// problem is one set of coefficients to estimate, from independent panels.
type problem struct {
	*classes
	panels  []panel
	prefix  string // of the coefficients' names
	seed    uint64
	threads int
	refit   bool // it is one of many refits, whose inner samples are noisier than the estimate
	listed  bool // the likelihood is given that no node is isolated

	observed []float64 // what the panels' own ties add to the statistics
	ties     float64
	places   float64 // where a tie could be or not be
}

// solution is an estimate, with what the fit has learnt about sampling from it.
type solution struct {
	theta       []float64
	information *covariance
	jeffreys    []float64     // the gradient of the logarithm of Jeffreys's prior; nil if no chain is needed
	settings    chainSettings // zero if no chain is needed
}

func (s solution) coefficients() coefficients {
	return coefficients{s.theta, s.information.standardErrors()}
}

func (p *problem) solve(ctx context.Context) (solution, error) {
	if err := p.observe(ctx); err != nil {
		return solution{}, err
	}
	if p.reach == dyadic && !p.listed {
		return p.exact(ctx)
	}
	return p.simulate(ctx)
}

// maxTwoPaths bounds the work of one sweep, which is the sum of the squared degrees.
const maxTwoPaths = 1e9

// observe measures the statistics, and refuses those that are plainly at an extreme.
func (p *problem) observe(ctx context.Context) error {
	given := make([]float64, len(p.statistics))
	p.observed = make([]float64, len(p.statistics))
	if twoPaths := p.twoPaths(); p.reach != dyadic && twoPaths > maxTwoPaths {
		return graph.Invalidf("the squares of the degrees add up to %.3g, over the limit of %g for terms that need a Markov chain; "+
			"use only edges, mutual and terms of attributes", twoPaths, maxTwoPaths)
	}
	s := newCounter(p.design)
	for _, panel := range p.panels {
		s.net.clear()
		s.countAll(given, panel.fixed)
		s.countAll(p.observed, panel.ties)
		p.ties += float64(len(panel.ties))
		if panel.within == nil {
			p.places += p.pairs() - float64(len(panel.fixed))
		}
		p.places += float64(len(panel.within))
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if p.ties == 0 || p.ties == p.places {
		return graph.Invalidf("there is no finite estimate%s: %.0f of the %.0f possible ties are there, so their odds would be 0 or infinite",
			p.of(), p.ties, p.places)
	}
	for k, stat := range p.statistics {
		total := stat.perNode*float64(p.nodes*len(p.panels)) + given[k] + p.observed[k]
		if stat.rising && p.observed[k] == 0 || stat.ofNodes && total == 0 {
			return graph.Invalidf("there is no finite estimate of %s%s: the statistic is as low as it can be, "+
				"so the likelihood never falls as the coefficient goes to −∞; leave the term out%s",
				p.prefix, stat.name, map[bool]string{true: ", or merge the rare values of its attribute"}[strings.HasPrefix(stat.name, "node")])
		}
	}
	return nil
}

func (p *problem) twoPaths() (sum float64) {
	degrees := make([]float64, p.nodes)
	for _, panel := range p.panels {
		clear(degrees)
		for _, tie := range slices.Concat(panel.fixed, panel.ties) {
			sum += 2 * (degrees[tie.From()] + degrees[tie.To()] + 1)
			degrees[tie.From()]++
			degrees[tie.To()]++
		}
	}
	return sum
}

// bernoulli returns the coefficients under which all ties are alike, if the terms allow it.
func (p *problem) bernoulli() []float64 {
	theta := make([]float64, len(p.statistics))
	if k := p.index("edges"); k >= 0 {
		theta[k] = math.Log(p.ties / (p.places - p.ties))
	}
	return theta
}

func (p *problem) of() string {
	if p.prefix == "" {
		return ""
	}
	return " for " + strings.TrimSuffix(p.prefix, ".")
}

// involved names the coefficients that a direction moves.
func (p *problem) involved(direction []float64) string {
	var names []string
	largest := optimise.MaxAbs(direction)
	for k, x := range direction {
		if math.Abs(x) >= 0.02*largest {
			names = append(names, p.prefix+p.statistics[k].name)
		}
	}
	return strings.Join(names, ", ")
}

func (p *problem) collinear(direction []float64) error {
	return graph.Invalidf("the terms are collinear: on this network, some combination of %s never changes, "+
		"so the coefficients cannot be told apart; leave one of these out", p.involved(direction))
}

func (p *problem) infinite(direction []float64) error {
	return graph.Invalidf("there is no finite estimate of %s: the network is as extreme in these statistics together as any can be, "+
		"so the likelihood rises for ever as the coefficients grow; leave one of these out", p.involved(direction))
}
