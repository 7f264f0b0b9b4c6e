package rig

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// Process prepares a run of graphspace. An argument that starts with "--" may hold several words.
func Process(args ...string) *exec.Cmd {
	cmd := exec.Command(*binary)
	for _, arg := range args {
		if strings.HasPrefix(arg, "--") {
			cmd.Args = append(cmd.Args, strings.Fields(arg)...)
		} else {
			cmd.Args = append(cmd.Args, arg)
		}
	}
	return cmd
}

// Run runs a process to its end, and shows its messages only if it fails.
func Run(cmd *exec.Cmd) {
	var messages strings.Builder
	cmd.Stderr = &messages
	if err := cmd.Run(); err != nil {
		panic(fmt.Errorf("%v: %w: %s", cmd, err, &messages))
	}
}

// Command returns a run of graphspace, for a clock to time.
func Command(args ...string) func() {
	return func() { Run(Process(args...)) }
}

// Serve starts a server of graphspace. Stop ends it, and returns what it used.
func Serve(args ...string) (stop func() Usage) {
	cmd := Process(args...)
	Check(cmd.Start())
	return func() Usage {
		Check(cmd.Process.Signal(os.Interrupt))
		Check(cmd.Wait())
		return Used(cmd)
	}
}

// Usage is what a process has used.
type Usage struct {
	Seconds float64 // of the processor
	MiB     int     // at its peak; 0 except on Linux
}

// Used returns the usage of a process that has ended.
func Used(cmd *exec.Cmd) Usage {
	state := cmd.ProcessState
	return Usage{(state.UserTime() + state.SystemTime()).Seconds(), peakMiB(state)}
}
