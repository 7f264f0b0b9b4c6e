// Package modelio reads and writes model files.
package modelio

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/graphspace/graphspace/pkg/graph"
	"github.com/graphspace/graphspace/pkg/model"
)

// ReadFile reads and checks a model file.
func ReadFile(path string) (*model.Spec, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, graph.Invalidf("%w; give the path of a model file, as fit -o writes", err)
	}
	return parse(data, path)
}

// parse reads and checks the contents of a model file. Errors start with its name.
func parse(data []byte, name string) (*model.Spec, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, graph.Invalidf("%s: %w", name, err)
	}
	data = bytes.TrimRight(data, " \t\r\n")
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")) }
	if !bytes.HasPrefix(bytes.TrimLeft(data, " \t\r\n"), []byte("{")) {
		return nil, graph.Invalidf("%s: this is not a model file, which is a JSON object; make one with fit -o", name)
	}
	spec := new(model.Spec)
	err = spec.UnmarshalJSON(data) // json.Unmarshal would scan it twice more
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, graph.Invalidf("%s:%d: %w; a model file is JSON", name, line(syntax.Offset-1), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, graph.Invalidf("%s:%d: %q cannot hold a JSON %s; it needs %s", name,
			line(wrong.Offset), strings.TrimPrefix(wrong.Field, "File."), wrong.Value, describe(wrong.Type.String()))
	}
	if err != nil {
		return nil, graph.Invalidf("%s: %w", name, err)
	}
	return spec, nil
}

func describe(goType string) string {
	switch {
	case strings.HasPrefix(goType, "["):
		return "a list here"
	case goType == "bool":
		return "true or false"
	case goType == "float64":
		return "a number"
	case strings.Contains(goType, "."):
		return "an object in braces"
	case goType == "string":
		return "a name in quotes"
	}
	return "a whole number, 0 or more, written in digits alone"
}

// Write writes a model file with one key on each line, which is easy to edit.
func Write(w io.Writer, spec *model.Spec) error {
	data, err := spec.MarshalJSON()
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	var lines []string
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		lines = append(lines, fmt.Sprintf("  %q: %s", key, value))
	}
	_, err = fmt.Fprintf(w, "{\n%s\n}\n", strings.Join(lines, ",\n"))
	return err
}
