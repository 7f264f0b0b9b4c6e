package parquet

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true))
})

// unpack decompresses a page to the size that its header gives, and no further.
func (c *Column) unpack(codec format.CompressionCodec, packed []byte, size int) (page []byte, err error) {
	if codec == format.Uncompressed || size == 0 {
		return packed[:size], nil
	}
	c.unpacked = slices.Grow(c.unpacked[:0], size)
	page, got := c.unpacked[:size], 0
	switch codec {
	case format.Snappy:
		if got, err = s2.DecodedLen(packed); err == nil && got == size {
			_, err = s2.Decode(page, packed)
		}
	case format.Zstd:
		var d *zstd.Decoder
		if d, err = zstdDecoder(); err == nil {
			page, err = d.DecodeAll(packed, page[:0])
			got = len(page)
		}
	case format.Gzip:
		var r io.Reader
		if r, err = gzip.NewReader(bytes.NewReader(packed)); err == nil {
			got, err = io.ReadFull(r, page)
		}
	case format.Brotli:
		got, err = io.ReadFull(brotli.NewReader(bytes.NewReader(packed)), page)
	case format.Lz4Raw:
		got, err = lz4.UncompressBlock(packed, page)
	default:
		return nil, fmt.Errorf("the compression %v is not read", codec)
	}
	if err != nil || got != size {
		return nil, fmt.Errorf("a page cannot be unpacked as %v", codec)
	}
	return page, nil
}
