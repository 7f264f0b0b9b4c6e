package rig

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Table prints Markdown. Its title and headings wait for the first row, so an empty table prints nothing.
type Table struct {
	title    string
	headings []string
}

// NewTable returns a table with these columns.
func NewTable(title string, headings ...string) *Table { return &Table{title, headings} }

// Row prints one row.
func (t *Table) Row(cells ...string) {
	if t.headings != nil {
		fmt.Printf("\n## %s\n\n| %s |\n%s|\n", t.title, strings.Join(t.headings, " | "), strings.Repeat("|---", len(t.headings)))
		t.headings = nil
	}
	fmt.Printf("| %s |\n", strings.Join(cells, " | "))
}

// Figure keeps three significant digits, without an exponent.
func Figure(x float64) string {
	return strconv.FormatFloat(Must(strconv.ParseFloat(fmt.Sprintf("%.3g", x), 64)), 'f', -1, 64)
}

// Power writes a power of ten.
func Power(n int) string { return fmt.Sprintf("10^%.0f", math.Log10(float64(n))) }

// Missed marks a figure that falls short of its target.
func Missed(short bool) string {
	if short {
		return ", missed"
	}
	return ""
}
