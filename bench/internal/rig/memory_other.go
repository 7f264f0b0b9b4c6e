//go:build !linux

package rig

import "os"

func peakMiB(*os.ProcessState) int { return 0 }
