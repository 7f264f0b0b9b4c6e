package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"github.com/graphspace/graphspace/bench/calibration"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
	"github.com/graphspace/graphspace/pkg/model"
)

// drawnCases returns the studies that draw.py has written to the directory. Their files are read as users' are.
func drawnCases(dir string) (cases []calibration.Case, err error) {
	if dir == "" {
		return nil, nil
	}
	var studies []struct {
		Name, Folder, Model    string
		Trials                 int
		Fitting                model.Options
		Directed, Multi, Table bool
	}
	text, err := os.ReadFile(filepath.Join(dir, "studies.json"))
	if err == nil {
		err = json.Unmarshal(text, &studies)
	}
	choice := map[bool]graphio.Choice{true: graphio.Yes, false: graphio.No}
	for _, s := range studies {
		cases = append(cases, calibration.Case{
			Name: "drawn/" + s.Name, True: true, Trials: s.Trials, Options: gof.Options{Model: s.Model, Fitting: s.Fitting},
			Draw: func(trial int) (*graph.Network, error) {
				path, opts := filepath.Join(dir, s.Folder, strconv.Itoa(trial)), graphio.Options{Directed: choice[s.Directed], Multi: choice[s.Multi]}
				if s.Table {
					opts.Nodes = path + ".csv"
				}
				return graphio.ReadFile(path+".txt", opts)
			},
		})
	}
	return cases, err
}
