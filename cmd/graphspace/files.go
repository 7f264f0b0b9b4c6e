package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/graphspace/graphspace/pkg/graph"
)

// writeFile renames a finished file into place, so that a failure neither
// leaves half a file nor destroys an earlier one.
func writeFile(path string, write func(io.Writer) error) error {
	temporary := path + "." + rand.Text()[:8] + ".tmp"
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		temporary = path // renaming would replace the link or the device
	}
	file, err := os.Create(temporary)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return graph.Invalidf("cannot write %s: %w", path, cause.Err)
	}
	if err = errors.Join(write(file), file.Close()); temporary != path {
		if err == nil {
			err = os.Rename(temporary, path)
		}
		if err != nil {
			_ = os.Remove(temporary) // the first error is the one to report
		}
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}
