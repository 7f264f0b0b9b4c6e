package calibration

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/graphspace/graphspace/internal/random"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// ergmSource is an ERGM on nodes that have a group and an age. It is temporal if it has snapshots.
type ergmSource struct {
	nodes, snapshots   int
	directed           bool
	terms              string
	theta, persistence []float64
}

func (s ergmSource) draw(trial int) (*graph.Network, error) {
	groups, ages := graph.Attribute{Name: "group"}, graph.Attribute{Name: "age"}
	for u := range s.nodes {
		groups.Values, ages.Values = append(groups.Values, strconv.Itoa(u%blockCount)), append(ages.Values, strconv.Itoa(u%7))
	}
	classes, traits, rng := graph.Attribute{Name: "class"}, []float64{}, random.For(6, random.Fitting, trial)
	for u := range s.nodes {
		classes.Values, traits = append(classes.Values, strconv.Itoa(u%10)), append(traits, rng.Normal())
	}
	type object = map[string]any
	parameters := object{"terms": s.terms, "attributes": object{"group": groups.Values, "age": ages.Values, "class": classes.Values, "trait": traits}}
	file := object{"model": s.family(), "directed": s.directed, "multi": false, "loops": false, "nodes": s.nodes, "parameters": parameters}
	if s.snapshots == 0 {
		parameters["coefficients"] = s.theta
	} else {
		parameters["formation"], parameters["persistence"] = object{"coefficients": s.theta}, object{"coefficients": s.persistence}
		file["snapshots"], file["window"] = s.snapshots, 1
	}
	spec := new(model.Spec)
	text, err := json.Marshal(file)
	if err == nil {
		err = json.Unmarshal(text, spec)
	}
	if err != nil {
		return nil, err
	}
	return Draw(spec, trial, groups, ages, classes)
}

func (s ergmSource) family() string {
	if s.snapshots > 0 {
		return "stergm"
	}
	return "ergm"
}

// under is the study of the source's networks under a model with these terms.
func (s ergmSource) under(terms string, trials int) Case {
	name := fmt.Sprintf("%s/%s, %d nodes", s.family(), s.terms, s.nodes)
	if s.directed {
		name += ", directed"
	}
	if terms != s.terms {
		name += ", tested as " + terms
	}
	return Case{
		Name: name, True: terms == s.terms, Trials: trials, Draw: s.draw,
		Options: gof.Options{Model: s.family(), Fitting: model.Options{Terms: terms}},
	}
}

func ergmCases() (cases []Case) {
	type theta = []float64
	var (
		attributes = ergmSource{nodes: 60, terms: "edges + nodematch(group) + nodecov(age)", theta: theta{-4, 1.5, 0.15}}
		mutual     = ergmSource{nodes: 40, directed: true, terms: "edges + mutual + nodeofactor(group)", theta: theta{-3, 2, 0.5, -0.5}}
		clustered  = ergmSource{nodes: 60, terms: "edges + nodematch(group) + gwesp(0.25)", theta: theta{-4.5, 1.2, 0.9}}
		markov     = ergmSource{nodes: 30, terms: "edges + kstar(2) + triangle", theta: theta{-0.5, -0.2, 0.5}}
		popular    = ergmSource{nodes: 30, directed: true, terms: "edges + mutual + gwesp(0.25) + gwidegree(0.5)", theta: theta{-2.8, 1.5, 0.3, -0.8}}
		large      = ergmSource{nodes: 600, terms: clustered.terms, theta: theta{-6.8, 1.2, 1.5}}
		turnover   = ergmSource{nodes: 40, snapshots: 6, terms: "edges", theta: theta{-3.3}, persistence: theta{0.7}}
		returned   = ergmSource{nodes: 30, snapshots: 6, directed: true, terms: "edges + mutual", theta: theta{-3.7, 2}, persistence: theta{0, 1}}
		closing    = ergmSource{nodes: 30, snapshots: 4, terms: "edges + gwesp(0.25)", theta: theta{-3.8, 0.6}, persistence: theta{0.2, 0.5}}
		long       = ergmSource{nodes: 400, snapshots: 20, directed: true, terms: returned.terms, theta: theta{-6.3, 4}, persistence: theta{0, 1}}
	)
	for _, s := range []ergmSource{attributes, mutual, turnover, returned, clustered, markov, popular, closing} {
		cases = append(cases, s.under(s.terms, levelTrials))
	}
	many := ergmSource{nodes: 120, terms: "edges + nodefactor(class) + nodematch(class, diff=TRUE) + gwesp(0.25)"}
	many.theta = slices.Concat(theta{-4.2}, slices.Repeat(theta{0.2, -0.2, 0}, 3), slices.Repeat(theta{2, 2.4}, 5), theta{0.4})
	cases = append(cases, many.under(many.terms, levelTrials))
	cases[len(cases)-1].Gap, cases[len(cases)-1].Options.Samples = 0.15, 199
	cases = append(cases, ergmTrials()...)
	for _, c := range []Case{attributes.under(attributes.terms, 200), markov.under(markov.terms, 100), turnover.under(turnover.terms, 200)} {
		c.Name, c.Options.Refit, c.Options.Samples = c.Name+", refitted", true, 99
		cases = append(cases, c)
	}
	return append(cases, large.under(large.terms, 20), long.under(long.terms, 20),
		clustered.under("edges + nodematch(group)", 100), mutual.under("edges", 100), closing.under("edges", 100), returned.under("edges", 100))
}

// ergmTrials have a covariate, drawn afresh for each graph, that the model tested lacks.
func ergmTrials() (cases []Case) {
	plain := ergmSource{nodes: 80, terms: "edges + gwesp(0.25)", theta: []float64{-4, 0.9}}
	hidden := ergmSource{nodes: 80, terms: plain.terms + " + nodecov(trait)", theta: []float64{-4, 0.9, 0.33}}
	for _, c := range []Case{plain.under(plain.terms, levelTrials), hidden.under(plain.terms, 200)} {
		cases = append(cases, c, c.withStructural())
	}
	return cases
}
