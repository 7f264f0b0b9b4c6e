package ergm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// separable is the parameters of a separable temporal ERGM (Krivitsky and Handcock
// 2014). Given a snapshot, its union with the next is an ERGM in which ties can only
// form, and its intersection with the next is another in which they can only end.
type separable struct {
	formula
	Formation   coefficients `json:"formation"`
	Persistence coefficients `json:"persistence"`
	// FirstEdges is how large a first snapshot is drawn, where no network gives one.
	FirstEdges int `json:"first_edges,omitempty"`
	// Empty lists the snapshots in which nothing was observed.
	Empty  []int   `json:"empty_snapshots,omitempty"`
	Tuning *tuning `json:"tuning,omitempty"`
}

// maxStacked bounds the nodes of all snapshots together, where each has chains of its own.
const maxStacked = 5_000_000

func temporalTerms(net *graph.Network, opts ensemble.Options) string {
	switch {
	case strings.TrimSpace(opts.Terms) != "":
		return opts.Terms
	case net.Graph.Space.Directed:
		return "edges + mutual"
	}
	return "edges"
}

func fitSeparable(ctx context.Context, task ensemble.Task) (ensemble.Estimate, error) {
	formula := temporalTerms(task.Network, task.Options)
	e, err := fitPhases(ctx, task, formula)
	// The default must not fail for want of a mutual pair.
	if errors.Is(err, graph.ErrInvalid) && formula != task.Options.Terms && formula != "edges" {
		e, err = fitPhases(ctx, task, "edges")
	}
	if err != nil {
		return nil, err
	}
	return e, nil
}

func fitPhases(ctx context.Context, task ensemble.Task, formula string) (*separable, error) {
	net := task.Network
	nodes, err := classify(net, formula)
	if err != nil {
		return nil, err
	}
	e := &separable{formula: newFormula(nodes.design), Tuning: &tuning{Edges: float64(net.Graph.Pairs())}}
	var formed, kept []panel
	var before []graph.Pair
	for t := range net.Timeline.Snapshots {
		ties := tiesOf(net.Graph.Snapshot(t, net.Timeline.Snapshots))
		switch {
		case len(ties) == 0:
			e.Empty = append(e.Empty, t)
			continue
		case before == nil:
			e.FirstEdges = len(ties)
		default:
			old, fresh := partition(ties, before)
			formed, kept = append(formed, panel{ties: fresh, fixed: before}), append(kept, panel{ties: old, within: before})
		}
		before = ties
	}
	switch stacked := len(formed) * nodes.nodes; {
	case formed == nil:
		return nil, graph.Invalidf("stergm needs two snapshots with edges, and there is only one; use a shorter `window`")
	case nodes.reach != dyadic && stacked > maxStacked:
		return nil, graph.Invalidf("the snapshots have %d nodes in all, over the limit of %d for terms that need a Markov chain; use a longer `window`",
			stacked, maxStacked)
	}
	for i, phase := range []struct {
		name     string
		panels   []panel
		into     *coefficients
		settings *chainSettings
	}{{"formation.", formed, &e.Formation, &e.Tuning.chainSettings}, {"persistence.", kept, &e.Persistence, &e.Tuning.Persistence}} {
		p := newProblem(nodes, task, phase.panels)
		p.prefix = phase.name
		found, err := p.solve(ctx)
		if err != nil {
			return nil, err
		}
		*phase.into, *phase.settings = found.coefficients(), found.settings
		if task.Refitting {
			continue
		}
		drawn, err := p.posterior(ctx, found, i)
		if err != nil {
			return nil, err
		}
		e.Tuning.Drawn = append(e.Tuning.Drawn, drawn...)
	}
	e.Tuning.For = e.checksum(ensemble.FrameOf(net))
	return e, nil
}

// partition splits ties into those that are in the sorted list and those that are not.
func partition(ties, list []graph.Pair) (in, out []graph.Pair) {
	for _, tie := range ties {
		if _, found := slices.BinarySearch(list, tie); found {
			in = append(in, tie)
		} else {
			out = append(out, tie)
		}
	}
	return in, out
}

// observed lists the snapshots that are not empty.
func (e *separable) observed(snapshots int) (list []int) {
	for t := range snapshots {
		if _, empty := slices.BinarySearch(e.Empty, t); !empty {
			list = append(list, t)
		}
	}
	return list
}

func (e *separable) checksum(f ensemble.Frame) string {
	return checksum(&e.formula, f, e.Formation.Coefficients, e.Persistence.Coefficients, e.FirstEdges, len(e.Empty))
}

func (e *separable) Check(f ensemble.Frame) error {
	d, err := e.design(f)
	if err != nil {
		return err
	}
	snapshots := f.Timeline.Len()
	for i, t := range e.Empty {
		if t < 0 || t >= snapshots || i > 0 && t <= e.Empty[i-1] || len(e.Empty) > snapshots-2 {
			return graph.Invalidf(`"empty_snapshots" must ascend within 0 to %d, and leave two snapshots or more`, snapshots-1)
		}
	}
	if e.FirstEdges < 0 || float64(e.FirstEdges) > d.pairs() {
		return graph.Invalidf(`"first_edges" must be from 0 to %.0f, not %d`, d.pairs(), e.FirstEdges)
	}
	return cmp.Or(e.Formation.check(d, "formation"), e.Persistence.check(d, "persistence"),
		e.Tuning.of(e.checksum(f)).check(d, snapshots), newClasses(d).check())
}

func (e *separable) Build(f ensemble.Frame) (ensemble.Model, error) {
	d, err := e.design(f)
	if err != nil {
		return nil, err
	}
	m := newProcess(e, newClasses(d), f.Timeline.Snapshots)
	if t := e.Tuning.of(e.checksum(f)); t != nil {
		m.tuning = *t
		return m, nil
	}
	return m, m.pilot()
}

func (e *separable) Parameters() []ensemble.Parameter {
	names := e.names()
	return slices.Concat(e.Formation.parameters("formation.", names), e.Persistence.parameters("persistence.", names))
}

func (e *separable) Traits(f ensemble.Frame) ensemble.Traits {
	t := ensemble.Traits{EdgesVary: true, Free: 2 * len(e.Formation.Coefficients), Rules: []string{
		fmt.Sprintf("Ties form and persist by the terms %s, given the first snapshot that has edges.", strings.TrimSpace(e.Terms)),
		"Every node is at risk in every snapshot: one that has no edges there counts as isolated.",
	}}
	if len(e.Empty) > 0 {
		t.Rules = append(t.Rules, fmt.Sprintf("Windows without edges (%d of %d) are taken as unobserved: one step leads across them, and samples leave them empty.",
			len(e.Empty), f.Timeline.Len()))
	}
	if slices.Contains(e.names(), "edges") {
		t.Matched = []string{"persistence"}
	}
	return t
}
