package graphio

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func (b *builder) notef(format string, args ...any) {
	b.notes = append(b.notes, fmt.Sprintf(format, args...))
}

func (b *builder) noteIf(condition bool, note string) {
	if condition {
		b.notes = append(b.notes, note)
	}
}

// list joins the first few of some words, in an order that does not depend on theirs.
func list(words []string) string {
	const most = 12
	words = slices.Sorted(slices.Values(words))
	if len(words) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:most], ", "), len(words)-most)
	}
	return strings.Join(words, ", ")
}

// quote quotes the start of a value for a message.
func quote[T string | []byte](value T) string {
	const most = 60
	if len(value) > most {
		return strconv.Quote(string(value[:most])) + "..."
	}
	return strconv.Quote(string(value))
}

// count writes a number with its noun, as in "1 row" and "2 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func showRow(cells [][]byte) string { return quote(bytes.Join(cells, []byte{' '})) }
