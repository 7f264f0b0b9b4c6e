package graphio

import (
	"math"

	"github.com/graphspace/graphspace/internal/notation"
)

// dlMissing is where UCINET's codes for a missing value start.
const dlMissing = 1e37

type dlCell struct {
	row, column, line int
	value             float64
}

// readMatrices reads all matrices, to check their sizes, and keeps one. Line ends mean nothing in them.
func (d *dl) readMatrices(wanted int) error {
	var cells []dlCell
	for i := range d.matrices {
		found, err := d.readMatrix()
		if err != nil {
			return err
		}
		if i == wanted {
			cells = found
		}
	}
	if word, err := d.word(dlSeparators); err != nil {
		return err
	} else if word != nil {
		return d.in.errorf("%s comes after all the values that the header calls for; correct N or NM, or the format", quote(word))
	}
	rows, columns := d.axes[0], d.axes[1]
	return readNumbers(d.builder, numberMatrix{
		height: rows.size, width: columns.size, rowNames: rows.labels, columnNames: columns.labels,
		cells: func(add func(row, column int, value float64) error) error {
			for _, c := range cells {
				d.in.line = c.line
				if err := add(c.row, c.column, c.value); err != nil {
					return err
				}
			}
			return nil
		},
	})
}

// readMatrix returns the cells that are not 0, with the mirror image of a half.
func (d *dl) readMatrix() (cells []dlCell, err error) {
	rows, columns := d.axes[0], d.axes[1]
	for j := 0; j < columns.size && columns.embedded; j++ {
		if err := d.readEmbedded(columns, j); err != nil {
			return nil, err
		}
	}
	for i := range rows.size {
		if rows.embedded {
			if err := d.readEmbedded(rows, i); err != nil {
				return nil, err
			}
		}
		first, end := i, i+1
		if d.layout.lower {
			first = 0
		}
		if d.layout.upper {
			end = columns.size
		}
		for j := first; j < end; j++ {
			if i == j && d.noDiagonal {
				continue
			}
			value, err := d.readValue()
			if err != nil {
				return nil, err
			}
			if value != 0 {
				cells = append(cells, dlCell{i, j, d.in.line, value})
			}
			if value != 0 && i != j && d.layout.lower != d.layout.upper {
				cells = append(cells, dlCell{j, i, d.in.line, value})
			}
		}
	}
	return cells, nil
}

// readEmbedded reads the label of a row or column, which must be the same in each matrix.
func (d *dl) readEmbedded(axis *dlAxis, at int) error {
	word, err := d.neededWord(dlSeparators)
	if err != nil {
		return err
	}
	place, err := d.place(axis, word)
	if err == nil && place != at {
		return d.in.errorf("the label %s is repeated or out of order; correct it, or the number of values before it", quote(word))
	}
	return err
}

// readValue returns NaN for a missing value.
func (d *dl) readValue() (float64, error) {
	word, err := d.neededWord(dlSeparators)
	value, ok := parseNumber(word)
	switch {
	case err != nil || ok && value < dlMissing:
		return value, err
	case !ok && string(word) != "." && !notation.Missing(string(word)):
		return 0, d.in.errorf("%s is not a number; correct it, or say \"LABELS EMBEDDED\" in the header if it is a label", quote(word))
	}
	return math.NaN(), nil
}
