package report

import (
	"encoding/csv"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/graphspace/graphspace/pkg/gof"
)

var (
	formula     = regexp.MustCompile(`^([\t\r\n]|\s*[-+=@＝＋－＠])`)
	plainNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
)

// cell puts an apostrophe before text that a spreadsheet would run as a formula.
func cell(text string) string {
	if formula.MatchString(text) && !plainNumber.MatchString(text) {
		return "'" + text
	}
	return text
}

// Values writes the statistics as CSV, with a row for the graph and one for each sample.
func Values(w io.Writer, r *gof.Result) error {
	return writeValues(w, []gof.Entry{{Candidate: gof.Candidate{Name: r.Model.Name}, Result: r}})
}

// ComparisonValues writes what Values would, for one model after another.
func ComparisonValues(w io.Writer, c *gof.Comparison) error { return writeValues(w, c.Entries) }

func writeValues(w io.Writer, entries []gof.Entry) error {
	out, names := csv.NewWriter(w), statisticNames(entries)
	row := []string{"model", "graph"}
	for _, name := range names {
		row = append(row, cell(name))
	}
	_ = out.Write(row) // the writer keeps its error
	for _, e := range entries {
		clear(row)
		row[0] = cell(e.Label())
		for i := range e.Result.Samples + 1 {
			row[1] = strconv.Itoa(i)
			if i == 0 {
				row[1] = "observed"
			}
			for _, s := range e.Result.Statistics {
				row[2+slices.Index(names, s.Name)] = value(s, i)
			}
			_ = out.Write(row)
		}
	}
	out.Flush()
	return out.Error()
}

// value writes the statistic of graph i to the last bit, or nothing if it has none.
func value(s gof.Statistic, i int) string {
	x := s.Observed
	if i > len(s.Values) {
		return ""
	} else if i > 0 {
		x = s.Values[i-1]
	}
	if math.IsNaN(x) {
		return ""
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func statisticNames(entries []gof.Entry) (names []string) {
	for _, e := range entries {
		for _, s := range e.Result.Statistics {
			if !slices.Contains(names, s.Name) {
				names = append(names, s.Name)
			}
		}
	}
	return names
}
