package graphio

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// checkWorkbook finds what excelize passes over in silence, and what would cost it far
// more memory than the file's size warrants.
func checkWorkbook(a *archive) error {
	var tags tagCounter
	for _, m := range a.members {
		r, err := a.unpack(m)
		if err != nil {
			return err
		}
		if name := strings.ToLower(m.Name); strings.Contains(name, "sheet") && strings.HasSuffix(name, ".xml") {
			err = checkSheet(r)
		} else {
			_, err = io.Copy(&tags, r) // checks the checksum too
		}
		if err != nil {
			return a.in.fileErrorf("%s of the workbook cannot be read (%v); open the file in a spreadsheet and save it again", quote(m.Name), err)
		}
	}
	if limit := baseTags + tagsPerByte*len(a.in.data); int(tags) > limit {
		return a.in.fileErrorf("the workbook's styles and strings are over the limit of %d XML tags for its size; save the sheet as CSV", limit)
	}
	return nil
}

type tagCounter int

func (c *tagCounter) Write(p []byte) (int, error) {
	*c += tagCounter(bytes.Count(p, []byte{'<'}))
	return len(p), nil
}

// sheetCell is what has been seen of a cell in a sheet's XML.
type sheetCell struct {
	name           string
	tags           int
	formula, value bool
}

// checkSheet refuses XML that breaks off, and a formula that was never worked out, which would read as an empty cell.
func checkSheet(r io.Reader) error {
	var cell *sheetCell
	depth, inValue := 0, false
	for d := xml.NewDecoder(r); ; {
		token, err := d.Token()
		switch t := token.(type) {
		case nil:
			return untilEOF(err)
		case xml.StartElement:
			depth, inValue = depth+1, t.Name.Local == "v"
			if cell != nil {
				cell.tags, cell.formula = cell.tags+1, cell.formula || t.Name.Local == "f"
			} else if t.Name.Local == "c" {
				cell = &sheetCell{name: element(t).get("r"), value: element(t).get("t") == "str"} // text may be empty
			}
			if depth > maxDepth || cell != nil && cell.tags > baseTags {
				return errors.New("its tags are over the limit")
			}
		case xml.CharData:
			if cell != nil && inValue {
				cell.value = true
			}
		case xml.EndElement:
			depth, inValue = depth-1, false
			if cell == nil || t.Name.Local != "c" {
				continue
			}
			if cell.formula && !cell.value {
				return fmt.Errorf("the formula in %.12s has no value", cell.name)
			}
			cell = nil
		}
	}
}
