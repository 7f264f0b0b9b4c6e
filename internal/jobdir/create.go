package jobdir

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
)

// Create stores a job in a new or empty directory, with an input that writes
// its bytes as wire.Parts.Write does. When it returns, the job will survive a power
// cut; if it fails, it leaves nothing. The error matches fs.ErrExist if the
// directory already has a job.
func Create(path string, job Job, input func(io.Writer) error) (*Dir, error) {
	return create(path, job, input, placement{durable: true})
}

// CreateTemporary is Create for a job that is of no use after a power cut. The Dir is Unsynced.
func CreateTemporary(path string, job Job, input func(io.Writer) error) (*Dir, error) {
	return create(path, job, input, placement{})
}

// create writes the job file last, so that a directory with one has its input.
func create(path string, job Job, input source, how placement) (*Dir, error) {
	r, err := job.record()
	if err = cmp.Or(err, checkDigest(job.InputDigest)); err != nil {
		return nil, err
	}
	isNew, err := makeEmpty(path)
	if err != nil {
		return nil, err
	}
	d := newDir(path, job, r.body)
	d.placement = how
	// The input's name reaches the disk with the job's.
	if err = d.putInput(input, placement{durable: how.durable, batched: true}); err == nil && isNew && how.durable {
		err = syncPath(filepath.Dir(filepath.Clean(path)))
	}
	if err == nil {
		err = placement{durable: how.durable, exclusive: true}.put(d.file(jobFile), r.write)
	}
	if err == nil {
		return d, nil
	}
	// If there is a job after all, another process may be using this input.
	if _, absent := os.Lstat(d.file(jobFile)); absent != nil {
		_ = os.Remove(d.InputPath()) // the first error is the one to report
		if isNew {
			_ = os.Remove(path)
		}
	}
	return nil, err
}

// makeEmpty makes the directory, or checks that it has at most what an
// interrupted creation or a new volume would.
func makeEmpty(path string) (isNew bool, err error) {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return true, os.MkdirAll(path, 0o777)
	} else if err != nil {
		return false, graph.Invalidf("cannot keep a job in %s: %w", path, err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == jobFile }) {
		return false, graph.Invalidf("%s already holds a job: %w", path, fs.ErrExist)
	}
	for _, entry := range entries {
		name := entry.Name()
		if !precedesJob(name) && name != "lost+found" {
			return false, graph.Invalidf("%s is not a job directory, and holds other files such as %q; name a new or empty directory", path, name)
		}
	}
	return false, nil
}

func (d *Dir) putInput(input source, how placement) error {
	return how.put(d.InputPath(), func(file io.Writer) error {
		digest, err := digestOf(func(sum io.Writer) error { return input(io.MultiWriter(file, sum)) })
		if err == nil && digest != d.Job.InputDigest {
			return fmt.Errorf("the input %w: its digest is %s", ErrDamaged, digest)
		}
		return err
	})
}

// Ensure prepares a request and stores it, unless the directory has that test
// already; it then mends a damaged input. It refuses a directory with another
// job, and changes nothing there.
func Ensure(path string, request *gof.Request) (*Dir, *gof.Experiment, error) {
	experiment, err := request.Prepare()
	if err != nil {
		return nil, nil, err
	}
	full := experiment.Request()
	parts, err := wire.FromInput(full.Input)
	if err != nil {
		return nil, nil, err
	}
	job := Job{Settings: full.Settings, Notes: full.Notes, Alpha: full.Alpha, Tail: full.Tail}
	if job.InputDigest, err = digestOf(parts.Write); err != nil {
		return nil, nil, err
	}
	d, err := create(path, job, parts.Write, placement{durable: true})
	if errors.Is(err, fs.ErrExist) {
		d, err = reopen(path, job, parts.Write)
	}
	if err == nil && d.CheckVersion() == nil {
		_ = d.saveIDs(request.Input.IDs) // only a report reads them, and it can do without
	}
	return d, experiment, err
}

func reopen(path string, job Job, input source) (*Dir, error) {
	d, err := Open(path)
	if err != nil {
		return nil, err
	}
	if what := d.Job.difference(job); what != "" && d.Earlier() {
		return nil, graph.Invalidf("%s holds a job that an earlier release planned, with %s; "+
			"'graphspace merge' gives its result or lists the shards to compute, and this test needs a new directory", path, what)
	} else if what != "" {
		return nil, graph.Invalidf("%s holds another job, with %s; name a new directory, or delete that one", path, what)
	}
	if err = d.checkInput(); Lost(err) {
		err = d.putInput(input, d.placement)
	}
	if err != nil || slices.Equal(d.Job.Notes, job.Notes) || d.CheckVersion() != nil || d.Earlier() {
		return d, err
	}
	// The same graph, read with other flags: the result must tell of this reading.
	job.Labels = d.Job.Labels
	r, err := job.record()
	if err != nil {
		return nil, err
	}
	return newDir(path, job, r.body), d.put(d.file(jobFile), r.write)
}

// difference describes how j differs from another job, or is empty if they are the same test.
func (j Job) difference(other Job) string {
	switch s := j.Settings; {
	case j.InputDigest != other.InputDigest:
		return "a different graph, blocks, fit or model file"
	case j.Alpha != other.Alpha || j.Tail != other.Tail:
		return "a different `alpha` or `tail`"
	case !proto.Equal(wire.FromSettings(s), wire.FromSettings(other.Settings)):
		return fmt.Sprintf("different settings (model %s, %d samples, %d references, seed %d, statistics %s)",
			s.Model, s.Samples, s.References, s.Seed, strings.Join(s.Statistics, ","))
	}
	return ""
}
