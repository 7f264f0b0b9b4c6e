package jobdir

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"

	"github.com/graphspace/graphspace/pkg/graph"
)

// Format is the version of the layout. Later releases must still read earlier ones.
const Format = 1

// Why a file cannot be used. One that is absent matches fs.ErrNotExist.
var (
	ErrDamaged = errors.New("is damaged")
	ErrForeign = errors.New("belongs to another job")
)

// A record is a file of the line "graphspace FORMAT KEY CHECKSUM" and a body.
// The key says what the body is about, and the checksum covers both.
type record struct {
	key  string
	body []byte
}

func (r record) header() string {
	sum := sha256.New()
	fmt.Fprintln(sum, r.key)
	sum.Write(r.body)
	return fmt.Sprintf("graphspace %d %s %x\n", Format, r.key, sum.Sum(nil))
}

func (r record) write(w io.Writer) error {
	_, err := w.Write(append([]byte(r.header()), r.body...))
	return err
}

func readRecord(path string) (record, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return record{}, err
	}
	line, body, _ := bytes.Cut(data, []byte("\n"))
	fields := strings.SplitN(string(line), " ", 4)
	if len(fields) != 4 || fields[0] != "graphspace" {
		return record{}, unusable(path, ErrDamaged)
	}
	if format, _ := strconv.Atoi(fields[1]); format > Format {
		return record{}, graph.Invalidf("%s %w, or is in format %d and needs a later release of graphspace", path, ErrDamaged, format)
	}
	r := record{fields[2], body}
	if r.header() != string(line)+"\n" {
		return record{}, unusable(path, ErrDamaged)
	}
	return r, nil
}

// readBody returns the body of a record that must have this key.
func readBody(path, key string) ([]byte, error) {
	r, err := readRecord(path)
	if err == nil && r.key != key {
		return nil, unusable(path, ErrForeign)
	}
	return r.body, err
}

func unusable(path string, why error) error { return graph.Invalidf("%s %w", path, why) }

// Lost reports whether the error says only that a file is absent, damaged or
// another job's. Making the file again is then the remedy.
func Lost(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) || errors.Is(err, ErrForeign)
}

const temporaryPrefix = ".graphspace-tmp-"

// placement is how a new file gets its name.
type placement struct {
	durable   bool // the file must survive a power cut
	batched   bool // a later file of the directory will see to its name
	exclusive bool // fail with fs.ErrExist rather than replace another
}

// put writes a file under a name of its own and then moves it into place, so
// that readers and other writers see all of it or nothing.
func (p placement) put(path string, write func(io.Writer) error) error {
	temporary := filepath.Join(filepath.Dir(path), temporaryPrefix+rand.Text())
	err := p.fill(temporary, write)
	if err == nil {
		err = p.move(temporary, path)
	}
	if err != nil || p.exclusive {
		_ = os.Remove(temporary) // if it is there
	}
	if err == nil && p.durable && !p.batched {
		err = syncPath(filepath.Dir(path))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok && cause.Path == temporary {
		err = cause.Err
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

func (p placement) fill(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = write(file); err == nil && p.durable {
		err = file.Sync()
	}
	// NFS reports a full disk only on closing.
	if closeErr := file.Close(); err == nil {
		return closeErr
	}
	return err
}

func (p placement) move(from, to string) error {
	if p.exclusive {
		// Any other error is a file system without links, where rename must do.
		if err := os.Link(from, to); err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return os.Rename(from, to)
}

// syncPath flushes a file or a directory, where the system can.
func syncPath(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // nothing was written through it
	if err := file.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
