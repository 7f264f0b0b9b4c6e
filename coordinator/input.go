package coordinator

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
)

// input is the bytes of an input, as wire.Parts.Write writes them.
type input struct {
	digest string
	data   io.ReaderAt
	size   int64
}

func (in input) reader() io.Reader { return io.NewSectionReader(in.data, 0, in.size) }

func (in input) write(w io.Writer) error {
	_, err := io.CopyBuffer(w, in.reader(), make([]byte, min(in.size, wire.MaxMessage)))
	return err
}

func inMemory(parts wire.Parts) (input, error) {
	var data bytes.Buffer
	err := parts.Write(&data)
	digest := sha256.Sum256(data.Bytes())
	return input{hex.EncodeToString(digest[:]), bytes.NewReader(data.Bytes()), int64(data.Len())}, err
}

// encode returns the input as the command line would have sent it.
func encode(in shard.Input) (input, error) {
	parts, err := wire.FromInput(in)
	if err != nil {
		return input{}, err
	}
	return inMemory(parts)
}
