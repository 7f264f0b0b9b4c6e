package graphio

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// transcript lists what a handler is told.
type transcript []string

func (t *transcript) start(e *element, _ string) error {
	*t = append(*t, fmt.Sprintf("<%s %q %q", e.name, e.get("a"), e.get("b")))
	return nil
}

func (t *transcript) end(name, _ string, text []byte) error {
	*t = append(*t, fmt.Sprintf("%q %s>", text, name))
	return nil
}

// strictTranscript reads a document with encoding/xml alone.
func strictTranscript(document string) (t transcript, err error) {
	var text []byte
	for d := xml.NewDecoder(strings.NewReader(document)); ; {
		token, err := d.Token()
		switch token := token.(type) {
		case nil:
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return t, err
		case xml.CharData:
			text = append(text, token...)
		case xml.StartElement:
			e := &element{name: token.Name.Local}
			for _, a := range token.Attr {
				if a.Name.Space == "" {
					e.add([]byte(a.Name.Local), []byte(a.Value))
				}
			}
			_, text = t.start(e, ""), nil
		case xml.EndElement:
			_, text = t.end(token.Name.Local, "", text), nil
		}
	}
}

var bogusDirective = regexp.MustCompile(`<![^-[D]`)

func agreesWithEncodingXML(t *testing.T, document string) {
	in, err := newInput(strings.NewReader(document), "file")
	if err != nil {
		return
	}
	var got transcript
	err = walkXML(in, "r", &got)
	want, strictErr := strictTranscript(document)
	if strictErr == nil && err != nil && bogusDirective.MatchString(document) {
		return // encoding/xml passes over these, which XML forbids
	}
	if (err == nil) != (strictErr == nil) || err == nil && !slices.Equal(got, want) {
		t.Errorf("%q gives\n%q, %v, and not\n%q, %v", document, got, err, want, strictErr)
	}
}

func TestXMLAgreesWithEncodingXML(t *testing.T) {
	const prolog = "<?xml version='1.0'?>\n<!DOCTYPE r [<!-- < --><!ENTITY e '>'>]>\n<r>"
	const body = `<e a="1" b='2"'/><e  a = "&lt;&#233;>" y:b="é" ></e ><é b="]">x&amp;<!-- <e/> -->y]<![CDATA[<&>]]><?p q?>é</é><e` + "\n\t" + `a=""` + "\n/></r>"
	agreesWithEncodingXML(t, prolog+body)
	added := []byte("<>\"'&=/ !?\x00\xff")
	// The document cut short, with a byte lost or a byte added, and across the end of a buffer.
	for i := range len(body) {
		agreesWithEncodingXML(t, prolog+body[:i])
		agreesWithEncodingXML(t, prolog+body[:i]+body[i+1:])
		for j, c := range added {
			if !testing.Short() || j == i%len(added) {
				agreesWithEncodingXML(t, prolog+body[:i]+string([]byte{c})+body[i:])
			}
		}
		if !testing.Short() {
			agreesWithEncodingXML(t, "<r><!--"+strings.Repeat(" ", bufferSize-len("<r><!---->")-i)+"-->"+body)
		}
	}
}
