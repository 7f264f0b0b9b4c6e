package graphio

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/internal/notation"
)

// numberStyle is a way to write numbers with their thousands apart.
type numberStyle struct {
	pattern *regexp.Regexp
	plain   *strings.Replacer
}

// The styles, by their decimal mark.
const decimalPoint, decimalComma = 0, 1

var numberStyles = [2]numberStyle{decimalPoint: newNumberStyle(".", ","), decimalComma: newNumberStyle(",", ".")}

func newNumberStyle(decimal, thousands string) numberStyle {
	marks, replacements := thousands+" '\u2019\u00a0\u2009\u202f", []string{decimal, "."}
	for _, mark := range marks {
		replacements = append(replacements, string(mark), "")
	}
	// India groups by two digits before the last three.
	whole := fmt.Sprintf(`\d+|[1-9]\d{0,2}([%[1]s]\d{3})+|[1-9]\d?([%[1]s]\d\d)+[%[1]s]\d{3}`, marks)
	return numberStyle{anyOf(`[+-]?(` + whole + `)([` + decimal + `]\d+)?([eE][+-]?\d+)?`), strings.NewReplacer(replacements...)}
}

// numberColumn is what the cells of a column show of its style.
type numberColumn struct {
	fits    [2]bool // each style
	example string  // the first cell that is more than digits
	// A writer of decimals pads all of them with zeros or none, so 950 beside 52.000 means thousands.
	bare, padded bool
	grouped      bool // some cell is no plain number
}

func scanNumbers(cells []string) numberColumn {
	c := numberColumn{fits: [2]bool{true, true}}
	// The patterns are slow, and tell no digit from another but 0.
	var shape []byte
	seen := map[string]bool{}
	for _, cell := range cells {
		shape = append(shape[:0], cell...)
		for i, digit := range shape {
			if digit-'1' < 9 {
				shape[i] = '1'
			}
		}
		if seen[string(shape)] {
			continue
		}
		if len(seen) < sampleCells {
			seen[string(shape)] = true
		}
		if _, whole := wholeNumber(strings.TrimPrefix(cell, "-")); whole || notation.Missing(cell) {
			c.bare = c.bare || whole && cell != "0"
			continue
		}
		plain := isNumber(cell)
		for style, s := range numberStyles {
			c.fits[style] = c.fits[style] && (plain && style == decimalPoint || s.pattern.MatchString(cell))
		}
		if c.fits == [2]bool{} {
			break
		}
		if strings.Trim(cell, "+-eE0123456789") != "" {
			c.example, c.padded, c.grouped = cmp.Or(c.example, cell), c.padded || cell[len(cell)-1] == '0', c.grouped || !plain
		}
	}
	return c
}

// style returns that of a column which fits both, as 1.234 does, or −1. The
// table's other columns have shown the given styles.
func (c numberColumn) style(shown [2]bool, separator byte) int {
	asDecimals := decimalPoint
	switch {
	case strings.Contains(c.example, ","):
		asDecimals = decimalComma
	case !strings.Contains(c.example, "."):
		return decimalPoint // either would do
	}
	asThousands, usual := 1-asDecimals, separator != ';' && (asDecimals == decimalPoint) && (separator != '\t' || !c.bare)
	switch {
	case c.bare && c.padded && (shown[asDecimals] || asDecimals == decimalPoint && separator == ','):
		return -1
	case c.bare && c.padded, shown[asThousands] && !shown[asDecimals]:
		return asThousands
	case shown[asDecimals] && !shown[asThousands], usual:
		return asDecimals
	}
	return -1
}

// degreeNames are of columns that cannot reach a thousand.
var degreeNames = anyOf(`(?i)lat|latitude|lon|long|lng|longitude`)

// settleNumbers rewrites the columns of numbers that have thousands separators or decimal commas.
func (nt *nodeTable) settleNumbers(attributes []*attribute) {
	columns := make([]numberColumn, len(attributes))
	var shown [2]bool
	for i, a := range attributes {
		c := scanNumbers(a.values)
		if c.fits[decimalPoint] && c.fits[decimalComma] && degreeNames.MatchString(a.name) {
			c.fits = [2]bool{decimalPoint: !c.grouped, decimalComma: c.grouped}
		}
		if c.example != "" && c.fits[decimalPoint] != c.fits[decimalComma] {
			shown[slices.Index(c.fits[:], true)] = true
		}
		columns[i] = c
	}
	for i, c := range columns {
		a, style := attributes[i], slices.Index(c.fits[:], true)
		if style < 0 || c.example == "" {
			continue
		}
		if c.fits[decimalPoint] && c.fits[decimalComma] {
			style = c.style(shown, nt.table.separator)
		}
		switch {
		case style < 0:
			a.doubt = fmt.Sprintf("in %s, numbers such as %s may have a mark for thousands or for decimals; write thousands with no mark, or decimals with a point and four places",
				quote(a.name), quote(c.example))
		case style == decimalComma || c.grouped:
			for row, value := range a.values {
				a.values[row] = numberStyles[style].plain.Replace(value)
			}
			nt.notef("In %s, numbers such as %s are read as %s.", quote(a.name), c.example, numberStyles[style].plain.Replace(c.example))
		}
	}
}
