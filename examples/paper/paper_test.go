package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/graphspace/graphspace/internal/figure"
)

// The run has two graphs from each model. The exact values were computed with SciPy.
func TestReducedRun(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for a short run")
	}
	var out strings.Builder
	r := rerun{out: &out, dir: filepath.Join(t.TempDir(), "figures"), format: figure.SVG, seed: 1, most: 2}
	if err := r.all(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, row := range []string{
		`ER ¦ 0.67 ¦ 0.6703 ¦ .* ¦ 2043.2`,
		`CFM cst ¦ 0.67 ¦ 0.6650 ¦ .* ¦ 1798.4`,
		`CFM arith ¦ 0.55 ¦ 0.4786 ¦ .* ¦ 1754.1`,
		`SBM hom ¦ 0.69 ¦ 0.5431 ¦ .* ¦ 1708.2`,
		`SBM het ¦ 0.71 ¦ 0.5382 ¦ .* ¦ 1672.5`,
		`500000 ¦ 0.0(79|80) ¦ 0.500 ¦ 0.9999 ¦ .*`,
		`10000 ¦ 0.00\d+ ¦ 0.12\d+ ¦ 0.12`,
		`4 ¦ 0.7[01].* ¦ 0.67\d ¦ .* ¦ 2 of 2`,
		`5 ¦ 0.7[345].* ¦ 2 of 2`,
		`6 ¦ 0.5[678].* ¦ 0.57\d ¦ .* ¦ 0 of 2`,
		// The paper's space rejects simple graphs of either origin, and the matched space only the Waxman graphs.
		`M0: .* ¦ 360 ¦ 0 ¦ 2 ¦ -[\d.]+ ¦ 0 ¦ 4 to 4`,
		`M7: .* ¦ \d+ ¦ 2 ¦ 2 ¦ -[\d.]+ ¦ 2 ¦ .*`,
	} {
		if !regexp.MustCompile(`(?m)^\| ` + strings.ReplaceAll(row, "¦", `\|`) + ` \|$`).MatchString(out.String()) {
			t.Errorf("no row matches %s", row)
		}
	}
	if t.Failed() {
		t.Log(out.String())
	}
	drawn, _ := os.ReadDir(r.dir)
	if len(drawn) != 8 {
		t.Errorf("%d figures were drawn, want Figures 2 to 8 and the convergence", len(drawn))
	}
	for _, file := range drawn {
		if _, err := os.Stat(filepath.Join("../../docs/paper", file.Name())); err != nil {
			t.Errorf("the docs lack a figure: %v", err)
		}
	}
}
