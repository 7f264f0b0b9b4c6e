// Command ergm times the fit and test of an ERGM beside R's ergm, and the fit of a
// large network, all on one thread. It prints Markdown.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/graphspace/graphspace/bench/calibration"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
	"github.com/graphspace/graphspace/pkg/model"
)

var (
	rscript = flag.String("rscript", "Rscript", "an Rscript that has the package ergm (conda-forge's r-ergm); empty skips the comparison")
	large   = flag.Bool("large", true, "also fit a network of 10,000 nodes")
)

//go:embed peer.R
var peerScript []byte

func main() {
	log.SetFlags(0)
	flag.Parse()
	runtime.GOMAXPROCS(1)
	var err error
	if *rscript != "" {
		err = besideR()
	}
	if err == nil && *large {
		err = fitLarge()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func options(terms string) gof.Options {
	return gof.Options{Model: "ergm", Fitting: model.Options{Terms: terms}, Seed: 1, Threads: 1}
}

// runPeer returns the numbers that peer.R prints, and the network that it wrote.
func runPeer(terms string) (numbers []float64, net *graph.Network, err error) {
	dir, err := os.MkdirTemp("", "graphspace-ergm")
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	script := filepath.Join(dir, "peer.R")
	if err := os.WriteFile(script, peerScript, 0o600); err != nil {
		return nil, nil, err
	}
	cmd := exec.Command(*rscript, script, dir, terms)
	cmd.Env, cmd.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, nil, err
	}
	if err := json.Unmarshal([]byte("["+strings.Join(strings.Fields(string(output)), ",")+"]"), &numbers); err != nil {
		return nil, nil, fmt.Errorf("cannot read R's output %q: %w", output, err)
	}
	net, err = graphio.ReadFile(filepath.Join(dir, "edges.csv"), graphio.Options{Nodes: filepath.Join(dir, "nodes.csv")})
	return numbers, net, err
}

func besideR() error {
	const terms = `edges + nodematch("Grade") + nodematch("Sex") + gwesp(0.25, fixed=TRUE)`
	peer, net, err := runPeer(terms)
	if err != nil {
		return err
	}
	start := time.Now()
	result, err := gof.Test(context.Background(), net, options(terms))
	if err != nil {
		return err
	}
	seconds := time.Since(start).Seconds()
	fmt.Printf("faux.mesa.high, %s\n\n| | graphspace | ergm |\n|---|---|---|\n", terms)
	for k, p := range result.Model.Parameters {
		fmt.Printf("| %s | %.3f (%.3f) | %.3f (%.3f) |\n", p.Name, p.Value, p.StandardError, peer[2+2*k], peer[3+2*k])
	}
	fmt.Printf("| Fit and test | %.2f s, %d samples | %.1f s + %.1f s, 100 samples |\n\nRatio: %.1f× (target 10×)\n\n",
		seconds, result.Samples, peer[0], peer[1], (peer[0]+peer[1])/seconds)
	return nil
}

func fitLarge() error {
	const nodes, terms = 10_000, "edges + nodematch(grade) + gwesp(0.25)"
	truth, grades := []float64{-9.2, 2, 2.2}, graph.Attribute{Name: "grade"}
	for u := range nodes {
		grades.Values = append(grades.Values, strconv.Itoa(u%6))
	}
	spec := new(model.Spec)
	err := json.Unmarshal(fmt.Appendf(nil, `{"model": "ergm", "directed": false, "multi": false, "loops": false, "nodes": %d,
		"parameters": {"terms": %q, "coefficients": [%g, %g, %g], "attributes": {"grade": [%s]}}}`,
		nodes, terms, truth[0], truth[1], truth[2], strings.Join(grades.Values, ",")), spec)
	if err != nil {
		return err
	}
	net, err := calibration.Draw(spec, 1, grades)
	if err != nil {
		return err
	}
	start := time.Now()
	fitted, err := gof.Fit(net, options(terms))
	if err != nil {
		return err
	}
	fmt.Printf("%d nodes and %d edges, %s: fitted in %.1f s (target 120 s)\n\n| | Estimate | Truth |\n|---|---|---|\n",
		nodes, net.Graph.Pairs(), terms, time.Since(start).Seconds())
	for k, p := range fitted.Model.Parameters {
		fmt.Printf("| %s | %.3f (%.3f) | %g |\n", p.Name, p.Value, p.StandardError, truth[k])
	}
	return nil
}
