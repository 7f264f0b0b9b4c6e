package main

import (
	"slices"
	"strings"

	"github.com/graphspace/graphspace/bench/workload"
	"github.com/graphspace/graphspace/internal/graphdist"
	"github.com/graphspace/graphspace/pkg/graphio"
	"github.com/graphspace/graphspace/pkg/measure"
)

// command is timed as a user runs it. It has no size if it reads a published network.
type command struct {
	command string
	edges   int
}

var commands = []command{
	{"compare DATA/football.gml --simple", 0},
	{"test DATA/football.gml --simple --model sbm --refit", 0},
	{"test DATA/email-Eu-core.txt --model configuration", 0},
	{"test DATA/email-Eu-core.txt --model sbm", 0},
	{"test DATA/NY_commuting_flows_2011.csv --nodes DATA/NY_counties_2011_nodes.csv --model gravity", 0},
	{"test DATA/NY_commuting_flows_2011.csv --nodes DATA/NY_counties_2011_nodes.csv --model radiation --mass population", 0},
	{"test DATA/primaryschool.csv --columns time,source,target --window 1h --simple --model dynamic-sbm", 0},
	{"test HUBS --undirected --simple --model configuration", 1e4},
	{"test HUBS --undirected --simple --model configuration", 1e5},
	{"test BLOCKS --undirected --simple --model sbm", 1e5},
	{"test BLOCKS --nodes NODES --directed --multi --model gravity", 1e5},
}

// feature is some commands, whose files are named in capitals, and the smaller number of edges.
type feature struct {
	name     string
	edges    int
	commands []string
}

// product joins one phrase of each list, in every way.
func product(lists ...[]string) []string {
	commands := []string{""}
	for _, list := range lists {
		var longer []string
		for _, command := range commands {
			for _, phrase := range list {
				longer = append(longer, strings.TrimSpace(command+" "+phrase))
			}
		}
		commands = longer
	}
	return commands
}

// each puts a start before each of the ends.
func each(start string, ends ...string) (commands []string) {
	for _, end := range ends {
		commands = append(commands, start+end)
	}
	return commands
}

func features() []feature {
	spaces := product([]string{"", "--directed"}, []string{"", "--multi"}, []string{"", "--loops"})
	counting := each("--model ", "er", "configuration", "sbm", "dcsbm")
	var statistics, metrics []string
	for _, s := range measure.Statistics() {
		if !s.NeedsTime && !strings.HasPrefix(s.Name, "triad-") {
			statistics = append(statistics, s.Name)
		}
	}
	for _, m := range graphdist.Metrics() {
		metrics = append(metrics, m.Name)
	}
	shape := func(name, input string) feature {
		return feature{name, 1e4, append(each("test "+input+" ", counting...), "describe "+input)}
	}
	return []feature{
		{"Default test", 1e5, slices.Concat(each("test HUBS --model ", "er", "configuration", "ba"), each("test BLOCKS --model ", "sbm", "dcsbm"))},
		{"Every space", 1e4, product([]string{"test BLOCKS --nodes NODES --blocks block"}, counting, spaces)},
		shape("Heavy weights", "HEAVY --multi"), shape("Three great hubs", "STARS"), shape("Many tiny blocks", "TINY"),
		shape("Dense", "DENSE"), shape("Long ids", "URLS"),
		{"Refits", 1e4, []string{"test BLOCKS --model sbm --refit"}},
		{"ERGM", 1e4, each("test BLOCKS --model ergm --nodes NODES --terms edges+nodematch(block)", "", "+gwesp(0.25)")},
		{"Spatial models", 1e4, each("test BLOCKS --nodes NODES --directed --multi --model ", "waxman", "gravity", "radiation --mass mass")},
		{"Snapshots", 1e4, each("test TIMES --window 1 --model ", "dynamic-sbm", "stergm")},
		{"Finding blocks", 1e5, each("blocks BLOCKS --infer ", "mdl", "em", "spectral", "modularity")},
		{"Statistics", 1e5, each("test HUBS --directed --nodes NODES --blocks block --model er --stat ", append(statistics, "triads")...)},
		{"Distances", 1e5, each("distance HUBS BLOCKS --metric ", append(metrics, "edit")...)},
		{"Distances in a test", 1e4, each("test HUBS --model er --stat ", metrics...)},
		{"Reading", 1e5, product(each("describe HUBS.", workload.Extensions()...), []string{"--directed --multi --loops --stat max-degree"})},
		{"Writing", 1e5, append(each("sample MODEL --force -o OUT --format ", graphio.WriteFormats()...), "fit BLOCKS --model dcsbm --nodes NODES --blocks block -o OUT.json")},
		{"Other commands", 1e4, []string{"edev HUBS --model configuration", "compare BLOCKS", "test BLOCKS --model sbm --report OUT.html", "describe HUBS --top 10"}},
	}
}
