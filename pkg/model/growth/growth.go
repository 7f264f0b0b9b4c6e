// Package growth holds the models in which nodes arrive one by one.
package growth

import (
	"context"

	"github.com/graphspace/graphspace/internal/ensemble"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Families are this package's rows of the table of models.
var Families = []ensemble.Family{{
	Name: "ba", Summary: "Barabási–Albert: nodes arrive one by one, and attach in proportion to degree",
	Options: []ensemble.Option{
		{Name: "arrival", Help: "the node `attribute` with the order of arrival, for ba"},
		{Name: "attachment", Help: "ba's `rule`: degree, degree+1 or in-degree+1 (default the likeliest)"},
	},
	Needs: needs, Fit: fit,
	Blank: func() ensemble.Estimate { return new(BarabasiAlbert) },
}}

func needs(net *graph.Network, opts ensemble.Options) (attributes []string, err error) {
	// Having no edges is the same fault under every model, and is reported with them.
	ba := BarabasiAlbert{Edges: max(net.Graph.Edges(), 1), Attachment: Attachment(opts.Other["attachment"])}
	if err := ba.Check(ensemble.FrameOf(net)); err != nil || opts.Arrival == "" {
		return nil, err
	}
	_, attribute, err := arrivalTimes(net, opts.Arrival)
	return []string{attribute}, err
}

func fit(_ context.Context, task ensemble.Task) (ensemble.Estimate, error) {
	net, f := task.Network, ensemble.FrameOf(task.Network)
	ba := (&BarabasiAlbert{Edges: net.Graph.Edges()}).withDefaults(f)
	if task.Options.Arrival != "" {
		times, _, err := arrivalTimes(net, task.Options.Arrival)
		if err != nil {
			return nil, err
		}
		ba.Arrival = times
	}
	ba.Attachment = Attachment(task.Options.Other["attachment"])
	if ba.Attachment == "" {
		ba.Attachment = likeliestAttachment(newSchedule(ba, f), net.Graph)
	} else {
		ba.Stated = true
	}
	return &ba, nil
}
