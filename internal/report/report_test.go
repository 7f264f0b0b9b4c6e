package report_test

import (
	"bytes"
	"encoding/csv"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/internal/diagnosis"
	"github.com/graphspace/graphspace/internal/planted"
	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func diagnosed(t *testing.T, net *graph.Network, opts gof.Options) (*gof.Result, report.Detail) {
	t.Helper()
	opts.Samples = 99
	request, err := gof.NewRequest(net, opts)
	check(t, err)
	experiment, err := request.Prepare()
	check(t, err)
	result, err := experiment.Run(t.Context(), opts)
	check(t, err)
	diagnosis, err := experiment.Diagnose(t.Context(), 0)
	check(t, err)
	return result, report.Detail{Diagnosis: diagnosis, IDs: net.IDs}
}

// flows is a network with two groups of places, and a history made up for it, so that every figure applies.
func flows(t *testing.T) (*gof.Result, report.Detail) {
	t.Helper()
	g, _ := planted.Graph(graph.Space{Directed: true, Multi: true}, []int{6, 6}, planted.Means(2, 3000, 0.4), 1)
	net := &graph.Network{Graph: g, Attributes: []graph.Attribute{{Name: "x"}, {Name: "y"}}}
	for u := range g.Nodes() {
		net.Attributes[0].Values = append(net.Attributes[0].Values, strconv.Itoa(u))
		net.Attributes[1].Values = append(net.Attributes[1].Values, strconv.Itoa(u*u%5))
	}
	result, detail := diagnosed(t, net, gof.Options{Model: "gravity"})
	detail.Diagnosis.History = &diagnosis.History{Starts: []string{"0", "1"}, Blocks: []uint32{0, 1, 40, math.MaxUint32}}
	return result, detail
}

func pageOf(t *testing.T, r *gof.Result, detail report.Detail, from report.Provenance) string {
	t.Helper()
	var page strings.Builder
	check(t, report.TestPage(&page, r, detail, from))
	return page.String()
}

func TestPageBearsDegenerateGraphs(t *testing.T) {
	for _, space := range graph.Spaces() {
		if testing.Short() && space.Directed {
			continue
		}
		// One node with a loop, or else one on each side.
		edge, net := graph.Edge{Weight: 1}, new(graph.Network)
		if !space.Loops {
			edge.To, net.Sides = 1, []uint8{0, 1}
		}
		if space.Multi {
			edge.Weight = 1e12
		}
		var err error
		net.Graph, err = graph.New(int(edge.To)+1, space, []graph.Edge{edge})
		check(t, err)
		result, detail := diagnosed(t, net, gof.Options{Model: "er"})
		page := pageOf(t, result, detail, report.Provenance{})
		if fault := regexp.MustCompile(`[-ML," ](NaN|\+?Inf)|%!|ZgotmplZ`).FindString(page); fault != "" || !strings.Contains(page, "uninformative") {
			t.Errorf("%v: the page has %q, or a verdict", space, fault)
		}
	}
}

func TestDiagnosisGivesTheSamePageAfterTheWire(t *testing.T) {
	result, detail := flows(t)
	want, message := pageOf(t, result, detail, report.Provenance{}), wire.FromDiagnosis(detail.Diagnosis)
	var err error
	detail.Diagnosis, err = wire.ToDiagnosis(proto.CloneOf(message))
	check(t, err)
	if pageOf(t, result, detail, report.Provenance{}) != want {
		t.Error("the pages differ")
	}
	message.Matrix.Mean = message.GetMatrix().GetMean()[1:]
	if _, err := wire.ToDiagnosis(message); err == nil {
		t.Error("a matrix that lacks a cell is accepted")
	}
	if page := pageOf(t, result, report.Detail{Missing: "the graph is gone"}, report.Provenance{}); !strings.Contains(page, "missing: the graph is gone.") {
		t.Error("a page without a diagnosis does not say why")
	}
}

func TestValuesReadBackToTheLastBit(t *testing.T) {
	r := &gof.Result{Samples: 2, Statistics: []gof.Statistic{
		{Name: "edev", Observed: 1 - 1e-15, Values: []float64{-1.0 / 3, 2e21}}, {Name: "assortativity", Observed: math.NaN()},
	}}
	var out bytes.Buffer
	check(t, report.ComparisonValues(&out, &gof.Comparison{Entries: []gof.Entry{{Candidate: gof.Candidate{Name: "=\"a\",\n.json"}, Result: r}}}))
	got, err := csv.NewReader(&out).ReadAll()
	name := "'=\"a\",\n.json"
	want := [][]string{
		{"model", "graph", "edev", "assortativity"},
		{name, "observed", "0.999999999999999", ""}, {name, "1", "-0.3333333333333333", ""}, {name, "2", "2e+21", ""},
	}
	check(t, err)
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q", got)
	}
}

func TestTerminalHistogram(t *testing.T) {
	for observed, want := range map[float64]string{
		2:    "     ███\n     ███\n  █████████\n  █████████\n  ────▲────\n",
		5:    "     ███\n     ███\n  █████████\n  █████████\n  ─────────────▲\n",
		900:  "     ███\n     ███\n  █████████\n  █████████\n  ───────────//──▲\n",
		-900: "            ███\n            ███\n         █████████\n         █████████\n  ▲──//───────────\n",
	} {
		var out strings.Builder
		check(t, report.Histogram(&out, &gof.Result{Samples: 4, Statistics: []gof.Statistic{{Name: "triangles", Observed: observed, Values: []float64{1, 2, 2, 3}}}}))
		want = "\ntriangles: 4 samples from 1 to 3, and the graph (▲) at " + strconv.Itoa(int(observed)) + "\n" + want
		if out.String() != want {
			t.Errorf("got%swant%s", &out, want)
		}
	}
}
