// Package ergm holds the exponential random graph models, under which a graph has
// probability proportional to exp(θ·statistics), and their separable temporal form.
package ergm

import (
	"context"
	"strings"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

var options = []ensemble.Option{{Name: "terms", Help: "the `terms` of ergm and stergm, such as 'edges + gwesp(0.25)'"}}

// Families are this package's rows of the table of models.
var Families = []ensemble.Family{
	{
		Name: "ergm", Summary: "exponential random graph model, with the statistics in `terms`", Options: options,
		Needs: func(net *graph.Network, opts ensemble.Options) ([]string, error) { return needs(net, opts.Terms) },
		Fit:   fit, Blank: func() ensemble.Estimate { return new(estimate) },
	},
	{
		Name: "stergm", Summary: "separable temporal ERGM: ties form and persist by `terms`", Temporal: true, Options: options,
		Needs: func(net *graph.Network, opts ensemble.Options) ([]string, error) {
			return needs(net, temporalTerms(net, opts))
		},
		Fit: fitSeparable, Blank: func() ensemble.Estimate { return new(separable) },
	},
}

func classify(net *graph.Network, formula string) (*classes, error) {
	if strings.TrimSpace(formula) == "" {
		return nil, graph.Invalidf("ergm needs its terms; give them as in `terms` 'edges + gwesp(0.25)'")
	}
	d, err := newDesign(formula, ensemble.FrameOf(net), net)
	if err != nil {
		return nil, err
	}
	nodes := newClasses(d)
	return nodes, nodes.check()
}

func needs(net *graph.Network, formula string) (attributes []string, err error) {
	nodes, err := classify(net, formula)
	if err != nil {
		return nil, err
	}
	for _, a := range nodes.attributes {
		attributes = append(attributes, a.Name)
	}
	return attributes, nil
}

func newProblem(nodes *classes, task ensemble.Task, panels []panel) *problem {
	return &problem{classes: nodes, panels: panels, seed: task.Seed, threads: task.Threads, refit: task.Parent != nil}
}

func fit(ctx context.Context, task ensemble.Task) (ensemble.Estimate, error) {
	nodes, err := classify(task.Network, task.Options.Terms)
	if err != nil {
		return nil, err
	}
	p := newProblem(nodes, task, []panel{{ties: tiesOf(task.Network.Graph)}})
	found, err := p.solve(ctx)
	if err != nil {
		return nil, err
	}
	e := &estimate{formula: newFormula(p.design), coefficients: found.coefficients()}
	e.Tuning = &tuning{Edges: p.ties, chainSettings: found.settings, For: e.checksum(ensemble.FrameOf(task.Network))}
	if p.reach == dyadic && p.index("edges") < 0 {
		e.Tuning.Edges = newIndependent(nodes, found.theta, 0).meanEdges()
	}
	if task.Testing && task.Network.Bare && losesNodes(nodes, found.theta, *e.Tuning, task.Network.Graph) {
		listed := newProblem(nodes, task, p.panels)
		listed.listed = true
		// If that likelihood has no maximum, the test regresses the isolated nodes out instead.
		if given, err := listed.solve(ctx); err == nil {
			p, found, e.Tuning.Listed = listed, given, &given.settings
		}
	}
	e.Tuning.Drawn = found.theta
	if task.Refitting {
		return e, ctx.Err()
	}
	e.Tuning.Drawn, err = p.posterior(ctx, found, 0)
	return e, err
}
