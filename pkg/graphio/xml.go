package graphio

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

// element is a start tag. The Space of its names is their prefix.
type element xml.StartElement

// get returns "" for an attribute that is not there.
func (e element) get(name string) string {
	for _, a := range e.Attr {
		if a.Name == (xml.Name{Local: name}) {
			return a.Value
		}
	}
	return ""
}

// xmlHandler is told of each element's start, and of its end and its text.
type xmlHandler interface {
	start(e element, parent string) error
	end(name, parent, text string) error
}

// walkXML streams a document with the given root. The text of an element that
// holds others is what follows the last of them.
func walkXML(in *input, root string, h xmlHandler) error {
	d := xml.NewDecoder(in.Reader)
	d.CharsetReader = decodeCharset
	open := []string{""} // the names of the open elements, after a first ""
	var text []byte
	for {
		token, err := d.RawToken()
		in.line, _ = d.InputPos()
		parent := open[len(open)-1]
		if err != nil {
			return explainXML(in, err, parent)
		}
		switch t := token.(type) {
		case xml.CharData:
			text = append(text, t...)
			continue
		case xml.StartElement:
			if parent == "" && t.Name.Local != root {
				return in.errorf("the document is <%s>, not <%s>; name its format with `format`", t.Name.Local, root)
			}
			if len(open) == maxDepth {
				return in.errorf("elements are nested over the limit of %d deep; look for tags that are not closed", maxDepth)
			}
			d.CharsetReader = nil // only the prolog may declare an encoding
			open = append(open, t.Name.Local)
			err = h.start(element(t), parent)
		case xml.EndElement:
			if t.Name.Local != parent {
				return in.errorf("</%s> closes <%s>; mend the tags", t.Name.Local, parent)
			}
			open = open[:len(open)-1]
			err = h.end(parent, open[len(open)-1], string(text))
		default:
			continue
		}
		if err != nil {
			return err
		}
		text = text[:0]
		in.startToken()
	}
}

// pythonNames respells the names of encodings that Python's writers declare.
var pythonNames = strings.NewReplacer("latin-", "latin", "latin_", "latin", "iso8859_", "iso8859-", "euc_", "euc-", "koi8_", "koi8-")

func decodeCharset(label string, r io.Reader) (io.Reader, error) {
	if strings.HasPrefix(strings.ToLower(label), "utf") {
		return r, nil // the input has already followed the byte-order mark
	}
	encoding, err := htmlindex.Get(pythonNames.Replace(strings.ToLower(label)))
	if err != nil {
		return nil, err
	}
	return encoding.NewDecoder().Reader(r), nil
}

// explainXML words the error that ended the tokens within the element open.
// It returns nil at the proper end of a document.
func explainXML(in *input, err error, open string) error {
	syntax, broken := errors.AsType[*xml.SyntaxError](err)
	ended := errors.Is(err, io.EOF) || broken && strings.HasPrefix(syntax.Msg, "unexpected EOF")
	switch {
	case untilEOF(in.text.err) != nil:
		return in.readError(in.text.err)
	case ended && open != "":
		return in.errorf("the file ends within <%s>; close it, or fetch the file again if it was cut short", open)
	case ended && broken:
		return in.errorf("the file ends within a tag; close it, or fetch the file again if it was cut short")
	case ended:
		return nil
	case broken:
		return in.errorf("broken XML (%s); mend it, or export the file again", syntax.Msg)
	}
	return in.errorf("broken XML (%v); mend it, or save the file as XML 1.0 in UTF-8", err)
}
