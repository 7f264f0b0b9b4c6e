package graphio

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
)

var jsonSignature = matches(`^(\{\s*"[^"\n]*"\s*:|\[\s*\{)`)

// nodeLinkFile is the node-link JSON of networkx and D3. Cytoscape.js and the JSON
// Graph Format keep the same lists one level down.
type nodeLinkFile struct {
	Directed, Multigraph *bool
	Nodes, Edges, Links  json.RawMessage
	Elements, Graph      json.RawMessage
}

// jsonRecord is a node or an edge.
type jsonRecord map[string]json.RawMessage

type nodeLink struct {
	*markup
	listed []node
	idKey  string // "" if nodes are known by position alone
	// byPosition says that an end which is a JSON number is a place in the list of nodes.
	byPosition bool
}

func readNodeLink(b *builder) error {
	file, err := decodeNodeLink(b.in)
	if err != nil {
		return err
	}
	j := &nodeLink{markup: newMarkup(b, "node-link JSON"), byPosition: file.Nodes != nil}
	if file.Directed != nil {
		b.declareDirection(*file.Directed)
	}
	b.multi = file.Multigraph != nil && *file.Multigraph
	if values := (jsonRecord{}); json.Unmarshal(file.Graph, &values) == nil {
		b.crs = jsonText(values["crs"])
	}
	if err := j.eachRecord("node", file.Nodes, j.readNode); err != nil {
		return err
	}
	if err := j.eachRecord("edge", file.Edges, j.readEdge); err != nil {
		return err
	}
	return j.finish()
}

func decodeNodeLink(in *input) (file nodeLinkFile, err error) {
	var text bytes.Buffer
	for err == nil {
		in.startToken()
		_, err = io.CopyN(&text, in, bufferSize)
	}
	if untilEOF(err) != nil {
		return file, in.readError(err)
	}
	if bytes.HasPrefix(bytes.TrimSpace(text.Bytes()), []byte{'['}) {
		err = json.Unmarshal(text.Bytes(), &file.Edges)
	} else if err = json.Unmarshal(text.Bytes(), &file); err == nil && file.Edges == nil && file.Links == nil {
		if inner := slices.Concat(file.Elements, file.Graph); len(inner) > 0 {
			err = json.Unmarshal(inner, &file)
		}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := text.Bytes()[:min(int(syntax.Offset), text.Len())]
		return file, in.errorAt(bytes.Count(before, []byte{'\n'})+1, "this is not valid JSON (%v, after %s); save one object, with null in the place of NaN", err, quote(before[max(len(before)-30, 0):]))
	}
	if err != nil || (file.Edges == nil) == (file.Links == nil) {
		return file, in.fileErrorf("this JSON is not in node-link form; give it one list \"edges\" or \"links\", and true or false for \"directed\", as networkx's node_link_data does")
	}
	if file.Edges == nil {
		file.Edges = file.Links
	}
	return file, nil
}

func (j *nodeLink) eachRecord(unit string, list json.RawMessage, use func(jsonRecord) error) error {
	j.in.unit, j.in.line = unit, 0
	d := json.NewDecoder(bytes.NewReader(list))
	if open, _ := d.Token(); list != nil && open != json.Delim('[') {
		return j.in.fileErrorf("the %ss of this JSON are not a list; write them as networkx's node_link_data does", unit)
	}
	for r := (jsonRecord{}); d.More(); clear(r) {
		j.in.line++
		if err := d.Decode(&r); err != nil || r == nil {
			return j.in.errorf("this is not a JSON object; write it with named values, as networkx's node_link_data does")
		}
		// Cytoscape.js, graphology and the JSON Graph Format keep values one level down.
		for _, key := range []string{"data", "attributes", "metadata"} {
			if inner := (jsonRecord{}); bytes.HasPrefix(r[key], []byte{'{'}) && json.Unmarshal(r[key], &inner) == nil {
				delete(r, key)
				maps.Copy(inner, r)
				r = inner
			}
		}
		if err := use(r); err != nil {
			return err
		}
	}
	return nil
}

// firstKey returns the first of these keys that the record has, or "".
func (r jsonRecord) firstKey(keys ...string) string {
	for _, key := range keys {
		if r[key] != nil {
			return key
		}
	}
	return ""
}

// take removes a value and returns it.
func (r jsonRecord) take(key string) json.RawMessage {
	defer delete(r, key)
	return r[key]
}

func (j *nodeLink) readNode(r jsonRecord) error {
	if len(j.listed) == 0 {
		j.idKey = r.firstKey("id", "key", "name")
	}
	id := strconv.Itoa(len(j.listed))
	if j.idKey != "" {
		id = jsonText(r.take(j.idKey))
	}
	// D3 looks nodes up by position unless they have ids, and so did networkx before 2.0.
	j.byPosition = j.byPosition && (j.idKey == "name" || !isNumber(id))
	n, err := j.declareNode([]byte(id))
	if err != nil {
		return err
	}
	j.listed = append(j.listed, n)
	for _, key := range slices.Sorted(maps.Keys(r)) {
		j.attribute(key).set(n, jsonText(r[key]))
	}
	return nil
}

func (j *nodeLink) readEdge(r jsonRecord) error {
	source, target := r.take(cmp.Or(r.firstKey("source"), "from")), r.take(cmp.Or(r.firstKey("target"), "to"))
	if err := j.setEnds(j.end(source), j.end(target)); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(r)) {
		j.setField(j.field([]byte(key)), []byte(jsonText(r[key])))
	}
	return j.endEdge()
}

func (j *nodeLink) end(value json.RawMessage) []byte {
	at, isWhole := wholeNumber([]byte(value))
	switch {
	case !isWhole:
		return []byte(jsonText(value))
	case j.byPosition && at < int64(len(j.listed)):
		return []byte(j.ids.text(j.listed[at]))
	}
	return value
}
