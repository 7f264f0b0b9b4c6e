package report_test

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/graphspace/graphspace/internal/report"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/model"
)

// inspector shows the pages in frames of a phone's and a desktop's width, and writes down what it sees.
//
//go:embed testdata/inspector.html
var inspector string

type sighting struct {
	Frame, Text                      string
	Figures, Images, Active, Fetched int
	Overflowing                      []string
}

// markup would run a script, or fetch from the test's server, wherever it was not escaped.
const markup = `"'></text></title></pre><img src=/x onerror=alert(1)><script>`

func hostilePages(t *testing.T, result *gof.Result, detail report.Detail) (test, comparison string) {
	long := strings.Repeat("W", 100_000)
	detail.IDs = slices.Repeat([]string{markup[:60], long, "\u202eabc\x00\xff", "שלום"}, 3)
	detail.Label = func(string) string { return "<img src=/y>" }
	result.Graph.Notes = []string{markup + " --" + long}
	result.Model.Parameters = append(result.Model.Parameters, model.Parameter{Name: markup + long})
	result.Warnings = append(result.Warnings, gof.Warning{Text: markup + " --refit"})
	from := report.Provenance{Subject: markup + long, Command: markup + long[:500], Digests: []report.Digest{{Name: markup, Sum: strings.Repeat("0", 64)}}}
	c := &gof.Comparison{
		Graph: result.Graph, Skipped: []gof.Skipped{{Name: markup, Reason: markup}},
		Entries: []gof.Entry{{Candidate: gof.Candidate{Name: "<img src=/z>" + long}, Result: result, Worst: result.Worst()}},
	}
	var page strings.Builder
	check(t, report.ComparisonPage(&page, c, []report.Detail{detail}, from))
	return pageOf(t, result, detail, from), page.String()
}

func TestPagesInABrowser(t *testing.T) {
	browser, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Skip("there is no chromium; install it, or set CHROMIUM to its path")
	} else if testing.Short() {
		t.Skip("it starts a browser")
	}
	result, detail := flows(t)
	test, comparison := hostilePages(t, result, detail)
	pages := map[string]string{"/": inspector, "/test": test, "/comparison": comparison}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, known := pages[r.URL.Path]
		if !known {
			t.Errorf("the browser asked for %s", r.URL)
		}
		// Without its policy, which would hide a label that had become markup.
		_, _ = io.WriteString(w, strings.Replace(page, `http-equiv="Content-Security-Policy"`, "", 1))
	}))
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 {
		args = append([]string{"--no-sandbox"}, args...) // it will not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, browser, args...).Output()
	check(t, err)
	var seen []sighting
	if found := regexp.MustCompile(`(?s)<output>(.*)</output>`).FindSubmatch(dom); found != nil {
		check(t, json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &seen))
	}
	if len(seen) != 4 {
		t.Fatalf("the browser gave %.2000s", dom)
	}
	varying := len(slices.DeleteFunc(result.Statistics, func(s gof.Statistic) bool { return s.Constant }))
	for _, s := range seen {
		// The nulls, five envelopes, three matrices, two of flow, and the blocks over time. A comparison has more.
		if s.Figures < varying+11 || s.Images != 4 || s.Active+s.Fetched > 0 || len(s.Overflowing) > 0 {
			t.Errorf("%s: %d figures, %d images, %d active elements and %d requests; too wide: %q", s.Frame, s.Figures, s.Images, s.Active, s.Fetched, s.Overflowing)
		}
		for _, want := range []string{"model is rejected", "s.d. above the mean", markup, "<img src=/y>", `\u202eabc\x00\xff`, "WWW…WWW", "שלום"} {
			if !strings.Contains(s.Text, want) {
				t.Errorf("%s does not show %q", s.Frame, want)
			}
		}
	}
}
