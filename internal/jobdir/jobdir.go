// Package jobdir keeps a test on disk, so that it outlives a process or can be
// shared by several. A job directory holds:
//
//	job           the settings, the notes, and the input's digest
//	input-DIGEST  the graph, as wire.Parts.Write encodes it
//	ids           the nodes' ids, if they are known, for reports
//	plan          the shards, and the shard.Version that they are for
//	shards/I      the values of shard I; I.vN if version N had to compute it afresh
//	result        the outcome, or else
//	failure       why there is none
//
// Every file is checksummed and appears whole or not at all. Nothing is locked,
// so the directory may be on NFS. A shard's file names the input, the settings,
// the shard.Version and the ranges that gave it, so values of different jobs or
// versions are never mixed. The methods are safe for concurrent use.
package jobdir

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/graphspace/graphspace/internal/option"
	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/gof"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

const (
	jobFile     = "job"
	inputPrefix = "input-"
	idsFile     = "ids"
	planFile    = "plan"
	shardsDir   = "shards"
	resultFile  = "result"
	failureFile = "failure"
)

// Job is a gof.Request with a digest in place of its input.
type Job struct {
	// InputDigest is the SHA-256 of the input's bytes, in hexadecimal.
	InputDigest string
	// Settings, Alpha and Tail are best stored with their defaults filled in.
	// Otherwise the release that finishes the job supplies them.
	Settings shard.Settings
	Alpha    float64
	Tail     gof.Tail
	Notes    []string
	// Labels are the creator's own, such as the time of submission.
	Labels map[string]string
}

// storedJob is the body of the job file.
type storedJob struct {
	Input    string            `json:"input"`
	Settings json.RawMessage   `json:"settings"`
	Alpha    float64           `json:"alpha"`
	Tail     gof.Tail          `json:"tail"`
	Notes    [][]byte          `json:"notes,omitempty"` // they may quote bytes that are not UTF-8
	Labels   map[string]string `json:"labels,omitempty"`
}

func (j Job) record() (record, error) {
	settings, err := protojson.Marshal(wire.FromSettings(j.Settings))
	if err != nil {
		return record{}, err
	}
	stored := storedJob{Input: j.InputDigest, Settings: settings, Alpha: j.Alpha, Tail: j.Tail, Labels: j.Labels}
	for _, note := range j.Notes {
		stored.Notes = append(stored.Notes, []byte(option.Flags(note)))
	}
	body, err := json.Marshal(stored)
	if err != nil {
		return record{}, graph.Invalidf("cannot store the job: %w", err)
	}
	return record{jobFile, append(body, '\n')}, nil
}

// decodeJob refuses settings that it does not know, since ignoring one would
// run another test.
func decodeJob(body []byte) (job Job, err error) {
	var stored storedJob
	var settings pb.Settings
	if err := json.Unmarshal(body, &stored); err != nil {
		return job, err
	}
	if err := protojson.Unmarshal(stored.Settings, &settings); err != nil {
		return job, err
	}
	job = Job{InputDigest: stored.Input, Alpha: stored.Alpha, Tail: stored.Tail, Labels: stored.Labels}
	for _, note := range stored.Notes {
		job.Notes = append(job.Notes, option.Names(string(note)))
	}
	if job.Settings, err = wire.ToSettings(&settings); err != nil {
		return job, err
	}
	return job, checkDigest(job.InputDigest)
}

// checkDigest matters because the digest becomes part of a path.
func checkDigest(digest string) error {
	if sum, err := hex.DecodeString(digest); err != nil || len(sum) != sha256.Size {
		return graph.Invalidf("%.80q is not a SHA-256 digest", digest)
	}
	return nil
}

// Dir is a job directory. It holds no open files.
type Dir struct {
	Job  Job // read only
	path string
	key  string // of the job file's body, which an outcome must name
	placement
}

func newDir(path string, job Job, body []byte) *Dir {
	return &Dir{job, path, fmt.Sprintf("%x", sha256.Sum256(body)), placement{durable: true}}
}

// Open reads a directory's job. The error matches fs.ErrNotExist if there is
// none, as when its creation was cut short.
func Open(path string) (*Dir, error) {
	body, err := readBody(filepath.Join(path, jobFile), jobFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, graph.Invalidf("%s holds no job: %w", path, err)
	case err != nil:
		return nil, graph.Invalidf("%s is not a usable job directory: %w", path, err)
	}
	job, err := decodeJob(body)
	if err != nil {
		return nil, graph.Invalidf("the job in %s needs a later release of graphspace: %w", path, err)
	}
	return newDir(path, job, body), nil
}

// Remove deletes a job's files, and its directory unless that holds others.
func Remove(path string) error {
	entries, err := os.ReadDir(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if name := entry.Name(); precedesJob(name) || slices.Contains([]string{jobFile, idsFile, planFile, shardsDir, resultFile, failureFile}, name) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(path, entry.Name())))
		}
	}
	_ = os.Remove(path)
	return err
}

// precedesJob reports whether a file is one of those written before the job's own.
func precedesJob(name string) bool {
	digest, isInput := strings.CutPrefix(name, inputPrefix)
	return isInput && checkDigest(digest) == nil || strings.HasPrefix(name, temporaryPrefix)
}

// Unsynced returns the same directory, but writes through it do not wait for the
// disk. They outlive the process, and a power cut at worst loses the latest.
func (d *Dir) Unsynced() *Dir { return &Dir{d.Job, d.path, d.key, placement{}} }

func (d *Dir) file(name string) string { return filepath.Join(d.path, name) }

// Path returns the path with which the directory was opened.
func (d *Dir) Path() string { return d.path }

// InputPath returns the file of the input's bytes, as workers receive them.
func (d *Dir) InputPath() string { return d.file(inputPrefix + d.Job.InputDigest) }

// Prepare reads the input, checks it against its digest, and fits the model.
func (d *Dir) Prepare() (*gof.Experiment, error) {
	// Checked first, so that damage is never decoded or mistaken for bad input.
	if err := d.checkInput(); err != nil {
		return nil, err
	}
	file, err := os.Open(d.InputPath())
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	request := gof.Request{Settings: d.Job.Settings, Alpha: d.Job.Alpha, Tail: d.Job.Tail, Notes: d.Job.Notes}
	if request.Input, err = wire.ReadInput(file); err != nil {
		return nil, err
	}
	return request.Prepare()
}

func (d *Dir) checkInput() error {
	file, err := os.Open(d.InputPath())
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // only read
	digest, err := digestOf(copyOf(file))
	if err == nil && digest != d.Job.InputDigest {
		return unusable(d.InputPath(), ErrDamaged)
	}
	return err
}

// source writes the bytes of an input.
type source func(io.Writer) error

func copyOf(r io.Reader) source {
	return func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	}
}

func digestOf(input source) (string, error) {
	sum := sha256.New()
	err := input(sum)
	return hex.EncodeToString(sum.Sum(nil)), err
}
