package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/graphspace/graphspace/pkg/graph"
)

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func looksLikeFile(name string) bool {
	return isFile(name) || filepath.Ext(name) != "" || filepath.Base(name) != name
}

// isSpecial reports whether the path is a link, a pipe or a device, such as /dev/stdout.
func isSpecial(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.Mode().IsRegular()
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
}

// checkOutput refuses, before the long run, a file that would replace one of the
// sources or could not be written. It leaves nothing behind, and passes an empty path.
func checkOutput(path string, sources []string) error {
	info, err := os.Stat(path)
	switch {
	case slices.ContainsFunc(sources, func(source string) bool { return sameFile(source, path) }):
		return graph.Invalidf("%s would overwrite an input; choose another name", path)
	case err == nil && info.IsDir():
		return graph.Invalidf("cannot write %s: it is a directory", path)
	case path == "" || isSpecial(path):
		return nil // opening a pipe would end its reader's input
	}
	trial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return graph.Invalidf("cannot write %s: %w", path, cause.Err)
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// writeFile renames a finished file into place, so that a failure neither
// leaves half a file nor destroys an earlier one.
func writeFile(path string, write func(io.Writer) error) error {
	temporary := path + "." + rand.Text()[:8] + ".tmp"
	if isSpecial(path) {
		temporary = path // renaming would replace the link or the device
	}
	file, err := os.Create(temporary)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return graph.Invalidf("cannot write %s: %w", path, cause.Err)
	}
	err = errors.Join(write(file), file.Close())
	if temporary != path {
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
