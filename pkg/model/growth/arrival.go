package growth

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/graphspace/graphspace/internal/notation"
	"github.com/graphspace/graphspace/pkg/graph"
)

// arrivalTimes reads an attribute of numbers, or else of dates as seconds since 1970. It also returns its exact name.
func arrivalTimes(net *graph.Network, attribute string) (times []float64, name string, err error) {
	column, err := net.Complete(attribute, "time of arrival")
	if err != nil {
		return nil, "", err
	}
	var read int // the most values that either reading took
	for _, parse := range []func(string) (float64, bool){parseNumber, parseDate} {
		times = times[:0]
		for _, value := range column.Values {
			time, ok := parse(strings.TrimSpace(value))
			if !ok {
				break
			}
			times = append(times, time)
		}
		if len(times) == len(column.Values) {
			return times, column.Name, nil
		}
		read = max(read, len(times))
	}
	return nil, "", graph.Invalidf("node %q has %q in %q; times of arrival must be all numbers, or all dates such as 2021-06-25 or 2021-06-25T12:30:00Z",
		net.ID(read), column.Values[read], column.Name)
}

func parseNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// parseDate takes a bare year too, but no date that could be either of two, such as 03/04/2021.
func parseDate(text string) (float64, bool) {
	if len(text) == 4 {
		text += "-01"
	}
	seconds, ok := new(notation.Calendar).Parse(text)
	return seconds[0], ok && seconds[0] == seconds[1]
}

// arrivalOrder lists the nodes by time, and the ranges of that list whose times are equal.
func arrivalOrder(times []float64) (order []uint32, ties [][2]int) {
	for u := range times {
		order = append(order, uint32(u))
	}
	slices.SortFunc(order, func(u, v uint32) int { return cmp.Or(cmp.Compare(times[u], times[v]), cmp.Compare(u, v)) })
	for start, end := 0, 1; start < len(order); end++ {
		if end == len(order) || times[order[end]] != times[order[start]] {
			if end-start > 1 {
				ties = append(ties, [2]int{start, end})
			}
			start = end
		}
	}
	return order, ties
}
