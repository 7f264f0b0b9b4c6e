package report

import (
	"math"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/pkg/gof"
)

func TestCellGuardsFormulasAlone(t *testing.T) {
	for _, text := range []string{"=1+1", "+A1", "-1+1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1", "-1\n=2"} {
		if got := cell(text); got != "'"+text {
			t.Errorf("%q becomes %q", text, got)
		}
	}
	for _, text := range []string{"", "a=b", "-5", "+1.5e-3", "'tis", " a"} {
		if got := cell(text); got != text {
			t.Errorf("%q becomes %q", text, got)
		}
	}
}

func TestRoundingMisleadsNobody(t *testing.T) {
	for _, c := range [][2]string{
		{number(999.7, 3), "1000"}, {number(-12345.6, 3), "-12346"}, {number(99.97, 3), "100"}, {number(0.012345, 3), "0.0123"},
		{percent(0.99996, 3), "99.996%"}, {percent(1-1e-15, 3), "100%"}, {percent(0.95, 3), "95%"},
		{pValue(0.01001, 0.01, 3), "0.01001"}, {pValue(0.01, 0.01, 3), "0.01"}, {pValue(1.0/3, 0.01, 3), "0.333"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestComparisonClaimsNoMoreThanItKnows(t *testing.T) {
	nan := math.NaN()
	c := new(gof.Comparison)
	for i, name := range []string{"a", "b", "c"} {
		c.Entries = append(c.Entries, gof.Entry{Candidate: gof.Candidate{Name: name}, Worst: "assortativity", Result: &gof.Result{
			Verdict: gof.NotRejected, Tail: gof.Less, Model: gof.ModelSummary{Free: 1 + i/2},
			Statistics: []gof.Statistic{{Name: "assortativity", Observed: nan, Z: nan}},
		}})
	}
	var out strings.Builder
	if err := Comparison(&out, c); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"a and b tie for the simplest", "assortativity (undefined)", "only low values count"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the text lacks %q:\n%s", want, &out)
		}
	}
}

func TestFigureSaysWhatDoesNotCount(t *testing.T) {
	values := []float64{1, 2, 3}
	r := &gof.Result{Verdict: gof.NotRejected, Tail: gof.Far, Statistics: []gof.Statistic{
		{Name: "edev", Theta: 2, Values: values}, {Name: "triangles", Theta: 2, Values: values}, {Name: "edges", LeftOut: "matched by the fit", Values: values},
	}}
	for i, want := range []string{"a low value does not count", "", "left out: matched by the fit"} {
		if got := TestFigure(r).Panels[i].X.Label.Text; got != want {
			t.Errorf("panel %d says %q, want %q", i, got, want)
		}
	}
}
