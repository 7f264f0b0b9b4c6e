package graphio

import (
	"bytes"
	"slices"
)

// stepNames are taken for times only where times are needed, and nothing else is named so.
var stepNames = anyOf(`(time)?(snapshot|wave|step|period|slice|window|frame|round|week|hour|minute|second|epoch)s?(id|index)?|when|sent|created(at|utc|on)?`)

// timeRank is lower for a surer name of a time, and 0 for a name of something else.
func timeRank(name string) int {
	switch r, _ := roleOf(name); {
	case r == timeRole:
		return 1
	case stepNames.MatchString(normalName(name)):
		return 2
	}
	return 0
}

var zoneCell = anyOf(`[+-]\d\d:?\d\d|Z|UTC|GMT|[AP]M|[ap]m`)

// startsWithClock reports whether a cell starts like 9:30 or 14:30.
func startsWithClock(cell []byte) bool {
	isDigit := func(i int) bool { return i < len(cell) && cell[i]-'0' <= 9 }
	colon := 1
	if isDigit(1) {
		colon = 2
	}
	return isDigit(0) && isDigit(colon+2) && isDigit(colon+1) && cell[colon] == ':'
}

// joinClocks rejoins the dates and times that were split at their blanks, as in 2020-01-31 14:30 +0100.
func joinClocks(cells [][]byte) [][]byte {
	for i := 1; i < min(len(cells), sampleRows); i++ {
		if !startsWithClock(cells[i]) || !bytes.ContainsAny(cells[i-1], "-/.") {
			continue
		}
		end := i + 1
		if end < len(cells) && zoneCell.Match(cells[end]) {
			end++
		}
		cells = slices.Replace(cells, i-1, end, bytes.Join(cells[i-1:end], []byte{' '}))
	}
	return cells
}
