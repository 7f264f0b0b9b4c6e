//go:build !linux

package rig

import "os"

func peakMiB(*os.ProcessState) int64 { return 0 }
