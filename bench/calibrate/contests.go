package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/graphspace/graphspace/bench/calibration"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/model"
)

// contests prints how often compare rejects each model on each source's networks,
// and reports whether the true ones held the level.
func contests() (held bool) {
	const alpha = 0.05
	held = true
	for _, c := range calibration.Contests() {
		var rows []map[string]calibration.Record
		for _, source := range c.Rivals {
			records, err := c.Run(context.Background(), source, min(*trials, 100), gof.Options{Samples: 99, Alpha: alpha, References: 30})
			if err != nil {
				log.Fatalf("%s, %s: %v", c.Name, source.Name, err)
			}
			own := records[source.Name]
			held = held && own.Tested > 0 && distuv.Binomial{N: float64(own.Tested), P: alpha}.Survival(float64(own.Rejected-1)) > 0.004
			rows = append(rows, records)
		}
		var tested []string
		for _, family := range model.Families() {
			if slices.ContainsFunc(rows, func(records map[string]calibration.Record) bool { return records[family.Name].Tested > 0 }) {
				tested = append(tested, family.Name)
			}
		}
		fmt.Printf("| %s | %s |\n|---|%s\n", c.Name, strings.Join(tested, " | "), strings.Repeat("---|", len(tested)))
		for i, source := range c.Rivals {
			fmt.Printf("| %s |", source.Name)
			for _, name := range tested {
				fmt.Printf(" %s |", cell(rows[i][name], min(*trials, 100), name == source.Name))
			}
			fmt.Println()
		}
		fmt.Println()
	}
	return held
}

func cell(r calibration.Record, trials int, own bool) string {
	text := fmt.Sprint(r.Rejected)
	if r.Tested < trials {
		text += fmt.Sprintf(" of %d", r.Tested)
	}
	if own {
		return "**" + text + "**"
	}
	return text
}
