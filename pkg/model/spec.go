package model

import (
	"cmp"
	"context"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Spec is a model as plain data: what a model file holds.
type Spec struct {
	Name  string
	Space graph.Space
	Nodes int      // of one snapshot
	IDs   []string // nil if a node's id is its number
	Sides []uint8  // nil unless the model is bipartite
	// Timeline is nil unless the family is temporal.
	Timeline *graph.Timeline
	// FittedTo is empty, or the Digest of the graph from which the blocks or estimates came.
	FittedTo string
	// FitChecksum is empty, or sums up the estimate as it was fitted, so that edits show.
	FitChecksum string
	// Estimate has the family's own parameters, such as a counts.Estimate or a spatial.Gravity.
	Estimate Estimate

	own *Family // nil if the family is in the table
}

// Fit returns the family's model of the task's network, which has passed Family.Check.
func Fit(ctx context.Context, family Family, task Task) (spec *Spec, err error) {
	net := task.Network
	spec = &Spec{Name: family.Name, Space: net.Graph.Space, Nodes: net.Nodes(), Sides: net.Sides, Timeline: net.Timeline}
	if _, err := Lookup(family.Name); err != nil {
		spec.own = &family
	}
	if err := spec.Frame().Check(); err != nil {
		return nil, err
	}
	if task.Blocks != nil && len(task.Blocks) != spec.Nodes {
		return nil, spec.Frame().WrongLength("blocks", len(task.Blocks))
	}
	if spec.Estimate, err = family.Fit(ctx, task); err != nil {
		return nil, err
	}
	if spec.Estimate == nil {
		return nil, graph.Invalidf("the fit of %s returned neither an estimate nor an error", family.Name)
	}
	return spec, nil
}

// New checks a spec and returns its model, which keeps the spec's slices.
func New(spec *Spec) (Model, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	m, err := spec.Estimate.Build(spec.Frame())
	if err != nil {
		return nil, err
	}
	return m, ensemble.CheckPairs(m.MaxPairs())
}

// Check reports whether the spec's parts agree with each other.
func (s *Spec) Check() error {
	if _, err := Lookup(s.Name); err != nil && s.own == nil {
		return err
	}
	if err := cmp.Or(s.checkTime(), s.Frame().Check()); err != nil {
		return err
	}
	_, conditioned := s.Estimate.(ensemble.Conditioned)
	switch family := s.Family(); {
	case s.Estimate == nil || family.Counted && !conditioned:
		return graph.Invalidf("%s needs an estimate of its own kind", s.Name)
	case family.DropsLoops && s.Space.Loops:
		return graph.Invalidf(`%s does not describe loops; set "loops" to false`, s.Name)
	}
	return s.Estimate.Check(s.Frame())
}

func (s *Spec) checkTime() error {
	if s.Family().Temporal != (s.Timeline != nil) {
		return graph.Invalidf(`dynamic-sbm and stergm, and no other model, need "snapshots"`)
	}
	return nil
}

// Contains reports whether g, a graph on the model's nodes, has everything that the model fixes.
func (s *Spec) Contains(g *graph.Graph) bool {
	if conditioned, ok := s.Estimate.(ensemble.Conditioned); ok {
		return g.Space == s.Space && conditioned.Contains(s.Frame(), g)
	}
	traits := s.Traits()
	return g.Space == s.Space && (traits.EdgesVary || float64(g.Edges()) == traits.Edges)
}

// Family returns the spec's family.
func (s *Spec) Family() Family {
	if s.own != nil {
		return *s.own
	}
	family, _ := Lookup(s.Name)
	return family
}

// Frame returns what the model states besides its own parameters.
func (s *Spec) Frame() Frame {
	return Frame{Name: s.Family().Name, Space: s.Space, Nodes: s.Nodes, IDs: s.IDs, Sides: s.Sides, Timeline: s.Timeline}
}

// Size returns the number of nodes of a sample, which stacks any snapshots.
func (s *Spec) Size() int { return s.Nodes * s.Timeline.Len() }

// Traits says how the model is to be tested.
func (s *Spec) Traits() Traits { return s.Estimate.Traits(s.Frame()) }

// Parameters returns the few numbers that sum the model up.
func (s *Spec) Parameters() []Parameter {
	if s.Family().Counted {
		return append([]Parameter{{Name: "nodes", Value: float64(s.Nodes)}}, s.Estimate.Parameters()...)
	}
	return s.Estimate.Parameters()
}
