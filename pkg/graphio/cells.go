package graphio

import (
	"bytes"
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// blanks is the separator that stands for any run of spaces and tabs.
const blanks = ' '

// separators lists the others, the likelier first.
const separators = "\t;,|"

// rowSource returns the cells of the next row, valid until the next call, or io.EOF.
// It sets the input's line to the row's number.
type rowSource func() ([][]byte, error)

// splitter cuts the lines of an input into cells. Lines whose quotes only enclose
// whole cells are cut in place, and the rest go through encoding/csv.
type splitter struct {
	in        *input
	rows      rowSource // if not nil, stands in for the lines of in
	separator byte
	escapes   bool // a quote within quotes may be written \"
	clocks    bool // a date and its time of day are one cell, whatever blanks they hold
	cells     [][]byte
	padding   int               // how many empty ones were trimmed from their end
	enclosed  int               // how many of them cut found in quotes
	comment   func(text []byte) // if not nil, is told of those that next passes over

	quoted  *csv.Reader
	pending []byte // what the CSV reader has yet to take of the current line
	unread  []byte // the memory of pending
	text    []byte // the memory of cells that were quoted
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isComment(line []byte) bool {
	return len(line) > 0 && (line[0] == '#' || line[0] == '%' || line[0] == '/' && bytes.HasPrefix(line, []byte("// ")))
}

func trimBlanks(text []byte) []byte {
	for len(text) > 0 && isBlank(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && isBlank(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// next returns the cells of the next line that has any and is no comment.
func (s *splitter) next() ([][]byte, error) {
	for s.rows != nil {
		cells, err := s.rows()
		for i, cell := range cells {
			cells[i] = trimBlanks(cell)
		}
		cells = s.trimEmpty(cells)
		if err != nil || len(cells) > 0 {
			return cells, err
		}
	}
	for {
		line, err := s.in.readLine()
		if err != nil {
			return nil, err
		}
		if text := trimBlanks(line); !isComment(text) {
			if cells, err := s.split(line); err != nil || len(cells) > 0 {
				return cells, err
			}
		} else if s.comment != nil {
			s.comment(text)
		}
	}
}

// each calls use with the cells of every remaining row.
func (s *splitter) each(use func(cells [][]byte) error) error {
	for {
		cells, err := s.next()
		if err != nil {
			return untilEOF(err)
		}
		if err := use(cells); err != nil {
			return err
		}
	}
}

// split returns the trimmed cells of a line, less the empty ones at its end.
// They are valid until the next read. A quoted cell may take in further lines.
func (s *splitter) split(line []byte) ([][]byte, error) {
	if len(line) > maxCells && s.hasTooManyCells(line) {
		return nil, s.in.errorf("the row is over the limit of %d cells; look for lost line ends", maxCells)
	}
	if !s.cut(line) {
		if err := s.cutQuoted(line); err != nil {
			return nil, err
		}
	}
	cells := s.trimEmpty(s.cells)
	if s.clocks {
		cells = joinClocks(cells)
	}
	return cells, nil
}

func (s *splitter) trimEmpty(cells [][]byte) [][]byte {
	for s.padding = 0; len(cells) > 0 && len(cells[len(cells)-1]) == 0; s.padding++ {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func (s *splitter) hasTooManyCells(line []byte) bool {
	cells := bytes.Count(line, []byte{s.separator})
	if s.separator == blanks || s.separator == '\t' {
		cells = bytes.Count(line, []byte{' '}) + bytes.Count(line, []byte{'\t'})
	}
	return cells >= maxCells
}

// cut fills s.cells, unless the line needs the CSV reader.
func (s *splitter) cut(line []byte) bool {
	s.cells, s.enclosed = s.cells[:0], 0
	var ok bool
	if s.separator == blanks || s.separator == '\t' && bytes.IndexByte(line, ' ') >= 0 && spacedNumbers(line) {
		ok = s.cutAtBlanks(line)
	} else {
		ok = s.cutAtSeparators(line)
	}
	// Among quoted cells, any other quote is unmatched.
	return ok && (s.enclosed == 0 || bytes.Count(line, []byte{'"'}) == 2*s.enclosed)
}

func (s *splitter) cutAtSeparators(line []byte) bool {
	for more := true; more; {
		cell, end := line, bytes.IndexByte(line, s.separator)
		if end >= 0 {
			cell = line[:end]
		}
		cell = trimBlanks(cell)
		if len(cell) > 0 && cell[0] == '"' {
			cell, end = s.quotedCell(line)
			if end < 0 || end < len(line) && line[end] != s.separator {
				return false
			}
		} else if len(cell) > 0 && (cell[0] == '(' || cell[0] == '{') && end >= 0 {
			end = s.bracketedEnd(line, end)
			cell = trimBlanks(line[:end])
		}
		more = end >= 0 && end < len(line)
		if more {
			line = line[end+1:]
		}
		s.cells = append(s.cells, cell)
	}
	return true
}

// quotedCell returns what the quotes at the start of a text enclose, and where they end, or −1.
func (s *splitter) quotedCell(text []byte) (cell []byte, end int) {
	length := bytes.IndexByte(text[1:], '"')
	if text[0] != '"' || length < 0 {
		return nil, -1
	}
	s.enclosed++
	return trimBlanks(text[1 : 1+length]), length + 2
}

// tuple matches a node such as (0, 1), as networkx writes those of a grid.
const tuple = `\((?:[^(),]+, )+[^(),]+\)`

var anyTuple, firstTuple = regexp.MustCompile(tuple), regexp.MustCompile(`^ *` + tuple)

// bracketedEnd returns where the first cell of a text ends if it is a tuple, or the
// dictionary that networkx writes after the two ends. Any other ends where it seemed to.
func (s *splitter) bracketedEnd(text []byte, seeming int) int {
	if trimmed := trimBlanks(text); trimmed[0] == '{' && len(s.cells) == 2 && trimmed[len(trimmed)-1] == '}' {
		return len(text)
	}
	if s.separator != blanks && s.separator != ',' || len(s.cells) > titleRows {
		return seeming
	}
	if end := len(firstTuple.Find(text)); end > seeming && (end == len(text) || text[end] == s.separator || s.separator == blanks && text[end] == '\t') {
		return end
	}
	return seeming
}

func (s *splitter) cutAtBlanks(line []byte) bool {
	tabs := bytes.IndexByte(line, '\t') >= 0
	for line = trimBlanks(line); len(line) > 0; {
		end := bytes.IndexByte(line, ' ')
		if tabs {
			end = slices.IndexFunc(line, isBlank)
		}
		if end < 0 {
			end = len(line)
		}
		cell := line[:end]
		switch first := line[0]; {
		case first == '"':
			cell, end = s.quotedCell(line)
			if tabs || end < 0 || end < len(line) && line[end] != ' ' {
				return false
			}
		case first == '#' && end == 1:
			return true
		case first == '(' || first == '{':
			end = s.bracketedEnd(line, end)
			cell = line[:end]
		}
		s.cells, line = append(s.cells, cell), trimBlanks(line[end:])
	}
	return true
}

// spacedNumbers reports whether a line is numbers with a space between two of
// them. Lists of numbers mix spaces and tabs freely.
func spacedNumbers(line []byte) bool {
	line = trimBlanks(line)
	spaced := false
	for i, c := range line {
		if c-'0' > 9 && !isBlank(c) && c != '.' {
			return false
		}
		spaced = spaced || c == ' ' && !isBlank(line[i-1])
	}
	return spaced
}

func (s *splitter) cutQuoted(line []byte) error {
	if s.quoted == nil {
		s.quoted = csv.NewReader(s)
		s.quoted.Comma, s.quoted.FieldsPerRecord, s.quoted.ReuseRecord = rune(s.separator), -1, true
		s.quoted.TrimLeadingSpace = s.separator != '\t'
	}
	start := s.in.line
	s.offer(line)
	record, err := s.quoted.Read()
	if _, broken := errors.AsType[*csv.ParseError](err); broken {
		return s.in.errorAt(start, "a quote is not closed, or text follows it; close it at the end of the cell, and write a quote within a cell as \"\"")
	} else if err != nil {
		return err
	}
	s.cells, s.text = s.cells[:0], s.text[:0]
	for _, cell := range record {
		s.text = append(s.text, cell...)
		s.cells = append(s.cells, trimBlanks(s.text[len(s.text)-len(cell):]))
	}
	return nil
}

var backslashes = strings.NewReplacer(`\\`, `\`, `\"`, `""`)

func (s *splitter) offer(line []byte) {
	s.unread = append(append(s.unread[:0], bytes.TrimRight(line, " \t")...), '\n')
	if s.separator == blanks && bytes.IndexByte(line, '\t') >= 0 {
		s.unread = bytes.ReplaceAll(s.unread, []byte{'\t'}, []byte{' '})
	}
	if s.escapes {
		s.unread = []byte(backslashes.Replace(string(s.unread)))
	}
	s.pending = s.unread
}

// Read feeds the CSV reader a line at a time, so that it never reads ahead.
func (s *splitter) Read(p []byte) (int, error) {
	if len(s.pending) == 0 {
		line, err := s.in.continueLine()
		if err != nil {
			return 0, err
		}
		s.offer(line)
	}
	n := copy(p, s.pending)
	s.pending = s.pending[n:]
	return n, nil
}

var (
	quotedText = regexp.MustCompile(`"[^"]*"`)
	// These lines are separated by blanks, whatever commas their last cell holds.
	commaInLastCell = regexp.MustCompile(`^[^\s,]+ +[^\s,]+ +(-?\d+(,\d+)+(\.\d+)?|\{.*\})\s*$`)
)

// findSeparator returns the separator that most of the first lines have, of those with several cells.
func findSeparator(head []byte) byte {
	const enough = 50
	var votes [len(separators)]int
	lines, onlyCommas := 0, false // some line has nothing else that could separate
	for line := range bytes.Lines(head) {
		if text := bytes.TrimSpace(line); isComment(text) || !bytes.ContainsAny(text, separators+" ") {
			continue
		}
		lines++
		if lines > enough {
			break
		}
		if bytes.ContainsRune(line, '"') {
			line = quotedText.ReplaceAll(line, []byte{'x'})
		}
		if bytes.ContainsRune(line, '(') {
			line = anyTuple.ReplaceAll(line, []byte{'x'})
		}
		line = bytes.TrimSpace(line)
		if start := bytes.Index(line, []byte("{'")); start > 0 && line[len(line)-1] == '}' { // an edge's data
			line = append(line[:start:start], "{}"...)
		}
		onlyCommas = onlyCommas || bytes.ContainsRune(line, ',') && !bytes.ContainsAny(line, " \t")
		for i := range votes {
			if bytes.IndexByte(line, separators[i]) >= 0 && (separators[i] != ',' || onlyCommas || !commaInLastCell.Match(line)) {
				votes[i]++
			}
		}
	}
	separator, most := byte(blanks), 0
	for i, n := range votes {
		// In half of the lines, a tab may be just a blank.
		if needed := min(lines, enough); n > most && (2*n > needed || 2*n == needed && separators[i] != '\t') {
			separator, most = separators[i], n
		}
	}
	return separator
}
