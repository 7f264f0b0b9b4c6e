package graphio

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
)

var geoJSONSignature = regexp.MustCompile(`^\s*\{\s*"`)

type feature struct {
	ID         json.RawMessage `json:"id"`
	Properties json.RawMessage `json:"properties"`
	Geometry   struct {
		Type        string          `json:"type"`
		Coordinates json.RawMessage `json:"coordinates"`
	} `json:"geometry"`
}

// geoJSONTable rewrites a FeatureCollection as a node table: a column for each
// property of the first feature, and the centre of each shape in lat and lon.
// Properties have no order, so the first that holds a node's id comes first.
func geoJSONTable(in *input, isNode func(string) bool) (*input, error) {
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	var names []string
	err := eachFeature(in, func(f feature) error {
		keys, values, err := f.columns()
		if err != nil {
			return err
		}
		if names == nil {
			names = keys
			id := max(slices.IndexFunc(names, func(name string) bool { return isNode(values[name]) }), 0)
			names[0], names[id] = names[id], names[0]
			_ = w.Write(names) // a Buffer cannot fail
		}
		if int64(text.Len()) > in.impliedLimit() {
			return errors.New("the first feature has far more properties than the rest")
		}
		row := make([]string, len(names))
		for i, name := range names {
			row[i] = values[name]
		}
		return w.Write(row)
	})
	w.Flush()
	switch {
	case err != nil && errors.Is(err, in.text.err) && untilEOF(err) != nil:
		return nil, in.readError(err)
	case err != nil:
		return nil, in.fileErrorf("cannot read this as GeoJSON (%v); give a FeatureCollection, or a table with a row for each node", err)
	case len(names) == 0:
		return nil, in.fileErrorf("this JSON has no features with properties; give a FeatureCollection, or a table with a row for each node")
	}
	return newInput(&text, in.name+" (as a table)")
}

func eachFeature(in *input, use func(feature) error) error {
	d := json.NewDecoder(in)
	return eachMember(d, func(key string) error {
		if key != "features" {
			return d.Decode(new(json.RawMessage))
		}
		if open, err := d.Token(); err != nil || open != json.Delim('[') {
			return cmp.Or(err, errors.New("the features are not a list"))
		}
		for ; d.More(); in.startToken() {
			var f feature
			if err := d.Decode(&f); err != nil {
				return err
			}
			if err := use(f); err != nil {
				return err
			}
		}
		_, err := d.Token()
		return err
	})
}

// eachMember calls use, which must read the value, for each key of an object in order.
func eachMember(d *json.Decoder, use func(key string) error) error {
	if open, err := d.Token(); err != nil || open != json.Delim('{') {
		return err
	}
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		if err := use(key); err != nil {
			return err
		}
	}
	_, err := d.Token()
	return err
}

func (f feature) columns() (keys []string, values map[string]string, err error) {
	values = map[string]string{}
	set := func(key, value string) {
		if _, known := values[key]; !known {
			keys, values[key] = append(keys, key), value
		}
	}
	d := json.NewDecoder(bytes.NewReader(f.Properties))
	err = untilEOF(eachMember(d, func(key string) error {
		var value json.RawMessage
		err := d.Decode(&value)
		set(key, jsonText(value))
		return err
	}))
	// Tools number features as they please, so this id does not take the place of a property.
	if f.ID != nil {
		set("feature", jsonText(f.ID))
	}
	var lat, lon string
	if centre, ok := f.centre(); ok {
		lon, lat = strconv.FormatFloat(centre[0], 'f', 6, 64), strconv.FormatFloat(centre[1], 'f', 6, 64)
	}
	set("lat", lat)
	set("lon", lon)
	return keys, values, err
}

// jsonText returns a string without its quotes, null as "", and any other value as written.
func jsonText(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

type point [2]float64

// centre returns a point, or the centroid of polygons in plain degrees. It
// fails for other shapes, for projected coordinates, and across the antimeridian.
func (f feature) centre() (centre point, ok bool) {
	polygons := make([][][]point, 1)
	var err error
	switch coordinates := f.Geometry.Coordinates; f.Geometry.Type {
	case "Point":
		err = json.Unmarshal(coordinates, &centre)
		return centre, err == nil && centre.onEarth()
	case "Polygon":
		err = json.Unmarshal(coordinates, &polygons[0])
	case "MultiPolygon":
		err = json.Unmarshal(coordinates, &polygons)
	}
	var total float64
	var moment point
	west, east := math.Inf(1), math.Inf(-1)
	for _, rings := range polygons {
		for i, ring := range rings {
			area, m := ringMoments(ring)
			// The first ring is the outline and the rest are holes, whichever way they run.
			sign := math.Copysign(1, area)
			if i > 0 {
				sign = -sign
			}
			total, moment = total+sign*area, point{moment[0] + sign*m[0], moment[1] + sign*m[1]}
			for _, p := range ring {
				west, east = min(west, p[0]), max(east, p[0])
			}
		}
	}
	centre = point{moment[0] / total, moment[1] / total}
	return centre, err == nil && east-west <= 180 && centre.onEarth()
}

func (p point) onEarth() bool { return math.Abs(p[0]) <= 360 && math.Abs(p[1]) <= 90 }

// ringMoments returns the signed area of a ring, and that times its centroid.
func ringMoments(ring []point) (area float64, moment point) {
	for i, p := range ring {
		q := ring[(i+1)%len(ring)]
		cross := p[0]*q[1] - q[0]*p[1]
		area += cross / 2
		moment = point{moment[0] + (p[0]+q[0])*cross/6, moment[1] + (p[1]+q[1])*cross/6}
	}
	return area, moment
}
