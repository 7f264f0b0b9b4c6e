package graphio

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/graphspace/graphspace/pkg/graph"
)

const bufferSize = 64 << 10

var compressions = []struct {
	extension string
	signature signature
	open      func(io.Reader) (io.ReadCloser, error)
}{
	{".gz", startsWith("\x1f\x8b"), func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }},
	{".bz2", startsWith("BZh?1AY&SY"), func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil }},
	{".zst", startsWith("\x28\xb5\x2f\xfd"), func(r io.Reader) (io.ReadCloser, error) {
		d, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return d.IOReadCloser(), nil
	}},
}

// input is the content of one file, with the place that errors point to.
type input struct {
	*bufio.Reader
	data      []byte // the whole of a binary file, which then has no text
	name      string
	line      int    // the line last read, from 1
	unit      string // what line counts, if not lines
	lines     int    // how many there are, if the file says
	cellBytes int64  // of the cells so far, in a binary table
	depth     int    // how many archives the file is in
	size      int64  // of the file, or 0 if unknown
	text      *textReader
	opened    io.Closer // the file, unless it is the caller's
	long      []byte    // holds a line that outgrew the buffer
}

func newInput(r io.Reader, name string) (*input, error) {
	return newInputWithin(nil, r, name, sizeOf(r))
}

// newInputWithin opens a file that may be in an archive, whose size then sets the limits.
func newInputWithin(archive *input, r io.Reader, name string, size int64) (*input, error) {
	text := &textReader{file: countingReader{Reader: r}}
	text.outermost = &text.file
	in := &input{Reader: bufio.NewReaderSize(text, bufferSize), name: name, size: size, text: text}
	if archive != nil {
		text.outermost, in.depth = archive.text.outermost, archive.depth+1
	}
	text.packed = bufio.NewReaderSize(&text.file, bufferSize)
	magic, _ := text.packed.Peek(16) // an error comes again with the first read
	text.unpacked = io.NopCloser(text.packed)
	content := text.packed
	for _, p := range compressions {
		if p.signature(magic) {
			var err error
			if text.unpacked, err = p.open(text.packed); err != nil {
				return nil, in.readError(err)
			}
			content = bufio.NewReader(&countingReader{Reader: text.unpacked})
		}
	}
	text.decoded = transform.NewReader(content, unicode.BOMOverride(transform.Nop))
	if err := in.start(content); err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

func sizeOf(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len())
	case fs.File:
		if info, err := r.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}

// start reads all of a binary file, and refuses a file that is neither that nor text.
func (in *input) start(content *bufio.Reader) error {
	const enough = 512
	start, _ := content.Peek(enough) // an error comes again with the next read
	if err := refuseBinary(in, start, bytes.IndexByte(start, 0) < 0); err != nil {
		return err
	}
	if isBinary(start) {
		return in.readData(content)
	}
	head, err := in.Peek(bufferSize)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return in.readError(err)
	case err != nil && len(bytes.TrimSpace(head)) == 0:
		return in.fileErrorf("the file is empty; check that it was saved or downloaded in full")
	case bytes.Count(head[:min(len(head), enough)], []byte{0}) > 1:
		return in.fileErrorf("this is not text; unpack it if it is an archive, or save it as UTF-8")
	}
	return nil
}

func (in *input) readData(content io.Reader) error {
	data := bytes.NewBuffer(make([]byte, 0, in.size+bufferSize))
	for {
		_, err := io.CopyN(data, content, bufferSize)
		if err := in.checkUnpacked(uint64(data.Len())); err != nil {
			return err
		}
		if errors.Is(err, io.EOF) {
			in.data = data.Bytes()
			return nil
		} else if err != nil {
			return in.readError(err)
		}
	}
}

// checkUnpacked refuses a size that is out of proportion to that of the file.
func (in *input) checkUnpacked(size uint64) error {
	if size > uint64(in.text.unpackedLimit()) {
		return in.fileErrorf("%v", errUnpacked)
	}
	return nil
}

// countCells is checkUnpacked for a further row of a sheet or of Parquet.
func (in *input) countCells(bytes int) error {
	in.cellBytes += int64(bytes)
	return in.checkUnpacked(uint64(in.cellBytes / maxSharing))
}

func (in *input) close() {
	_ = in.text.unpacked.Close()
	if in.opened != nil {
		_ = in.opened.Close()
	}
}

// head returns the next bufferful without reading past it.
func (in *input) head() []byte {
	head, _ := in.Peek(bufferSize) // an error comes again with the next read
	return head
}

// shareRead estimates how much of the file has been read; 0 means unknown.
func (in *input) shareRead() float64 {
	if in.lines > 0 {
		return float64(in.line) / float64(in.lines)
	}
	t := in.text
	taken := float64(t.file.count-int64(t.packed.Buffered())) * float64(t.count-int64(in.Buffered())) / float64(t.count)
	if in.size == 0 {
		return 0
	}
	return taken / float64(in.size)
}

// startToken begins a stretch of text that must end within maxLine bytes.
func (in *input) startToken() { in.text.tokenStart = in.text.count }

