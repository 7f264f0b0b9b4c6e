// Command ergm times the fit and test of an ERGM beside R's ergm, and the fit of a
// large network, all on one thread. It prints Markdown.
package main

import (
	"bufio"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/bench/calibration"
	"github.com/graphspace/graphspace/bench/internal/rig"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/graphio"
	"github.com/graphspace/graphspace/pkg/model"
)

//go:embed peer.R
var peerScript string

func main() {
	rig.Main(func() {
		runtime.GOMAXPROCS(1)
		t := rig.NewTable("ERGMs", "Work", "graphspace", "ergm", "Ratio", "Target", "Largest gap in an estimate")
		if rig.HasPeers() && rig.Wanted("ERGM: faux.mesa.high", 0) {
			besideR(t)
		}
		if rig.Wanted("ERGM: 10,000 nodes", 2e4) {
			fitLarge(t)
		}
	})
}

func options(terms string) gof.Options {
	return gof.Options{Model: "ergm", Fitting: model.Options{Terms: terms}, Seed: 1, Threads: 1}
}

// gap shows that the speed is not bought with a worse fit.
func gap(estimates []model.Parameter, others []float64) string {
	var largest float64
	for k, p := range estimates {
		largest = max(largest, math.Abs(p.Value-others[k])/p.StandardError)
	}
	return fmt.Sprintf("%.2f s.e.", largest)
}

func besideR(t *rig.Table) {
	const terms = `edges + nodematch("Grade") + nodematch("Sex") + gwesp(0.25, fixed=TRUE)`
	script := rig.File("peer.R", func(w *bufio.Writer) { fmt.Fprint(w, peerScript) })
	var peer []float64
	for word := range strings.FieldsSeq(string(rig.Must(rig.Peer("r", "Rscript", script, rig.Path(""), terms).Output()))) {
		peer = append(peer, rig.Must(strconv.ParseFloat(word, 64)))
	}
	net := rig.Must(graphio.ReadFile(rig.Path("edges.csv"), graphio.Options{Nodes: rig.Path("nodes.csv")}))
	var result *gof.Result
	seconds := rig.Once(func() { result = rig.Must(gof.Test(context.Background(), net, options(terms))) })
	ratio := (peer[0] + peer[1]) / seconds
	t.Row("Fit and test `edges + nodematch(Grade) + nodematch(Sex) + gwesp(0.25)` on faux.mesa.high",
		fmt.Sprintf("%s s, with %d samples", rig.Figure(seconds), result.Samples), fmt.Sprintf("%.1f s + %.1f s, with 100", peer[0], peer[1]),
		rig.Figure(ratio)+"×", "10×"+rig.Missed(ratio < 10), gap(result.Model.Parameters, peer[2:])+" from ergm's")
}

func fitLarge(t *rig.Table) {
	const nodes, terms = 10_000, "edges + nodematch(grade) + gwesp(0.25)"
	truth, grades := []float64{-9.2, 2, 2.2}, graph.Attribute{Name: "grade"}
	for u := range nodes {
		grades.Values = append(grades.Values, strconv.Itoa(u%6))
	}
	spec := new(model.Spec)
	rig.Check(json.Unmarshal(fmt.Appendf(nil, `{"model": "ergm", "directed": false, "multi": false, "loops": false, "nodes": %d,
		"parameters": {"terms": %q, "coefficients": [%g, %g, %g], "attributes": {"grade": [%s]}}}`,
		nodes, terms, truth[0], truth[1], truth[2], strings.Join(grades.Values, ",")), spec))
	net := rig.Must(calibration.Draw(spec, 1, grades))
	var fitted *gof.Fitted
	seconds := rig.Once(func() { fitted = rig.Must(gof.Fit(net, options(terms))) })
	t.Row(fmt.Sprintf("Fit `%s` to %d nodes and %d edges", terms, nodes, net.Graph.Pairs()),
		rig.Figure(seconds)+" s", "", "", "120 s"+rig.Missed(seconds > 120), gap(fitted.Model.Parameters, truth)+" from the truth")
}
