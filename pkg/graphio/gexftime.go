package graphio

import (
	"cmp"
	"math"
	"regexp"
	"strings"
)

// bound is the start or the end of an interval in GEXF.
type bound struct {
	text string // "" if there is none
	at   float64
	open bool
}

// interval is a time for which a graph, a node or an edge exists. A timestamp is both its bounds.
type interval struct{ start, end bound }

var always = interval{bound{at: math.Inf(-1)}, bound{at: math.Inf(1)}}

// lifetime reaches from the first interval of a node to its last.
type lifetime struct {
	interval
	gaps bool
}

var (
	listedInterval = regexp.MustCompile(`^\s*[\[(]([^,]*),([^,]*)([\])])\s*$`)
	infinity       = anyOf(`(?i)[+-]?inf(inity)?`)
)

// readIntervals adds the times in the tag of the graph, a node, an edge or a spell to g.intervals.
func (g *gexf) readIntervals(e element) error {
	if !g.temporal() {
		return nil
	}
	isSeparator := func(separator rune) func(rune) bool { return func(r rune) bool { return r == separator } }
	for moment := range strings.FieldsFuncSeq(strings.Trim(cmp.Or(e.get("timestamp"), e.get("timestamps")), "<[]> "), isSeparator(',')) {
		if err := g.addInterval(moment, moment, false); err != nil {
			return err
		}
	}
	for text := range strings.FieldsFuncSeq(strings.Trim(e.get("intervals"), "<> "), isSeparator(';')) {
		parts := listedInterval.FindStringSubmatch(text)
		if parts == nil {
			return g.in.errorf("%s is not an interval; write it like [1, 5]", quote(text))
		}
		if err := g.addInterval(parts[1], parts[2], parts[3] == ")"); err != nil {
			return err
		}
	}
	if start, end := cmp.Or(e.get("start"), e.get("startopen")), cmp.Or(e.get("end"), e.get("endopen")); start != "" || end != "" {
		return g.addInterval(start, end, e.get("endopen") != "")
	}
	return nil
}

func (g *gexf) addInterval(start, end string, endOpen bool) error {
	i := always
	i.start.text, i.end.text, i.end.open = start, end, endOpen
	for _, b := range []*bound{&i.start, &i.end} {
		b.text = strings.TrimSpace(b.text)
		if b.text == "" || infinity.MatchString(b.text) {
			b.text = ""
			continue
		}
		readings, _, err := g.parseTime([]byte(b.text))
		if err != nil {
			return err
		}
		b.at = readings[0]
		if readings[0] != readings[1] {
			return g.in.errorf("GEXF's dates have the year first, and %s has not; write it like 2020-01-31", quote(b.text))
		}
	}
	g.intervals = append(g.intervals, i)
	return nil
}

func lifetimeOf(intervals []interval) lifetime {
	if len(intervals) == 0 {
		return lifetime{interval: always}
	}
	l := lifetime{intervals[0], len(intervals) > 1}
	for _, i := range intervals {
		if i.start.at < l.start.at {
			l.start = i.start
		}
		if i.end.at > l.end.at {
			l.end = i.end
		}
	}
	return l
}

// within gives an interval the bounds that it lacks: the narrowest of the lifetimes'.
func (i interval) within(lifetimes []lifetime) interval {
	own := i
	for _, l := range lifetimes {
		if own.start.text == "" && l.start.at > i.start.at {
			i.start = l.start
		}
		if own.end.text == "" && l.end.at < i.end.at {
			i.end = l.end
		}
	}
	return i
}

// addSpells gives the current edge its intervals, or else the moment in an
// attribute, or else the time for which the graph and both its nodes exist.
func (g *gexf) addSpells() error {
	row, l := g.rows.len(), &g.times
	if len(g.intervals) == 0 && (len(g.timeFields) > 0 || !g.dynamic) {
		l.spells = append(l.spells, spell{row: row, start: len(l.values), end: len(l.values)})
		return g.addTimeField()
	}
	g.timeFields = g.timeFields[:0]
	if len(g.intervals) == 0 {
		for _, outer := range g.outer {
			if outer.gaps {
				return g.in.errorf("an edge has no times, and one of its nodes comes and goes; give the edge spells of its own")
			}
		}
		g.intervals = append(g.intervals, always)
	}
	for _, i := range g.intervals {
		i = i.within(g.outer)
		if i.end.at < i.start.at {
			return g.in.errorf("an edge starts at %s, after it or one of its nodes ends at %s; correct the times", quote(i.start.text), quote(i.end.text))
		}
		places := [2]int{unbounded, unbounded}
		for k, b := range [2]bound{i.start, i.end} {
			if b.text != "" {
				places[k] = len(l.values)
				if err := g.addTime([]byte(b.text)); err != nil {
					return err
				}
			}
		}
		l.spells = append(l.spells, spell{row, places[0], places[1], i.end.open})
	}
	return nil
}
