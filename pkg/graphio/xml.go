package graphio

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/orisano/gosax"
	"golang.org/x/text/encoding/htmlindex"
)

// element is a start tag, valid until the next.
type element struct {
	name       string // without the prefix of its name space
	prefixed   bool
	attributes []gosax.Attribute
}

func (e *element) add(name, value []byte) {
	e.attributes = append(e.attributes, gosax.Attribute{Key: name, Value: value})
}

// get returns nil for an attribute that is not there.
func (e *element) get(name string) []byte {
	for _, a := range e.attributes {
		if string(a.Key) == name {
			return a.Value
		}
	}
	return nil
}

// xmlHandler is told of each element's start, and of its end and its text.
type xmlHandler interface {
	start(e *element, parent string) error
	end(name, parent string, text []byte) error
}

// xmlWalker cuts a document up with gosax, which is fast and checks next to nothing.
// So it shows any token that is out of the ordinary to encoding/xml, which is strict.
type xmlWalker struct {
	in      *input
	root    string
	handler xmlHandler
	open    []string // the elements, after a first ""
	element element
	text    []byte
	names   textStore
}

// walkXML streams a document with the given root. The text of an element that
// holds others is that of its last child on.
func walkXML(in *input, root string, h xmlHandler) error {
	w := &xmlWalker{in: in, root: root, handler: h, open: make([]string, 1, maxDepth)}
	body, err := w.readProlog()
	if err != nil {
		return err
	}
	for events := gosax.NewReaderSize(body, bufferSize); ; {
		event, err := events.Event()
		switch {
		case err != nil:
			return w.explain(err)
		case event.Type() == gosax.EventEOF && len(w.open) > 1:
			return w.explain(io.EOF)
		case event.Type() == gosax.EventEOF:
			return nil
		}
		if err := w.take(event); err != nil {
			return err
		}
	}
}

// readProlog reads up to the root, and returns the rest in UTF-8.
func (w *xmlWalker) readProlog() (*bufio.Reader, error) {
	body := w.in.Reader
	d := xml.NewDecoder(body) // it reads no further than each token
	d.CharsetReader = func(label string, _ io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") {
			return body, nil // the byte-order mark has settled it
		}
		encoding, err := htmlindex.Get(label)
		if err == nil {
			body = bufio.NewReader(encoding.NewDecoder().Reader(body))
		}
		return body, err
	}
	for w.in.line = 1; ; {
		switch next, _ := body.Peek(2); { // an error comes again with the next read
		case string(next) == "<?" || string(next) == "<!":
			before, _ := d.InputPos()
			_, err := d.RawToken()
			after, _ := d.InputPos()
			w.in.line += after - before
			if err != nil {
				return nil, w.explain(err)
			}
		case len(next) > 0 && next[0] != '<':
			w.in.line += bytes.Count(next[:1], []byte{'\n'})
			_, _ = body.Discard(1)
		default:
			return body, nil
		}
	}
}

// What the bytes of a token may hold.
const (
	hasLineEnd = 1 << iota
	hasNonASCII
	hasOddByte // markup, a reference, the end of CDATA, or a byte that is not allowed
	hasNonName
)

var xmlBytes = func() (classes [256]uint8) {
	for c := range classes {
		switch {
		case c == '\n':
			classes[c] = hasLineEnd | hasNonName
		case c >= utf8.RuneSelf:
			classes[c] = hasNonASCII | hasNonName
		case c < ' ' && c != '\t' || c == '<' || c == '&' || c == ']':
			classes[c] = hasOddByte | hasNonName
		case !isWordRune(rune(c)) && !strings.ContainsRune("_-.:", rune(c)):
			classes[c] = hasNonName
		}
	}
	return classes
}()

func classOf(text []byte) (class uint8) {
	for _, c := range text {
		class |= xmlBytes[c]
	}
	return class
}

func ordinaryName(name []byte) bool {
	return len(name) > 0 && name[0] >= 'A' && classOf(name)&hasNonName == 0
}

