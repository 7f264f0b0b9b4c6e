// Command calibrate prints, as Markdown, how often the default test rejects true
// models and wrong ones. It fails if a true model is rejected too often or too seldom.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"regexp"
	"strings"

	"github.com/graphspace/graphspace/bench/calibration"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model/counts"
)

var (
	trials      = flag.Int("trials", 2000, "the most graphs in a study")
	only        = flag.String("only", "", "run the cases whose names match; the tables by space are called \"counting\", and those of compare \"compare\"")
	powerTrials = flag.Int("power-trials", 200, "graphs for each wrong model and space")
	samples     = flag.Int("samples", 99, "samples in each test, unless its case has a number of its own")
	drawn       = flag.String("drawn", "", "a `directory` that draw.py has filled, whose networks are tested too")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	held := !pattern.MatchString("counting") || countingModels()
	held = cases(pattern) && held
	if pattern.MatchString("compare") && !contests() || !held {
		log.Fatal("a true model has p-values further from uniform than chance allows")
	}
}

// cases prints a row for each case, and reports whether the true models held the level.
func cases(pattern *regexp.Regexp) (held bool) {
	fmt.Print("| Case | Graphs | Refused | Rejected at 0.01 | 0.05 | 0.2 | 0.5 | Gap | |\n|---|---|---|---|---|---|---|---|---|\n")
	files, err := drawnCases(*drawn)
	if err != nil {
		log.Fatal(err)
	}
	all := append(calibration.Cases(), files...)
	held = true
	for _, c := range all {
		if !pattern.MatchString(c.Name) {
			continue
		}
		c.Trials, c.Options.Samples = min(c.Trials, *trials), cmp.Or(c.Options.Samples, *samples)
		p, refused, err := c.Run(context.Background())
		if err != nil {
			log.Fatalf("%s: %v", c.Name, err)
		}
		strict, gap, mark := "-", "-", ""
		if c.Options.Samples >= 99 {
			strict = fmt.Sprint(p.Rejected(0.01))
		}
		if c.True {
			gap = fmt.Sprintf("%.2f", p.Gap(c.Options.Samples))
		}
		if c.True && !c.Calibrated(p, 0.05/float64(len(all))) {
			held, mark = false, "missed"
		}
		fmt.Printf("| %s | %d | %d | %s | %d | %d | %d | %s | %s |\n",
			c.Name, c.Trials, refused, strict, p.Rejected(0.05), p.Rejected(0.2), p.Rejected(0.5), gap, mark)
	}
	return held
}

// countingModels prints the tables of the models that fix counts, and reports whether they held the level.
func countingModels() (held bool) {
	var names []string
	for _, family := range counts.Families {
		names = append(names, family.Name)
	}
	fmt.Printf("True graphs rejected, of %d: at 0.05 / at 0.01\n\n", *trials)
	least := 1.0
	table(names, func(column int, space graph.Space) string {
		p := study(names[column], names[column], space, *trials)
		least = min(least, p.Excess(0.05), p.Excess(0.01))
		return fmt.Sprintf("%d / %d", p.Rejected(0.05), p.Rejected(0.01))
	})
	checks := float64(2 * len(names) * len(graph.Spaces()))
	fmt.Printf("The least likely of these %.0f counts has a chance of %.2g under an exact test.\n\n", checks, least)

	wrong := [][2]string{
		{"configuration", "er"}, {"sbm", "er"}, {"sbm", "configuration"}, {"dcsbm", "sbm"},
		{calibration.Clustered, "configuration"}, {calibration.Clustered, "dcsbm"},
	}
	var headings []string
	for _, pair := range wrong {
		headings = append(headings, pair[0]+" → "+pair[1])
	}
	fmt.Printf("Wrong models rejected (source → model), in %% of %d: at 0.05 / at 0.01\n\n", *powerTrials)
	table(headings, func(column int, space graph.Space) string {
		p := study(wrong[column][0], wrong[column][1], space, *powerTrials)
		return fmt.Sprintf("%d / %d", 100*p.Rejected(0.05)/len(p), 100*p.Rejected(0.01)/len(p))
	})
	return least >= 0.05/checks
}

func study(source, tested string, space graph.Space, trials int) calibration.PValues {
	s := calibration.Study{Source: source, Space: space, Trials: trials, Options: gof.Options{Model: tested, Samples: *samples}}
	p, err := s.Run(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	return p
}

func table(headings []string, cell func(column int, space graph.Space) string) {
	fmt.Printf("| Space | %s |\n|---|%s\n", strings.Join(headings, " | "), strings.Repeat("---|", len(headings)))
	for _, space := range graph.Spaces() {
		fmt.Printf("| %v |", space)
		for column := range headings {
			fmt.Printf(" %s |", cell(column, space))
		}
		fmt.Println()
	}
	fmt.Println()
}