// readLine returns the next line without its end, valid until the next read.
func (in *input) readLine() ([]byte, error) {
	in.startToken()
	return in.continueLine()
}

// continueLine is readLine for a further line of the same record.
func (in *input) continueLine() ([]byte, error) {
	in.line++
	line, err := in.ReadSlice('\n')
	if err == nil {
		return line[:len(line)-1], nil
	}
	in.long = append(in.long[:0], line...)
	for errors.Is(err, bufio.ErrBufferFull) {
		line, err = in.ReadSlice('\n')
		in.long = append(in.long, line...)
	}
	if err == nil || errors.Is(err, io.EOF) && len(in.long) > 0 {
		return bytes.TrimSuffix(in.long, []byte{'\n'}), nil
	}
	if errors.Is(err, io.EOF) {
		in.line--
		return nil, io.EOF
	}
	return nil, in.readError(err)
}

// errorf returns an error that the user can mend, at the current line.
func (in *input) errorf(format string, args ...any) error {
	return in.errorAt(in.line, format, args...)
}

func (in *input) errorAt(line int, format string, args ...any) error {
	if in.unit != "" {
		return in.fileErrorf("%s %d: %s", in.unit, max(line, 1), fmt.Sprintf(format, args...))
	}
	return graph.Invalidf("%s:%d: %s", in.name, max(line, 1), fmt.Sprintf(format, args...))
}

// fileErrorf is errorf for a fault of no one line.
func (in *input) fileErrorf(format string, args ...any) error {
	return graph.Invalidf("%s: %s", in.name, fmt.Sprintf(format, args...))
}

// readError tells a failing device from a broken or outsize file.
func (in *input) readError(err error) error {
	switch failure := in.text.file.err; {
	case failure != nil && !errors.Is(failure, io.EOF):
		return fmt.Errorf("reading %s: %w", in.name, failure)
	case errors.Is(err, graph.ErrInvalid):
		return in.errorf("%v", err)
	}
	return in.fileErrorf("cannot unpack the file (%v); fetch it again, or unpack it first", err)
}

// impliedLimit returns how many nodes or cells a file of this size may imply without listing them.
func (in *input) impliedLimit() int64 {
	return baseImplied + max(in.size, in.text.count, int64(len(in.data)))
}

// checkDeclared refuses a number of nodes that is out of proportion to the size
// of the file. With asText, their ids will be text, which costs more.
func (in *input) checkDeclared(line int, count int64, asText bool) error {
	limit := in.impliedLimit()
	if asText {
		limit /= textCost
	}
	limit = min(limit, graph.MaxNodes)
	if count > limit {
		return in.errorAt(line, "%d nodes is over the limit of %d for a file of this size; correct the number, or list each node", count, limit)
	}
	return nil
}

// checkSizes is checkDeclared for the numbers of sources and of targets.
func (in *input) checkSizes(line, sources, targets int, twoSides bool) error {
	if twoSides {
		return in.checkDeclared(line, int64(sources)+int64(targets), true)
	}
	return in.checkDeclared(line, int64(max(sources, targets)), false)
}

// countingReader counts bytes, and repeats its first error.
type countingReader struct {
	io.Reader
	count int64
	err   error
}

func (r *countingReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.Reader.Read(p)
		r.count += int64(n)
	}
	return n, r.err
}

// textReader turns every kind of line end into LF, and enforces the limits on size.
type textReader struct {
	file       countingReader
	outermost  *countingReader // the file, or the archive that it is in
	packed     *bufio.Reader
	unpacked   io.ReadCloser
	decoded    io.Reader
	count      int64
	tokenStart int64
	afterCR    bool
	err        error
}

var errUnpacked = graph.Invalidf("the file unpacks to over %d times its size; if that is right, unpack it first, or save it as plain text", maxRatio)

func (t *textReader) unpackedLimit() int64 { return baseUnpacked + maxRatio*t.outermost.count }

func (t *textReader) Read(p []byte) (int, error) {
	switch {
	case t.err != nil:
	case t.count-t.tokenStart > maxLine:
		t.err = graph.Invalidf("a line or value is over the limit of %d MiB; look for a quote that is not closed, or lost line ends", maxLine>>20)
	case t.count > t.unpackedLimit():
		t.err = errUnpacked
	}
	n := 0
	for n < len(p) && t.err == nil {
		var got int
		got, t.err = t.decoded.Read(p[n:])
		n += t.unifyLineEnds(p[n : n+got])
	}
	t.count += int64(n)
	if n > 0 {
		return n, nil
	}
	return 0, t.err
}

// unifyLineEnds rewrites p in place and returns its new length.
func (t *textReader) unifyLineEnds(p []byte) int {
	kept := 0
	for rest := p; len(rest) > 0; {
		if t.afterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
		var line []byte
		line, rest, t.afterCR = bytes.Cut(rest, []byte{'\r'})
		kept += copy(p[kept:], line)
		if t.afterCR {
			p[kept] = '\n'
			kept++
		}
	}
	return kept
}

// untilEOF turns the end of the input into success.
func untilEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
