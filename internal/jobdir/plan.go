package jobdir

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"google.golang.org/protobuf/proto"

	"github.com/graphspace/graphspace/internal/shard"
	"github.com/graphspace/graphspace/internal/wire"
	"github.com/graphspace/graphspace/pkg/graph"
	pb "github.com/graphspace/graphspace/proto/graphspace/v1"
)

// ErrVersion says that a job was planned under a later shard.Version. Its
// outcome can still be read, and SetPlan starts it afresh.
var ErrVersion = errors.New("a later version of the algorithms")

// version is a variable so that tests can play another release.
var version = shard.Version

// Plan is a job's shards, and their files.
type Plan struct {
	Shards []shard.Shard // read only
	// Afresh says that an earlier version made the plan, and that its shards lack what a
	// verdict now needs. They stay as they are, and new ones get files of their own.
	Afresh bool
	dir    *Dir
	job    *shard.Job
	key    string // stands for everything that decides the values
}

// storedPlan is the body of the plan file.
type storedPlan struct {
	Version int      `json:"version"`
	Shards  [][4]int `json:"shards"` // the first and end of the graphs, then of the references
}

func (d *Dir) newPlan(job *shard.Job, version int) (*Plan, error) {
	settings, err := proto.MarshalOptions{Deterministic: true}.Marshal(wire.FromSettings(job.Settings()))
	key := sha256.Sum256(fmt.Appendf(nil, "%d %s %x", version, d.Job.InputDigest, settings))
	return &Plan{dir: d, job: job, key: fmt.Sprintf("%x", key)}, err
}

// SetPlan stores the shards of the directory's prepared job, in place of any
// earlier plan. Files of that plan count only where they are the same shard.
func (d *Dir) SetPlan(job *shard.Job, shards []shard.Shard) (*Plan, error) {
	p, err := d.newPlan(job, version)
	if err != nil {
		return nil, err
	}
	p.Shards = shards
	stored := storedPlan{Version: version}
	for _, s := range shards {
		stored.Shards = append(stored.Shards, [4]int{s.Graphs.First, s.Graphs.End, s.References.First, s.References.End})
	}
	body, err := json.Marshal(stored)
	if err != nil {
		return nil, err
	}
	if err := d.put(d.file(planFile), record{p.key, append(body, '\n')}.write); err != nil {
		return nil, err
	}
	return p, nil
}

// Plan reads the plan of the directory's prepared job. If there is none that is
// usable, the error is Lost or matches ErrVersion.
func (d *Dir) Plan(job *shard.Job) (*Plan, error) {
	stored, key, err := d.readPlan()
	if err != nil {
		return nil, err
	}
	p, err := d.newPlan(job, stored.Version)
	if err != nil {
		return nil, err
	}
	if key != p.key {
		return nil, unusable(d.file(planFile), ErrForeign)
	}
	p.Afresh = stored.Version < job.UnchangedSince()
	for _, s := range stored.Shards {
		p.Shards = append(p.Shards, shard.Shard{Graphs: shard.Range{First: s[0], End: s[1]}, References: shard.Range{First: s[2], End: s[3]}})
	}
	return p, nil
}

// CheckVersion returns an error that matches ErrVersion, or nil. It needs no
// prepared job, which another version may be unable to make.
func (d *Dir) CheckVersion() error {
	if _, _, err := d.readPlan(); errors.Is(err, ErrVersion) {
		return err
	}
	return nil
}

// Earlier reports whether the job was planned under an earlier shard.Version.
func (d *Dir) Earlier() bool {
	stored, _, err := d.readPlan()
	return err == nil && stored.Version < version
}

func (d *Dir) readPlan() (stored storedPlan, key string, err error) {
	r, err := readRecord(d.file(planFile))
	switch {
	case err != nil:
		return stored, "", err
	case json.Unmarshal(r.body, &stored) != nil || len(stored.Shards) == 0:
		return stored, "", unusable(d.file(planFile), ErrDamaged)
	case stored.Version > version:
		return stored, "", graph.Invalidf("%s was planned with %w (%d, not %d)", d.path, ErrVersion, stored.Version, version)
	}
	return stored, r.key, nil
}

func (p *Plan) shardFile(i int) (path, key string) {
	s, name := p.Shards[i], strconv.Itoa(i)
	key = fmt.Sprintf("%s/%d-%d/%d-%d", p.key, s.Graphs.First, s.Graphs.End, s.References.First, s.References.End)
	if p.Afresh {
		suffix := ".v" + strconv.Itoa(version)
		name, key = name+suffix, key+suffix
	}
	return filepath.Join(p.dir.path, shardsDir, name), key
}

// Save stores what shard i computed.
func (p *Plan) Save(i int, partial shard.Partial) error {
	body, err := proto.Marshal(wire.FromPartial(partial))
	if err != nil {
		return err
	}
	path, key := p.shardFile(i)
	if err := p.dir.put(path, record{key, body}.write); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Not MkdirAll, which would bring back a job that has been deleted.
	if err := os.Mkdir(filepath.Dir(path), 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return p.dir.put(path, record{key, body}.write)
}

// Load reads shard i. The error is Lost if the shard has yet to be computed.
func (p *Plan) Load(i int) (shard.Partial, error) {
	path, key := p.shardFile(i)
	body, err := readBody(path, key)
	if err != nil {
		return shard.Partial{}, err
	}
	var partial pb.Partial
	if proto.Unmarshal(body, &partial) != nil {
		return shard.Partial{}, unusable(path, ErrDamaged)
	}
	return wire.ToPartial(&partial), nil
}

// Gaps lists, in ascending order, the shards that have yet to be computed.
type Gaps struct {
	All              []int
	Damaged, Foreign []int // those of All that have a file
}

// Tally merges the shards that are whole, and lists the rest.
func (p *Plan) Tally() (*shard.Tally, Gaps, error) {
	tally := p.job.NewTally()
	var gaps Gaps
	for i, s := range p.Shards {
		partial, err := p.Load(i)
		if err == nil && s.Size() > 0 && tally.Add(s, partial) != nil {
			err = ErrDamaged
		}
		switch {
		case err == nil:
			continue
		case !Lost(err):
			return nil, Gaps{}, err
		case errors.Is(err, ErrDamaged):
			gaps.Damaged = append(gaps.Damaged, i)
		case errors.Is(err, ErrForeign):
			gaps.Foreign = append(gaps.Foreign, i)
		}
		gaps.All = append(gaps.All, i)
	}
	return tally, gaps, nil
}

// Compute computes these shards on local threads, and stores each as it ends.
func (p *Plan) Compute(ctx context.Context, local shard.Local, indices []int) error {
	shards := make([]shard.Shard, len(indices))
	for k, i := range indices {
		shards[k] = p.Shards[i]
	}
	return local.Compute(ctx, p.job, shards, func(k int, partial shard.Partial) error {
		return p.Save(indices[k], partial)
	})
}
