// Package report writes results as text for people and as JSON for programs.
// Both come from the same result, so they cannot disagree.
package report

import (
	"bytes"
	"encoding/json"
	"io"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

// JSON writes a result message of the gRPC API, with the schema's field names
// and with zero values written out.
func JSON(w io.Writer, message proto.Message) error {
	data, err := protojson.MarshalOptions{UseProtoNames: true, EmitUnpopulated: true}.Marshal(message)
	if err != nil {
		return err
	}
	// protojson varies its spacing on purpose; equal results must give equal bytes.
	var out bytes.Buffer
	if err := json.Indent(&out, data, "", "  "); err != nil {
		return err
	}
	out.WriteByte('\n')
	_, err = out.WriteTo(w)
	return err
}
