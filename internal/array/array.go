// Package array allocates large arrays, and groups items into compressed rows.
package array

import (
	"sync/atomic"
	"unsafe"
)

var hugePages atomic.Bool

// UseHugePages lets Make ask the kernel for huge pages. That affects the whole
// process's heap, so only a program's main function may call it.
func UseHugePages() { hugePages.Store(true) }

// Resize returns s with length n and any contents, reusing its memory if it can.
// A slice that has to grow again gets some room, so that samples of slightly
// different sizes soon stop allocating.
func Resize[T any](s []T, n int) []T {
	switch {
	case n <= cap(s):
		return s[:n]
	case cap(s) == 0:
		return Make[T](n)
	}
	return Make[T](n + n/32 + 16)[:n]
}

// Make is make for an array that may be large and used in random order. Such
// use runs up to twice as fast on huge pages, so it asks for them if it may.
func Make[T any](n int) []T {
	s := make([]T, n)
	if n > 0 && hugePages.Load() {
		adviseHugePages(uintptr(unsafe.Pointer(&s[0])), uintptr(n)*unsafe.Sizeof(s[0]))
	}
	return s
}

// Zeroed is Resize with every element set to zero.
func Zeroed[T any](s []T, n int) []T {
	s = Resize(s, n)
	clear(s)
	return s
}
