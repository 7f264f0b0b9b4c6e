package rig

import (
	"os"
	"syscall"
)

func peakMiB(state *os.ProcessState) int { return int(state.SysUsage().(*syscall.Rusage).Maxrss >> 10) }
