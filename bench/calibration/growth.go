package calibration

import (
	"fmt"
	"strconv"

	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
	"github.com/graphspace/graphspace/pkg/model/counts"
	"github.com/graphspace/graphspace/pkg/model/growth"
)

func growthCases() (cases []Case) {
	const nodes = 200
	order, cohort := graph.Attribute{Name: "order"}, graph.Attribute{Name: "cohort"}
	for u := range nodes {
		order.Values, cohort.Values = append(order.Values, strconv.Itoa(u)), append(cohort.Values, strconv.Itoa(u/20))
	}
	add := func(name string, source model.Spec, arrivals ...string) {
		for _, arrival := range arrivals {
			c := Case{
				Name: "ba/" + name, True: source.Name == "ba", Trials: levelTrials,
				Options: gof.Options{Model: "ba", Fitting: model.Options{Arrival: arrival}},
				Draw:    func(i int) (*graph.Network, error) { return Draw(&source, i, order, cohort) },
			}
			if arrival != "" {
				c.Name += fmt.Sprintf(", --arrival %s", arrival)
			}
			cases = append(cases, c)
		}
	}
	grown := func(space graph.Space, ba growth.BarabasiAlbert) model.Spec {
		return model.Spec{Name: "ba", Space: space, Nodes: nodes, Estimate: &ba}
	}
	// With three edges a node, the complete seed gives 3n − 6 edges and the star 3n − 9.
	add("any count", grown(graph.Space{}, growth.BarabasiAlbert{Edges: 500}), "", "order", "cohort")
	add("star seed", grown(graph.Space{}, growth.BarabasiAlbert{Edges: 3*nodes - 9}), "", "order")
	add("complete seed", grown(graph.Space{}, growth.BarabasiAlbert{Edges: 3*nodes - 6}), "", "order")
	add("degree+1", grown(graph.Space{}, growth.BarabasiAlbert{Edges: 3*nodes - 6, Attachment: growth.DegreePlusOne}), "", "order")
	add("in-degree+1", grown(graph.Space{Directed: true}, growth.BarabasiAlbert{Edges: 3*nodes - 6, Attachment: growth.InDegreePlusOne}), "")
	add("multigraph with loops", grown(graph.Space{Multi: true, Loops: true}, growth.BarabasiAlbert{Edges: 500}), "", "order")
	add("er graphs", model.Spec{Name: "er", Nodes: nodes, Estimate: &counts.Estimate{BlockEdges: []graph.Edge{{Weight: 500}}}}, "")
	return cases
}
