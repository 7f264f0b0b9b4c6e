package graphio

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/graphspace/graphspace/pkg/graph"
)

// The values of Options.Coordinates.
const (
	planeCoordinates  = "plane"
	degreeCoordinates = "degrees"
)

// geographicCRS matches the names, codes, PROJ strings and WKT of reference systems in degrees.
var geographicCRS = regexp.MustCompile(`(?i)^\W*(geogc|(init\W+|urn:ogc:def:crs:)?(epsg:+)?4\d{3}\b|wgs ?84$)|proj\W+(longlat|latlong)|crs84`)

// drawingMarks lists the attributes that come with the x and y of a drawing: from Gephi, yEd and Pajek.
var drawingMarks = [][]string{{"r", "g", "b"}, {"size", "color"}, {"shape_type"}, {"xfact"}, {"x_fact"}}

// attributeLike returns the attribute with this name in any capitals, or nil.
func (b *builder) attributeLike(name string) *attribute {
	if a := b.attributeAt[name]; a != nil {
		return a
	}
	if at := slices.IndexFunc(b.attributes, func(a *attribute) bool { return strings.EqualFold(a.name, name) }); at >= 0 {
		return b.attributes[at]
	}
	return nil
}

// settleCoordinates finds whether x and y are a plane, degrees or a drawing.
func (b *builder) settleCoordinates() error {
	x, y, kind := b.attributeLike("x"), b.attributeLike("y"), b.opts.Coordinates
	switch {
	case kind != "" && kind != planeCoordinates && kind != degreeCoordinates:
		return graph.Invalidf("`coordinates` is %q; give it %s or %s", kind, planeCoordinates, degreeCoordinates)
	case kind != "" && (x == nil || y == nil):
		return b.in.fileErrorf("`coordinates` says what the attributes x and y are, and the nodes lack them; leave the flag out")
	case x == nil || y == nil:
	case kind == planeCoordinates:
		b.notef("x and y are places in a plane, as `coordinates` asks.")
	case kind == degreeCoordinates:
		b.copyDegrees(x, y, "as `coordinates` asks")
	case b.crs == "" || x.fromTable:
		b.findDrawing(x, y)
	case geographicCRS.MatchString(b.crs) && x.within(360) && y.within(90):
		b.copyDegrees(x, y, "as the graph's crs says")
	}
	return nil
}

func (a *attribute) within(limit float64) bool {
	return !slices.ContainsFunc(a.values, func(text string) bool {
		value, _ := parseNumber(text)
		return math.Abs(value) > limit
	})
}

// copyDegrees gives x and y the names under which spatial models read degrees.
func (b *builder) copyDegrees(x, y *attribute, reason string) {
	b.notef("x and y are degrees, %s, so they are also the attributes longitude and latitude; `coordinates` plane changes that.", reason)
	for _, copied := range []attribute{{name: "longitude", nodes: x.nodes, values: x.values}, {name: "latitude", nodes: y.nodes, values: y.values}} {
		if b.attributeLike(copied.name) == nil {
			*b.attribute(copied.name) = copied
		}
	}
}

// findDrawing keeps models from x and y if they are a layout, which follows from the edges.
func (b *builder) findDrawing(x, y *attribute) {
	lacks := func(name string) bool {
		a := b.attributeLike(name)
		return a == nil || a.fromTable != x.fromTable
	}
	if at := slices.IndexFunc(drawingMarks, func(marks []string) bool { return !slices.ContainsFunc(marks, lacks) }); at >= 0 {
		x.doubt = "x and y come with " + strings.Join(drawingMarks[at], ", ") + ", so they look like a drawing made from the edges, and not like places; " +
			"if they are places, pass `coordinates` plane or `coordinates` degrees"
		y.doubt = x.doubt
	}
}
