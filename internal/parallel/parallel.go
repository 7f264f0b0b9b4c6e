// Package parallel is the loop that shares numbered tasks among threads.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// For begins the tasks from 0 to n−1 in order, on at most so many threads, of which
// the caller's is one. Threads are numbered from 0, so that each can keep scratch memory.
func For(threads, n int, do func(thread, task int)) {
	if min(threads, n) <= 1 {
		for task := range n {
			do(0, task)
		}
		return
	}
	var begun atomic.Int64
	work := func(thread int) {
		for task := int(begun.Add(1)) - 1; task < n; task = int(begun.Add(1)) - 1 {
			do(thread, task)
		}
	}
	var others sync.WaitGroup
	for thread := 1; thread < min(threads, n); thread++ {
		others.Go(func() { work(thread) })
	}
	work(0)
	others.Wait()
}

// Try is For with tasks that can fail. The first error, or the end of the context,
// cancels the tasks that are running and skips the rest.
func Try(ctx context.Context, threads, n int, do func(ctx context.Context, thread, task int) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var first error
	var once sync.Once
	For(threads, n, func(thread, task int) {
		err := ctx.Err()
		if err == nil {
			err = do(ctx, thread, task)
		}
		if err != nil {
			once.Do(func() { first = err })
			cancel()
		}
	})
	return first
}
