package graphio_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/graphspace/graphspace/pkg/graphio"
)

func declaring(encoding, id string) string {
	return `<?xml version="1.0" encoding="` + encoding + `"?>` + "\n" + `<graphml><graph><node id="` + id + `"/></graph></graphml>`
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

var xmlExamples = []example{
	{name: "UTF-16", text: utf16(declaring("UTF-16", "é")), want: "u | é |"},
	{name: "UTF-8 that says UTF-16", text: declaring("UTF-16", "é"), want: "u | é |"},
	{name: "Windows-1252", text: declaring("windows-1252", "\x80"), want: "u | € |"},
	{name: "unknown encoding", text: declaring("klingon", "a"), refusal: "file:1: ... klingon ... in UTF-8"},
	{name: "not UTF-8", text: declaring("UTF-8", "\xe9"), refusal: "file:2: broken XML (invalid UTF-8)"},
	{name: "references", text: declaring("UTF-8", "&lt;&#233;>"), want: "u | <é> |"},
	{name: "doctype", text: "<!DOCTYPE graphml [<!-- < --><!ENTITY e '>'>]>\n<graphml><graph><node id='a'/></graph></graphml>", want: "u | a |"},
	{name: "prefixes", text: `<g:graphml xmlns:g="u"><g:graph><g:node y:id="b" id="a"/></g:graph></g:graphml>`, want: "u | a |"},
	{name: "other root", text: "\n<gexf/>", flags: "`format` graphml", refusal: "file:2: the document is <gexf>, not <graphml>"},
	{name: "tag of several lines", text: "<graphml><graph>\r\n<edge\r\nsource='a'/>", refusal: "file:3: an edge lacks"},
	{name: "cut within a tag", text: "<graphml><graph>\n<node id='a", refusal: "file:2: the file ends within <graph>"},
	{name: "cut within the root's tag", text: "<graphml a", refusal: "file:1: the file ends within a tag"},
}

func TestXML(t *testing.T) { runExamples(t, xmlExamples) }

func TestXMLCutShortIsRefused(t *testing.T) {
	for _, text := range []string{graphMLExamples[0].text, gexfExamples[0].text} {
		for end := len("<gexf"); end < len(text); end++ {
			_, err := graphio.Read(strings.NewReader(text[:end]), "file", graphio.Options{})
			wantRefusal(t, err)
		}
	}
}
