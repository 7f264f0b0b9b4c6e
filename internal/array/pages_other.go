//go:build !linux

package array

func adviseHugePages(_, _ uintptr) {}
