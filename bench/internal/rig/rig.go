// Package rig is what the benchmarks share: their flags, scratch files, clocks and tables.
package rig

import (
	"bufio"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/graphspace/graphspace/internal/array"
)

// Every benchmark takes these flags, so that bench/run can pass them to all.
var (
	Data    = flag.String("data", "", "the directory of the published networks; without it, their rows are left out")
	peers   = flag.String("peers", "", "the directory of the peers' environments, which bench/run installs")
	binary  = flag.String("graphspace", "graphspace", "the program to time")
	only    = flag.String("only", "", "time only the rows whose name matches this regular expression")
	largest = flag.Float64("largest", 1e7, "leave out graphs with more edges than this")
)

var scratch string

// Main reads the flags, runs the benchmark and removes its scratch files.
func Main(run func()) {
	flag.Parse()
	array.UseHugePages() // as the command does
	scratch = Must(os.MkdirTemp("", "graphspace-bench"))
	defer func() { Check(os.RemoveAll(scratch)) }()
	run()
}

// Wanted reports whether the flags choose a row.
func Wanted(name string, edges int) bool {
	return float64(edges) <= *largest && Must(regexp.MatchString(*only, name))
}

// Check ends the run on an error, by a panic so that the scratch files are removed.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Must returns the value of a call that passes Check.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Path returns a name among the scratch files.
func Path(name string) string { return filepath.Join(scratch, name) }

// File writes a scratch file unless it exists, and returns its path.
func File(name string, write func(*bufio.Writer)) string {
	path := Path(name)
	if _, err := os.Stat(path); err == nil {
		return path
	}
	file := Must(os.Create(path))
	w := bufio.NewWriter(file)
	write(w)
	Check(w.Flush())
	Check(file.Close())
	return path
}

// Peer prepares a program of one of the peers' environments, on one thread.
func Peer(environment, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(*peers, environment, "bin", program), args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "PYTHONWARNINGS=ignore"), os.Stderr
	return cmd
}

// HasPeers reports whether the peers' directory was given.
func HasPeers() bool { return *peers != "" }
