// Command scale times whole commands, and then runs every feature of the command line
// on m edges and on ten times as many, to show how its time and memory grow. It prints Markdown.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/graphspace/graphspace/bench/internal/rig"
)

func main() {
	rig.Main(func() {
		t := rig.NewTable("Commands", "Command", "Edges", "Seconds", "MiB")
		for _, c := range commands {
			if rig.Wanted("Commands: "+c.command, c.edges) && (c.edges > 0 || *rig.Data != "") {
				c.print(t)
			}
		}
		t = rig.NewTable("Ten times the edges", "Feature", "Commands", "The one that grows most", "Edges", "Seconds", "At ten times the edges", "Ratio", "MiB then")
		for _, f := range features() {
			f.print(t)
		}
	})
}

func (c command) print(t *rig.Table) {
	var used rig.Usage
	seconds := rig.Fastest(func() {
		process := rig.Process(arguments(c.command, c.edges)...)
		rig.Run(process)
		used = rig.Used(process)
	})
	edges := ""
	if c.edges > 0 {
		edges = rig.Power(c.edges)
	}
	t.Row("`"+strings.ReplaceAll(c.command, "DATA/", "")+"`", edges, rig.Figure(seconds), fmt.Sprint(used.MiB))
}

// growth is a command's usage at both sizes.
type growth struct {
	command      string
	small, large rig.Usage
}

func (g growth) ratio() float64 { return g.large.Seconds / g.small.Seconds }

// print gives the feature one row, and the figures of each of its commands on standard error.
func (f feature) print(t *rig.Table) {
	var worst growth
	count := 0
	for _, command := range f.commands {
		if !rig.Wanted("Growth: "+f.name+": "+command, 10*f.edges) {
			continue
		}
		g := growth{command, usage(command, f.edges), usage(command, 10*f.edges)}
		fmt.Fprintf(os.Stderr, "%8.3f s %8.3f s %3.0f× %5d MiB  %s\n", g.small.Seconds, g.large.Seconds, g.ratio(), g.large.MiB, command)
		count++
		if count == 1 || g.ratio() > worst.ratio() {
			worst = g
		}
	}
	if count > 0 {
		t.Row(f.name, fmt.Sprint(count), "`"+worst.command+"`", rig.Power(f.edges), rig.Figure(worst.small.Seconds), rig.Figure(worst.large.Seconds),
			fmt.Sprintf("%.0f%s", worst.ratio(), rig.Missed(worst.ratio() > 20)), fmt.Sprint(worst.large.MiB))
	}
}

// usage runs a command on one thread, with few samples, and by default on an undirected simple graph.
func usage(command string, edges int) rig.Usage {
	args := arguments(command, edges)
	if args[0] == "test" || args[0] == "compare" {
		args = append(args, "--samples 19 --alpha 0.05 --references 10")
	}
	for _, pair := range [][2]string{{"--directed", "--undirected"}, {"--multi", "--simple"}, {"--loops", "--no-loops"}} {
		if args[0] != "sample" && !strings.Contains(command, pair[0]) {
			args = append(args, pair[1])
		}
	}
	process := rig.Process(args...)
	process.Env = append(os.Environ(), "GOMAXPROCS=1")
	rig.Run(process)
	return rig.Used(process)
}
