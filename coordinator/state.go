package coordinator

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/graphspace/graphspace/internal/jobdir"
	"github.com/graphspace/graphspace/pkg/graph"
)

// The state directory may hold other people's files. Only directories of this
// form are ever read or deleted.
var jobDirName = regexp.MustCompile(`^graphspace-job-([0-9a-f]{20})$`)

// blockSize is what even a small file takes on disk.
const blockSize = 4 << 10

// stateDir is the directory that holds a job directory for each job.
type stateDir string

// idFor derives a job's id from its idempotency key, so that no table of keys
// has to be stored, and no request names a path.
func idFor(key string) string {
	if key == "" {
		key = rand.Text()
	}
	return fmt.Sprintf("%.10x", sha256.Sum256([]byte(key)))
}

func openState(path string) (_ stateDir, err error) {
	if path == "" {
		path, err = os.MkdirTemp("", "graphspace-state-")
	} else {
		err = os.MkdirAll(path, 0o700)
	}
	if err != nil {
		return "", unusableState(err)
	}
	return stateDir(path), nil
}

func unusableState(err error) error {
	return graph.Invalidf("cannot keep jobs: %w; choose another directory with `state`", err)
}

func (s stateDir) path(id string) string { return filepath.Join(string(s), "graphspace-job-"+id) }

func (s stateDir) ids() (ids []string, err error) {
	entries, err := os.ReadDir(string(s))
	for _, entry := range entries {
		if match := jobDirName.FindStringSubmatch(entry.Name()); match != nil && entry.IsDir() {
			ids = append(ids, match[1])
		}
	}
	return ids, err
}

func (s stateDir) remove(id string) error { return jobdir.Remove(s.path(id)) }

// size returns the disk that a job takes once it has been trimmed.
func (s stateDir) size(id string) int64 {
	entries, _ := os.ReadDir(s.path(id)) // what cannot be listed is not counted
	size := int64(blockSize)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size() + blockSize
		}
	}
	return size
}
