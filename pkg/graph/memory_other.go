//go:build !linux

package graph

func adviseHugePages(_, _ uintptr) {}