func (w *xmlWalker) take(event gosax.Event) error {
	token := event.Bytes
	isTag := event.Type() == gosax.EventStart || event.Type() == gosax.EventEnd
	inner := token
	if isTag {
		inner = token[1:]
	}
	class := classOf(inner)
	ordinary := class&hasOddByte == 0 && (class&hasNonASCII == 0 || utf8.Valid(token))
	if class&hasLineEnd != 0 {
		w.in.line += bytes.Count(token, []byte{'\n'})
	}
	switch {
	case isTag:
		return w.takeTag(token, ordinary)
	case ordinary:
		w.text = append(w.text, token...)
		return nil
	}
	checked, err := w.check(token)
	text, _ := checked.(xml.CharData)
	w.text = append(w.text, text...)
	return err
}

// check returns a token as encoding/xml reads it.
func (w *xmlWalker) check(token []byte) (xml.Token, error) {
	unread := bytes.NewReader(token)
	checked, err := xml.NewDecoder(unread).RawToken()
	if err == nil && unread.Len() > 0 {
		err = &xml.SyntaxError{Msg: "stray quotes or brackets"}
	}
	if err != nil {
		return nil, w.explain(err)
	}
	return checked, nil
}

func (w *xmlWalker) takeTag(tag []byte, ordinary bool) error {
	closes, empty := tag[1] == '/', tag[len(tag)-2] == '/'
	name, rest := gosax.Name(tag)
	ordinary = ordinary && ordinaryName(name) && (!closes || len(name)+len("</>") == len(tag))
	e := &w.element
	for e.attributes = e.attributes[:0]; ordinary && len(rest) > 0; {
		a, later, err := gosax.NextAttribute(rest)
		rest = later
		if a.Key != nil || err != nil {
			ordinary = ordinaryName(a.Key) && len(a.Value) >= 2
			if ordinary {
				e.add(a.Key, a.Value[1:len(a.Value)-1])
			}
		}
	}
	if !ordinary {
		checked, err := w.check(tag)
		if err != nil {
			return err
		}
		start, _ := checked.(xml.StartElement)
		e.attributes = e.attributes[:0]
		for _, a := range start.Attr {
			if a.Name.Space == "" {
				e.add([]byte(a.Name.Local), []byte(a.Value))
			}
		}
	}
	colon := bytes.IndexByte(name, ':')
	e.prefixed, name = colon >= 0, name[colon+1:]
	if !closes {
		if err := w.start(name); err != nil || !empty {
			return err
		}
	}
	return w.end(name)
}

func (w *xmlWalker) start(name []byte) error {
	depth := len(w.open)
	switch {
	case depth == 1 && string(name) != w.root:
		return w.in.errorf("the document is <%s>, not <%s>; name its format with `format`", name, w.root)
	case depth == maxDepth:
		return w.in.errorf("elements are nested over the limit of %d deep; look for tags that are not closed", maxDepth)
	}
	// The element before it at this depth has left its name, which is mostly the same.
	w.open = w.open[:depth+1]
	if w.open[depth] != string(name) {
		w.open[depth] = w.names.keep(name)
	}
	w.element.name, w.text = w.open[depth], w.text[:0]
	w.in.startToken()
	return w.handler.start(&w.element, w.open[depth-1])
}

func (w *xmlWalker) end(name []byte) error {
	depth := len(w.open) - 1
	open, text := w.open[depth], w.text
	if open != string(name) || depth == 0 {
		return w.in.errorf("</%s> closes <%s>; mend the tags", name, open)
	}
	w.open, w.text = w.open[:depth], w.text[:0]
	w.in.startToken()
	return w.handler.end(open, w.open[depth-1], text)
}

// explain words the error with which the tokens ended.
func (w *xmlWalker) explain(err error) error {
	in, open := w.in, w.open[len(w.open)-1]
	switch syntax, broken := errors.AsType[*xml.SyntaxError](err); {
	case untilEOF(in.text.err) != nil:
		return in.readError(in.text.err)
	case errors.Is(err, io.EOF) && open != "":
		return in.errorf("the file ends within <%s>; close it, or fetch the file again if it was cut short", open)
	case errors.Is(err, io.EOF):
		return in.errorf("the file ends within a tag; close it, or fetch the file again if it was cut short")
	case broken:
		return in.errorf("broken XML (%s); mend it, or export the file again", syntax.Msg)
	}
	return in.errorf("broken XML (%v); mend it, or save the file as XML 1.0 in UTF-8", err)
}
