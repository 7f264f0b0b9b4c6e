package ergm

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

// call is one term as the user wrote it. It keeps the first fault in its arguments.
type call struct {
	text      string
	term      *term
	arguments map[string]string
	err       error
}

// parse reads the right-hand side of a statnet formula.
func parse(formula string) (calls []*call, err error) {
	pieces, balanced := split(strings.TrimPrefix(strings.TrimSpace(formula), "~"), '+')
	if !balanced {
		return nil, graph.Invalidf("the terms %q have a bracket or a quotation mark without its partner", formula)
	}
	for _, text := range pieces {
		c := &call{text: text, arguments: make(map[string]string)}
		name, rest, bracketed := strings.Cut(text, "(")
		inside, closed := strings.CutSuffix(rest, ")")
		row := slices.IndexFunc(terms, func(t term) bool { return strings.EqualFold(t.name, strings.TrimSpace(name)) })
		switch {
		case text == "" || bracketed && !closed:
			return nil, graph.Invalidf("cannot read the terms %q; join them with +, as in 'edges + gwesp(0.25)'", formula)
		case row < 0:
			return nil, graph.Invalidf("unknown term %q; join with + any of %s", text, termNames())
		}
		c.term = &terms[row]
		if strings.TrimSpace(inside) != "" {
			c.bind(inside)
		}
		calls = append(calls, c)
		if c.err != nil {
			return nil, c.err
		}
	}
	return calls, nil
}

// split cuts at each separator that is outside brackets and quotation marks.
func split(text string, separator rune) (pieces []string, balanced bool) {
	depth, quote, start := 0, rune(0), 0
	for i, r := range text {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '"' || r == '\'':
			quote = r
		case r == '(':
			depth++
		case r == ')':
			depth--
			if depth < 0 {
				return nil, false
			}
		case r == separator && depth == 0:
			pieces, start = append(pieces, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(pieces, strings.TrimSpace(text[start:])), depth == 0 && quote == 0
}

// bind matches arguments as R does: by name, and the rest by position.
func (c *call) bind(inside string) {
	pieces, balanced := split(inside, ',')
	if !balanced {
		c.fail("join terms with +")
	}
	var unnamed []string
	for _, piece := range pieces {
		switch sides, _ := split(piece, '='); {
		case len(sides) == 1:
			unnamed = append(unnamed, piece)
		case len(sides) == 2 && slices.Contains(c.term.arguments, sides[0]) && c.arguments[sides[0]] == "":
			c.arguments[sides[0]] = sides[1]
		default:
			c.surplus(piece)
		}
	}
	for _, name := range c.term.arguments {
		if _, named := c.arguments[name]; !named && len(unnamed) > 0 {
			c.arguments[name], unnamed = unnamed[0], unnamed[1:]
		}
	}
	if len(unnamed) > 0 {
		c.surplus(unnamed[0])
	}
}

func (c *call) surplus(argument string) {
	if c.term.arguments == nil {
		c.fail("%s takes no arguments here", c.term.name)
	}
	c.fail("%q has no place; %s takes only %s", argument, c.term.name, strings.Join(c.term.arguments, " and "))
}

func (c *call) fail(format string, args ...any) {
	if c.err == nil {
		c.err = graph.Invalidf("in the term %s: %s", c.text, fmt.Sprintf(format, args...))
	}
}

// word returns an argument without its quotation marks, or the fallback if it is left out.
func (c *call) word(name, fallback string) string {
	text, given := c.arguments[name]
	if !given && fallback == "" {
		c.fail("%s is missing; give it in brackets after %s", name, c.term.name)
	}
	if !given {
		return fallback
	}
	if n := len(text); n >= 2 && text[0] == text[n-1] && (text[0] == '"' || text[0] == '\'') {
		return text[1 : n-1]
	}
	return strings.TrimPrefix(text, "~")
}

func (c *call) flag(name, fallback string) bool {
	value, err := strconv.ParseBool(c.word(name, fallback))
	if err != nil {
		c.fail("%s must be TRUE or FALSE", name)
	}
	return value
}

func (c *call) number(name, fallback string, least, most float64) float64 {
	x, err := strconv.ParseFloat(c.word(name, fallback), 64)
	if err != nil || math.IsNaN(x) || x < least || x > most {
		c.fail("%s must be a number from %g to %g", name, least, most)
		return least
	}
	return x
}

// integers reads 2, 2:3 or c(2, 4:5).
func (c *call) integers(name string, least, most int) (list []int) {
	text := c.word(name, "")
	if inside, isVector := strings.CutPrefix(text, "c("); isVector {
		text = strings.TrimSuffix(inside, ")")
	}
	whole := func(text string) int {
		k, err := strconv.Atoi(strings.TrimSuffix(strings.TrimSpace(text), "L"))
		if err != nil || k < least || k > most {
			c.fail("%s must be whole numbers from %d to %d, written as 2, 2:3 or c(2,3)", name, least, most)
			return least
		}
		return k
	}
	for item := range strings.SplitSeq(text, ",") {
		first, last, isRange := strings.Cut(item, ":")
		if !isRange {
			last = first
		}
		if whole(first) > whole(last) {
			c.fail("write the range %s with its smaller end first", item)
		}
		for k, end := whole(first), whole(last); k <= end && len(list) <= maxCoefficients; k++ {
			list = append(list, k)
		}
	}
	return list
}
