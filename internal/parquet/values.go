package parquet

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/plain"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
)

// values holds the values of a page, in the field of their type.
type values struct {
	len      int
	integers []int64
	floats   []float64
	bytes    []byte
	offsets  []uint32 // of the values in bytes, unless they have one width
	width    int
	counted  bool // integers has been filled from floats or text

	int32s   []int32
	float32s []float32
}

// int96Width is the size of the timestamps that Spark and Impala write.
const int96Width = 12

// decode reads n values.
func (v *values) decode(e *format.SchemaElement, named format.Encoding, data []byte, n int) error {
	decoder, err := decoderOf(named, data, n)
	if err != nil {
		return err
	}
	var found int
	switch e.Type.V {
	case format.Boolean:
		v.bytes, err = decoder.DecodeBoolean(v.bytes, data)
		found = 8 * len(v.bytes)
	case format.Int32:
		v.int32s, err = decoder.DecodeInt32(v.int32s, data)
		v.integers = widen(v.integers, v.int32s)
		found = len(v.integers)
	case format.Int64:
		v.integers, err = decoder.DecodeInt64(v.integers, data)
		found = len(v.integers)
	case format.Float:
		v.float32s, err = decoder.DecodeFloat(v.float32s, data)
		v.floats = widen(v.floats, v.float32s)
		found = len(v.floats)
	case format.Double:
		v.floats, err = decoder.DecodeDouble(v.floats, data)
		found = len(v.floats)
	case format.ByteArray:
		v.bytes, v.offsets, err = decoder.DecodeByteArray(v.bytes, data, v.offsets)
		if slices.IsSorted(v.offsets) { // lengths may overflow
			found = len(v.offsets) - 1
		}
	case format.Int96, format.FixedLenByteArray:
		v.width = int(e.TypeLength.V)
		if e.Type.V == format.Int96 {
			v.width = int96Width
		}
		v.bytes, err = decoder.DecodeFixedLenByteArray(v.bytes, data, v.width)
		found = len(v.bytes) / v.width
	default:
		return fmt.Errorf("the type %d is not read", e.Type.V)
	}
	if err == nil && (n < 0 || found < n) {
		return errSizes
	}
	v.len, v.counted = n, false
	return err
}

// decoderOf returns the decoder of an encoding, if the data does not declare more than n values.
func decoderOf(named format.Encoding, data []byte, n int) (encoding.Encoding, error) {
	switch named {
	case format.Plain:
		return new(plain.Encoding), nil
	case format.ByteStreamSplit:
		return new(bytestreamsplit.Encoding), nil
	case format.RLE:
		return &rle.Encoding{BitWidth: 1}, checkRuns(data[4:], 1, n)
	case format.DeltaBinaryPacked:
		return new(delta.BinaryPackedEncoding), checkDeltas(data, n)
	case format.DeltaLengthByteArray:
		return new(delta.LengthByteArrayEncoding), checkDeltas(data, n)
	}
	return nil, fmt.Errorf("the encoding %v is not read", named)
}

// checkDeltas checks the third number of the header, which counts the values.
func checkDeltas(data []byte, n int) error {
	var number uint64
	for range 3 {
		var length int
		number, length = binary.Uvarint(data)
		if length <= 0 {
			return errSizes
		}
		data = data[length:]
	}
	if number > uint64(n) {
		return errSizes
	}
	return nil
}

func widen[Wide int64 | float64, Narrow int32 | float32](wide []Wide, narrow []Narrow) []Wide {
	wide = slices.Grow(wide[:0], len(narrow))[:len(narrow)]
	for i, x := range narrow {
		wide[i] = Wide(x)
	}
	return wide
}

func (v *values) bytesAt(i int) []byte {
	if v.width > 0 {
		return v.bytes[i*v.width:][:v.width]
	}
	return v.bytes[v.offsets[i]:v.offsets[i+1]]
}
